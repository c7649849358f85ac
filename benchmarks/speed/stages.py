"""The pipeline profiler: time per stage and recall calls per turn, `unified_ingest` off beside on."""

from functools import partial
from statistics import mean

from benchmarks.datasets import locomo
from benchmarks.harness import print_table, serve
from benchmarks.speed.corpus import corpus_parser
from benchmarks.speed.measure import Turn, in_rounds, print_machine, spread, take_turn

SPACE = "profiled"


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--samples", type=int, default=200, help="questions, at most")
    args = parser.parse_args()
    print_machine()
    conversation = locomo.read(args.path)[0]
    # A server each, or the second setting would find the first one's caches warm.
    with serve({"unified_ingest": False}) as off, serve({"unified_ingest": True}) as on:
        for server in (off, on):
            server.remember(SPACE, conversation.items)
        settings = {"off": partial(take_turn, off, SPACE), "on": partial(take_turn, on, SPACE)}
        turns = in_rounds(settings, [each.text for each in conversation.questions][: args.samples + 1])
    report(turns)


def report(turns: dict[str, list[Turn]]) -> None:
    """Stages get means, which add up to the whole."""
    columns = list(turns.values())
    stages = dict.fromkeys(stage for each in columns for turn in each for stage in turn.stages)
    figures = {f"{stage}, mean ms": lambda turn, s=stage: turn.stages.get(s, 0) for stage in stages} | {
        "HTTP, commit and the rest, mean ms": lambda turn: turn.ms - sum(turn.stages.values()),
        "in the models, over all stages, mean ms": lambda turn: turn.in_models,
        "recall calls": lambda turn: turn.recall_calls,
        "share answered": lambda turn: turn.outcome == "answered",
    }
    rows = [[name, *(f"{mean(map(get, each)):.2f}" for each in columns)] for name, get in figures.items()]
    whole = ["whole turn, median / p95 ms", *(" / ".join(spread([t.ms for t in each])) for each in columns)]
    print_table([f"{len(columns[0])} turns", *turns], [*rows, whole])


if __name__ == "__main__":
    main()
