"""The pipeline profiler: time per stage and recall calls per turn, `unified_ingest` off beside on."""

from statistics import mean

from benchmarks.datasets import locomo
from benchmarks.harness import add_server_options, print_table, serve_from
from benchmarks.speed.corpus import corpus_parser
from benchmarks.speed.measure import Turn, in_rounds, print_machine, spread, take_turn


def main() -> None:
    parser = corpus_parser(__doc__)
    add_server_options(parser)
    args = parser.parse_args()
    print_machine()
    conversation = locomo.read(args.path)[0]
    with serve_from(args) as server:
        server.remember(conversation.name, conversation.items)

        def ask(text: str, unified: bool) -> Turn:
            server.client.patch("/v1/admin/flags", json={"unified_ingest": unified}).raise_for_status()
            return take_turn(server, conversation.name, text)

        settings = {"off": lambda text: ask(text, False), "on": lambda text: ask(text, True)}
        turns = in_rounds(settings, [question.text for question in conversation.questions])
    report(turns)


def report(turns: dict[str, list[Turn]]) -> None:
    """Stages get means, which add up to the whole."""
    columns = list(turns.values())
    stages = dict.fromkeys(stage for each in columns for turn in each for stage in turn.stages)
    figures = {f"{stage}, mean ms": lambda turn, s=stage: turn.stages.get(s, 0) for stage in stages} | {
        "HTTP, commit and the rest, mean ms": lambda turn: turn.ms - sum(turn.stages.values()),
        "recall calls": lambda turn: turn.recall_calls,
        "share answered": lambda turn: turn.outcome == "answered",
    }
    rows = [[name, *(f"{mean(map(get, each)):.2f}" for each in columns)] for name, get in figures.items()]
    whole = ["whole turn, median / p95 ms", *(" / ".join(spread([t.ms for t in each])) for each in columns)]
    print_table([f"{len(columns[0])} turns", *turns], [*rows, whole])


if __name__ == "__main__":
    main()
