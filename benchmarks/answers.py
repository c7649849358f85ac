"""Short answers through chat: right, wrong, only quoted or refused, at each strictness asked for.

With `--data`, a second run finds the messages stored and only asks.
"""

import re
from argparse import ArgumentParser
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from text_to_num import alpha2digit

from benchmarks.datasets import longmemeval, people
from benchmarks.harness import add_server_options, print_table, runtime_from
from runtime import ChatRuntime, Message, TurnResult
from vault.terms import terms

GRADES = ("right", "wrong", "shown", "quoted", "refused")
UNANSWERABLE = "unanswerable"


@dataclass(frozen=True)
class Asked:
    """`evidence` has the texts of the labelled messages."""

    space: str
    text: str
    at: str
    kind: str
    evidence: Sequence[str]
    is_right: Callable[[str], bool]
    label: str


def everyday(runtime: ChatRuntime, path: Path | None) -> Iterator[Asked]:
    """Each message is told through chat."""
    for person in people.read(path or people.DEFAULT):
        for said in person.items if _is_empty(runtime, person.name) else ():
            runtime.chat(
                said["text"],
                space=person.name,
                session=said["session"],
                at=datetime.fromisoformat(said["at"]),
            )
        texts = {said["ref"]: said["text"] for said in person.items}
        for each in person.questions:
            kind = each.kind if each.answerable else UNANSWERABLE
            evidence = [texts[ref] for ref in each.evidence]
            yield Asked(
                person.name, each.text, each.at, kind, evidence, each.is_answered_by, ", ".join(each.any)
            )


def long_histories(runtime: ChatRuntime, path: Path) -> Iterator[Asked]:
    for case in longmemeval.read(path):
        if case.kind != "single-session-preference":
            if _is_empty(runtime, case.name):
                runtime.remember([_message(item) for item in case.items], space=case.name)
            evidence = [item["text"] for item in case.items if item["ref"] in case.gold]
            kind = UNANSWERABLE if case.is_near_miss else case.kind
            yield Asked(
                case.name, case.question, case.at, kind, evidence, partial(agrees, case.answer), case.answer
            )


def agrees(label: str, answer: str) -> bool:
    """Figures must be equal, and words must mostly overlap. A label may accept a second figure."""
    wanted, given = (_figures(text) for text in (label, answer))
    if wanted and given:
        return (
            given[0] in wanted if "acceptable" in label else set(given) <= set(wanted) and wanted[0] in given
        )
    first, second = (set(terms(text)) or {text.lower().strip(".")} for text in (label, answer))
    verdict = answer in ("Yes", "No") and bool(re.match(rf"{answer}\b", label))
    return verdict or len(first & second) > min(len(first), len(second)) / 2


def grade(asked: Asked, reply: TurnResult) -> str:
    """Advice is right when its fact is in the first three citations."""
    quotes = [each.quote for each in reply.citations]
    if asked.kind == "advice" and _holds(quotes[:3], asked.evidence):
        return "right"
    if reply.answer is not None:
        return "right" if asked.is_right(reply.answer) else "wrong"
    return "refused" if not quotes else "shown" if _holds(quotes[:5], asked.evidence) else "quoted"


def report(graded: Sequence[tuple[Asked, str]], strictness: float) -> list[Any]:
    counts = Counter(grade for asked, grade in graded if asked.kind != UNANSWERABLE)
    others = [grade for asked, grade in graded if asked.kind == UNANSWERABLE]
    shares = [counts[each] / counts.total() for each in GRADES]
    return [
        strictness,
        counts.total(),
        *shares,
        f"{others.count('refused')} of {len(others)}",
        others.count("wrong"),
    ]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("source", choices=["everyday", "longmemeval"])
    parser.add_argument("file", type=Path, nargs="?")
    parser.add_argument("--strictness", type=float, nargs="+", default=[0.5])
    parser.add_argument("--misses", action="store_true", help="print each reply that is not right")
    add_server_options(parser)
    args, rows = parser.parse_args(), []
    with TemporaryDirectory() as scratch:
        args.data = args.data or Path(scratch)
        for strictness in args.strictness:
            with runtime_from(args, gate_strictness=strictness) as runtime:
                asked = (everyday if args.source == "everyday" else long_histories)(runtime, args.file)
                graded = [_ask(runtime, each, args.misses) for each in asked]
            rows.append(report(graded, strictness))
    kinds: dict[str, Counter[str]] = defaultdict(Counter)
    for each, result in graded:
        kinds[each.kind][result] += 1
    print_table(
        ["kind", *GRADES], [[kind, *(counts[each] for each in GRADES)] for kind, counts in kinds.items()]
    )
    print_table(["strictness", "answerable", *GRADES, "unanswerable refused", "answered"], rows)


def _ask(runtime: ChatRuntime, asked: Asked, show_misses: bool) -> tuple[Asked, str]:
    reply = runtime.chat(asked.text, space=asked.space, at=datetime.fromisoformat(asked.at), remember=False)
    result = grade(asked, reply)
    if show_misses and result != ("refused" if asked.kind == UNANSWERABLE else "right"):
        print(f"{result}, {asked.kind}: {asked.text} [{asked.label}] -> {reply.surface[:300]!r}")
    return asked, result


def _holds(quotes: Sequence[str], evidence: Sequence[str]) -> bool:
    return all(any(quote in text for quote in quotes) for text in evidence)


def _figures(text: str) -> list[float]:
    digits = re.findall(r"\d[\d,]*(?:\.\d+)?", alpha2digit(text, "en", 0))
    return [float(each.replace(",", "")) for each in digits]


def _is_empty(runtime: ChatRuntime, space: str) -> bool:
    return not runtime.journal.log.head(space).seq


def _message(item: dict[str, Any]) -> Message:
    return replace(Message(**item), at=datetime.fromisoformat(item["at"]))


if __name__ == "__main__":
    main()
