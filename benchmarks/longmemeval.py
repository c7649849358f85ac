"""Changed facts and near misses on a LongMemEval file: a space per question, a memory per message.

With `--data`, a second run finds the histories loaded and only asks.
"""

from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks.datasets.longmemeval import Case, read
from benchmarks.harness import Server, add_server_options, print_table, serve_from

ANSWERABLE = ("single-session-user", "knowledge-update")


def ask(server: Server, case: Case) -> Any:
    stored = server.client.get(f"/v1/spaces/{case.name}/memories", params={"limit": 1})
    if not (stored.is_success and stored.json()["items"]):
        server.remember(case.name, case.items)
    return server.post(case.name, "chat", text=case.question, at=case.at, remember=False)


def outcomes(replies: Sequence[tuple[Case, Any]]) -> dict[str, list[tuple[Case, Any, bool]]]:
    """For each figure, its cases and whether each counts toward it."""
    return {
        "newest first": [
            (case, reply, bool(reply["citations"]) and reply["citations"][0]["ref"] in case.newest)
            for case, reply in replies
            if case.newest
        ],
        "near misses refused": [(c, r, r["outcome"] == "refused") for c, r in replies if c.is_near_miss],
        "false refusals": [(c, r, r["outcome"] == "refused") for c, r in replies if not c.is_near_miss],
    }


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--misses", action="store_true", help="print each question that went wrong")
    add_server_options(parser)
    args = parser.parse_args()
    cases = [case for case in read(args.file) if case.is_near_miss or case.kind in ANSWERABLE]
    with serve_from(args) as server:
        figures = outcomes([(case, ask(server, case)) for case in cases])
    for figure, results in figures.items():
        for case, reply, counts in results if args.misses else ():
            if counts == (figure == "false refusals"):
                print(f"{figure}: {case.name} {case.question}\n    {reply['gate']} {reply['surface']!r}")
    counted = {figure: [counts for *_, counts in results] for figure, results in figures.items() if results}
    print_table(["figure", "questions", "share"], [[f, len(c), sum(c) / len(c)] for f, c in counted.items()])


if __name__ == "__main__":
    main()
