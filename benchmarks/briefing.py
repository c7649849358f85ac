"""All evidence: how often a briefing holds every labelled message, beside three baselines of the same budget.

With `--data`, a second run finds the histories loaded and only asks.
"""

from argparse import ArgumentParser, Namespace
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from pathlib import Path
from typing import Any

from benchmarks.datasets import locomo, longmemeval, people
from benchmarks.harness import print_table
from benchmarks.judged import Judged, add_llm_options
from benchmarks.scoring import mean
from runtime import ChatRuntime, Message, RuntimeConfig
from runtime.retrieve.lines import Line, write_briefing
from runtime.retrieve.packing import Page
from runtime.retrieve.tokens import estimate_tokens
from vault.records import Episode
from vault.terms import STOP_WORDS, words

UNRELATED = 300


@dataclass(frozen=True)
class Probe:
    space: str
    items: Sequence[dict[str, Any]]
    question: str
    kind: str
    at: datetime
    gold: frozenset[str]
    label: str

    def is_met(self, refs: Iterable[str | None], text: str) -> bool:
        told = words(" ".join(item["text"] for item in self.items if item["ref"] in self.gold))
        needed = set(words(self.label)).intersection(told) - STOP_WORDS
        return self.gold <= set(refs) and needed <= set(words(text))


def probes(args: Namespace) -> Iterator[Probe]:
    when = datetime.fromisoformat
    if args.kind == "longmemeval":
        for case in longmemeval.read(args.file):
            gold = frozenset(case.gold)
            yield Probe(case.name, case.items, case.question, case.kind, when(case.at), gold, case.answer)
    elif args.kind == "locomo":
        for chat in locomo.read(args.file):
            at = when(chat.items[-1]["at"])
            for q in (each for each in chat.questions if each.category < 5):
                yield Probe(chat.name, chat.items, q.text, f"category {q.category}", at, q.gold, q.answer)
    else:
        others = people.unrelated(*args.unrelated)
        for person in (each.among(others, UNRELATED) for each in people.read(args.file)):
            for q in person.questions:
                label = " ".join([*q.any, *q.all])
                yield Probe(
                    person.name, person.items, q.text, q.kind, when(q.at), frozenset(q.evidence), label
                )


def load(runtime: ChatRuntime, probe: Probe) -> list[Episode]:
    log = runtime.journal.log
    if not log.head(probe.space).memories:
        told = [Message(**item | {"at": datetime.fromisoformat(item["at"])}) for item in probe.items]
        runtime.remember(told, space=probe.space)
    pages = log.memories.added(probe.space, 0, log.head(probe.space).seq)
    return [logged.episode for page in pages for logged in page]


def baselines(runtime: ChatRuntime, probe: Probe, episodes: Sequence[Episode]) -> dict[str, list[Line]]:
    query = runtime.journal.models.embedder.embed_query(probe.question)
    lines = {
        memory.id: Line(probe.space, memory, ((0, len(memory.text)),), order, 0)
        for order, memory in enumerate(each.memory for each in episodes)
    }

    def cosine(episode: Episode) -> float:
        return max(
            (float(each.vector @ query) for each in episode.passages if each.vector is not None), default=-1
        )

    [hits] = runtime.recall([probe.question], space=probe.space, k=100, at=probe.at)
    return {
        "/recall in order": [lines[hit.memory_id] for hit in hits],
        "dense top-k": [lines[each.memory.id] for each in sorted(episodes, key=cosine, reverse=True)[:200]],
        "newest": [*reversed(lines.values())][:200],
    }


def packed(lines: Sequence[Line], probe: Probe, budgets: Sequence[int]) -> Iterator[bool]:
    """For each budget, whether whole messages in this order, written as in a briefing, hold it all."""
    for budget in budgets:
        page = Page(budget - estimate_tokens(write_briefing([], probe.at, None)))
        taken = [line.memory for line in lines if page.put(line)]
        yield probe.is_met((each.ref for each in taken), " ".join(each.text for each in taken))


def main() -> None:
    args = _arguments()
    wanted = [probe for probe in probes(args) if probe.gold][args.skip :][: args.first]
    judged = Judged(args) if args.llm_url else None
    rows: dict[str, list[list[bool]]] = defaultdict(list)
    with ChatRuntime(
        RuntimeConfig.from_profile("recommended", reranker="none", reader="none"), data=args.data
    ) as runtime:
        for _, group in groupby(wanted, lambda probe: probe.space):
            alike = list(group)
            episodes = load(runtime, alike[0])
            for probe in alike:
                found = [
                    runtime.context(probe.question, space=probe.space, at=probe.at, max_tokens=n)
                    for n in args.budgets
                ]
                met = [probe.is_met((item.ref for item in each.items), each.text) for each in found]
                rows["briefing"].append(met)
                rows[f"briefing, {probe.kind}"].append(met)
                for name, lines in baselines(runtime, probe, episodes).items() if args.baselines else ():
                    rows[name].append(list(packed(lines, probe, args.budgets)))
                if judged:
                    rows["judged right"].append(
                        [judged.is_right(each.text, probe.question, probe.label) for each in found]
                    )
    order = sorted(rows, key=lambda name: (", " in name, name if ", " in name else ""))
    print_table(
        ["", "questions", *(f"{budget} tokens" for budget in args.budgets)],
        [[name, len(rows[name]), *map(mean, zip(*rows[name], strict=True))] for name in order],
    )


def _arguments() -> Namespace:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["longmemeval", "locomo", "people"])
    parser.add_argument("file", type=Path, nargs="?", default=people.DEFAULT)
    parser.add_argument(
        "--unrelated", type=Path, nargs=2, metavar=("CLINC150", "MOLWENI"), help="for `people`"
    )
    parser.add_argument("--budgets", type=int, nargs="+", default=[500, 1000, 2000])
    parser.add_argument("--data", type=Path, help="keep the loaded histories in this folder")
    parser.add_argument("--skip", type=int, default=0, help="leave out the first N questions")
    parser.add_argument("--first", type=int, help="only N questions")
    parser.add_argument("--no-baselines", dest="baselines", action="store_false")
    add_llm_options(parser)
    args = parser.parse_args()
    if args.kind == "people" and not args.unrelated:
        parser.error("`people` needs --unrelated")
    return args


if __name__ == "__main__":
    main()
