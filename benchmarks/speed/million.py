"""One large space: recall beside a flat scan, agreement with exact search, memory, restart and delete."""

import shutil
from pathlib import Path
from statistics import mean
from time import perf_counter
from unittest.mock import patch

from benchmarks.harness import print_table, serve
from benchmarks.speed.corpus import Corpus, corpus_parser
from benchmarks.speed.measure import (
    folder,
    in_rounds,
    print_machine,
    print_times,
    ratio,
    resident_mb,
    take_turn,
    timed,
    timer,
)
from benchmarks.speed.peers import Flat, K
from vault.index import dense

SPACE = "large"
Rows = list[tuple[str, object]]


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--memories", type=int, default=1_000_000)
    parser.add_argument("--samples", type=int, default=150, help="questions")
    parser.add_argument("--data", type=Path, help="keep the log in this folder, for the next run")
    args = parser.parse_args()
    print_machine()
    corpus = Corpus(args.path)
    questions = corpus.questions(args.samples + 1)
    with folder(args.data) as data:
        corpus.fill(data, {SPACE: range(args.memories)})
        shutil.rmtree(data / "index", ignore_errors=True)
        rows = measure_recall(corpus, data, questions, args.memories) + measure_server(data, questions)
    print_table([f"{args.memories:,} memories", ""], rows)


def measure_recall(corpus: Corpus, data: Path, questions: list[str], size: int) -> Rows:
    flat = Flat(corpus.embedder)
    for batch in corpus.batches(0, size):
        flat.add([message.text for message in corpus.embedder.expect(batch)])
    with corpus.runtime(data) as runtime:

        def recall(text: str) -> set[str]:
            return {hit.memory_id for hit in runtime.recall([text], space=SPACE, k=K, walk=False)[0]}

        indexing = timed(recall, questions[0])
        corpus.prepare(runtime, SPACE, questions)
        times = in_rounds({"Fieldwalk": timer(recall), "flat scan": timer(flat.search)}, questions)
        found = list(map(recall, questions))
        with patch.object(dense, "EXACT_ROWS", size * 10):
            exact = list(map(recall, questions))
    print_times("Recall, models excluded", times)
    return [
        ("flat scan / Fieldwalk", ratio(times["flat scan"], times["Fieldwalk"])),
        ("agreement with the exact top 10", mean(len(a & b) / K for a, b in zip(found, exact, strict=True))),
        ("seconds to index the log, with no index file", f"{indexing / 1000:.1f}"),
    ]


def measure_server(data: Path, questions: list[str]) -> Rows:
    started = perf_counter()
    with serve(data=data) as server:
        idle = resident_mb(server)
        take_turn(server, SPACE, questions[0])
        ready = perf_counter() - started
        turns = [take_turn(server, SPACE, text) for text in questions[1:]]
        (written,) = server.remember(SPACE, [{"text": "A memory to delete."}])
        take_turn(server, SPACE, questions[0])
        delete = timed(
            lambda: server.client.delete(f"/v1/spaces/{SPACE}/memories/{written}").raise_for_status()
        )
        memory = f"{idle} / {resident_mb(server)} / {resident_mb(server, 'VmHWM')}"
    print_times("Over HTTP", {"answered turn": [turn.ms for turn in turns if turn.outcome == "answered"]})
    return [
        ("seconds from starting the server to its first reply", f"{ready:.1f}"),
        ("resident MB: before loading / at the end / peak", memory),
        ("seconds to delete a memory", f"{delete / 1000:.1f}"),
        ("MB on disk: log / index file", f"{_megabytes(data, 'log.*')} / {_megabytes(data, 'index/*')}"),
    ]


def _megabytes(data: Path, pattern: str) -> int:
    return sum(file.stat().st_size for file in data.glob(pattern)) // 10**6


if __name__ == "__main__":
    main()
