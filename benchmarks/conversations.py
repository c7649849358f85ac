"""Small conversations through chat, each in an empty space, scored on what a user sees.

A file holds `scenarios`, each with a `name`, `steps` and perhaps messages `stored` first. A step is a request
body, and may `expect` an `outcome` and words that the reply `has` or `lacks`, in any letter case.
"""

import json
from argparse import ArgumentParser
from collections.abc import Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

from benchmarks.harness import add_server_options, print_table, runtime_from
from runtime import ChatRuntime, Message

FOLDER = Path(__file__).with_name("data") / "conversations"


def read(path: Path) -> list[dict[str, Any]]:
    return json.loads(path.read_text(encoding="utf-8"))["scenarios"]


def misses(runtime: ChatRuntime, scenario: Mapping[str, Any], space: str) -> Iterator[tuple[bool, str]]:
    """For each reply that is not as expected, whether it gave a short answer, and what was said."""
    runtime.remember([Message(**each) for each in scenario.get("stored", ())], space=space)
    for step in scenario["steps"]:
        body = {key: value for key, value in step.items() if key not in ("expect", "at")}
        reply = runtime.chat(
            **body, space=space, at=datetime.fromisoformat(step["at"]) if "at" in step else None
        )
        expect, surface = step.get("expect", {}), reply.surface.lower()
        if (
            expect.get("outcome", reply.outcome) != reply.outcome
            or not all(word.lower() in surface for word in expect.get("has", ()))
            or any(word.lower() in surface for word in expect.get("lacks", ()))
        ):
            yield reply.answer is not None, f"{step['text']} -> {reply.surface!r}"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="*", default=sorted(FOLDER.glob("*.json")))
    parser.add_argument("--misses", action="store_true", help="print each reply that is not as expected")
    add_server_options(parser)
    args, rows = parser.parse_args(), []
    with runtime_from(args) as runtime:
        for path in args.files:
            scenarios = read(path)
            found = [list(misses(runtime, each, f"{path.stem}-{n}")) for n, each in enumerate(scenarios)]
            for scenario, missed in zip(scenarios, found, strict=True):
                for _, said in missed if args.misses else ():
                    print(f"{path.stem}, {scenario['name']}: {said}")
            checks = sum("expect" in step for each in scenarios for step in each["steps"])
            wrong = sum(short for missed in found for short, _ in missed)
            passed = sum(not missed for missed in found)
            rows.append([path.stem, f"{passed} of {len(found)}", checks, sum(map(len, found)), wrong])
    print_table(
        ["file", "conversations as expected", "replies checked", "missed", "with a short answer"], rows
    )


if __name__ == "__main__":
    main()
