"""Follow-up questions on a TREC CAsT file, with `unified_ingest` on and off, through the server.

All passages are in one space, and each topic is one session. Before a follow-up is put to /chat, it is
recalled with that session, and without it.
"""

from argparse import ArgumentParser
from pathlib import Path

from benchmarks.datasets import cast
from benchmarks.harness import Server, add_server_options, print_table, serve_from
from benchmarks.locomo import recalled
from benchmarks.scoring import mean, recall_at

SPACE = "cast"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    add_server_options(parser)
    args = parser.parse_args()
    topics = cast.read(args.path)
    rows = []
    for unified in (True, False):
        with serve_from(args, unified_ingest=unified) as server:
            server.remember(SPACE, topics.items)
            rows.append([f"unified_ingest={str(unified).lower()}", *converse(server, topics, str(unified))])
    print_table(["", "follow-ups", "recall@3", "without the session", "follow-ups refused"], rows)


def converse(server: Server, topics: cast.Topics, run: str) -> list[float]:
    in_session, alone, golds, refused = [], [], [], []
    for number, turns in enumerate(topics.conversations):
        session = f"{run}-{number}"
        for turn, (utterance, gold) in enumerate(turns):
            if turn:
                in_session += recalled(server, SPACE, [utterance], 3, session=session)
                alone += recalled(server, SPACE, [utterance], 3)
                golds.append({gold})
            reply = server.post(SPACE, "chat", text=utterance, session=session, remember=False)
            refused += [reply["outcome"] == "refused"] if turn else []
    return [len(golds), recall_at(3, in_session, golds), recall_at(3, alone, golds), mean(refused)]


if __name__ == "__main__":
    main()
