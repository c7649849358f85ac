"""The ingestion ablation: each rung is a server that differs from the one before only in its settings.

Times are those of storing, as a ratio to the rung "single trace". "Truncated" embeds only a message's first
window, and the rest keeps its keywords. Open the gate, with `--set gate_strictness=0`, so that the figures
show what ingestion does.
"""

import time
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks.datasets import longmemeval
from benchmarks.datasets.haystacks import Haystack, haystacks, read_filler
from benchmarks.harness import Server, add_server_options, print_table, serve_from
from benchmarks.needles import WORDINGS, count_passages, search, share_found

_EVERY_CHUNK = {"salience": "pass-through", "salience_top_k": 1_000_000, "consolidation_pressure": 0}
RUNGS: dict[str, dict[str, Any]] = {
    # Only the model's first window gets a vector. No setting drops text, so the rest keeps its keywords.
    "truncated single trace": _EVERY_CHUNK
    | {"chunker": "fixed-window", "chunk_size": 508, "chunk_overlap": 0, "salience_top_k": 1},
    "single trace": {"use_ingestion_pipeline": False},
    "+ chunking": _EVERY_CHUNK,
    "+ salience": {"consolidation_pressure": 0},
    "+ digest gate": {},
}
K = 5


def on_needles(server: Server, stacks: Sequence[Haystack]) -> list[float]:
    searches = [search(server, haystack) for haystack in stacks]
    found = [share_found(searches, wording) for wording in WORDINGS]
    return [*found, sum(s.embedded for s in searches), sum(s.seconds for s in searches)]


def on_histories(server: Server, cases: Sequence[longmemeval.Case]) -> list[float]:
    started = time.perf_counter()
    for case in cases:
        server.remember(case.name, case.items)
    seconds = time.perf_counter() - started
    recalls = []
    for case in cases:
        (hits,) = server.post(case.name, "recall", queries=[case.question], k=K)["results"]
        recalls.append(len(case.gold.keys() & {hit["ref"] for hit in hits}) / len(case.gold))
    return [mean(recalls), sum(count_passages(server, case.name)[1] for case in cases), seconds]


def print_ladder(headers: Sequence[str], rows: dict[str, list[float]]) -> None:
    unit = rows["single trace"][-1]
    table = [[rung, *row[:-1], f"{row[-1] / unit:.2f}×"] for rung, row in rows.items()]
    print_table(["rung", *headers, "embeddings", "time"], table)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument(
        "file", type=Path, help="a LongMemEval-S file; its chats are also the needles' filler"
    )
    parser.add_argument("--rounds", type=int, default=1, help="haystacks of each length")
    parser.add_argument(
        "--other-sessions", type=int, metavar="N", help="keep only N sessions without evidence"
    )
    add_server_options(parser)
    args = parser.parse_args()
    if args.data:
        parser.error("each rung needs an empty store, so --data cannot be used")
    stacks = list(haystacks(read_filler(args.file), args.rounds))
    cases = [case for case in longmemeval.read(args.file, args.other_sessions) if case.gold]
    needles, histories = {}, {}
    for rung, settings in RUNGS.items():
        with serve_from(args, **settings) as server:
            needles[rung], histories[rung] = on_needles(server, stacks), on_histories(server, cases)
    print_ladder(["needles found", "found, paraphrased"], needles)
    print()
    print_ladder([f"LongMemEval recall@{K}"], histories)


if __name__ == "__main__":
    main()
