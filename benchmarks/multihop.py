"""Recall@5 on a 2WikiMultihopQA or MuSiQue file, with all its paragraphs in one space, through the server.

"Untitled" puts the title in front of the text, and sends no `title`.
"""

from argparse import ArgumentParser
from pathlib import Path

from benchmarks.datasets import multihop
from benchmarks.harness import add_server_options, print_table, serve_from
from benchmarks.locomo import recalled
from benchmarks.scoring import recall_at


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("--titled-only", action="store_true", help="skip the run with titles inside the text")
    add_server_options(parser)
    args = parser.parse_args()
    pool = multihop.read(args.path)
    queries, golds = zip(*pool.questions, strict=True)
    rows = []
    with serve_from(args) as server:
        for space in ("titled", "untitled")[: 1 if args.titled_only else 2]:
            server.remember(space, pool.items(titled=space == "titled"))
            figures = (
                recall_at(5, recalled(server, space, queries, 5, walk=walk), golds) for walk in (True, False)
            )
            rows.append([space, *figures])
    print_table([f"{len(queries)} questions", "recall@5", "first step alone"], rows)


if __name__ == "__main__":
    main()
