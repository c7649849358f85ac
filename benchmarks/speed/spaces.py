"""Many small spaces under a memory budget: each is asked in turn, so that nearly all are evicted."""

from pathlib import Path

from benchmarks.harness import Server, print_table, serve
from benchmarks.speed.corpus import Corpus, corpus_parser
from benchmarks.speed.measure import folder, print_machine, print_times, resident_mb, timed

MEMORIES = 100


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--spaces", type=int, default=10_000)
    parser.add_argument("--budget-mb", type=int, default=256)
    parser.add_argument("--data", type=Path, help="keep the log in this folder, for the next run")
    args = parser.parse_args()
    print_machine()
    corpus = Corpus(args.path)
    spaces = {f"user{n}": range(n * MEMORIES, (n + 1) * MEMORIES) for n in range(args.spaces)}
    with folder(args.data) as data:
        corpus.fill(data, spaces)
        with serve({"memory_budget_mb": args.budget_mb}, data=data) as server:
            visit(server, list(spaces), corpus.questions(100))


def visit(server: Server, spaces: list[str], questions: list[str]) -> None:
    def recall(number: int) -> list[dict[str, object]]:
        query = questions[number % len(questions)]
        return server.post(spaces[number], "recall", queries=[query], k=10, walk=False)["results"][0]

    first, cold, warm = recall(0), [], []
    memory = [(1, resident_mb(server))]
    for number in range(1, len(spaces)):
        cold.append(timed(recall, number))
        if number % 20 == 1:
            warm.append(timed(recall, number))
        if (number + 1) % max(len(spaces) // 5, 1) == 0:
            memory.append((number + 1, resident_mb(server)))
    if len(first) != 10 or recall(0) != first:
        raise SystemExit("the first space answered differently after its eviction")
    print_times("Recall over HTTP, embedding included", {"evicted space": cold, "loaded space": warm})
    print_table(["Spaces asked", "resident MB"], [*memory, ("peak", resident_mb(server, "VmHWM"))])


if __name__ == "__main__":
    main()
