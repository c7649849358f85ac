"""A quiet space's turns while two other spaces are each sent eight long pastes at once."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from time import perf_counter, sleep

from benchmarks.datasets import locomo
from benchmarks.harness import Server, add_server_options, serve_from
from benchmarks.speed.corpus import corpus_parser
from benchmarks.speed.measure import print_machine, print_times, ratio, timed

LOUD = ["loud1", "loud2"] * 8
PASTE_CHARS = 50_000
QUESTIONS = 10
PAUSE_SECONDS = 0.2
TARGET = 3


def main() -> None:
    parser = corpus_parser(__doc__)
    add_server_options(parser)
    args = parser.parse_args()
    print_machine()
    first, *others = locomo.read(args.path)
    prose = " ".join(item["text"] for each in others for item in each.items if "?" not in item["text"])
    starts = range(0, len(prose) - PASTE_CHARS, (len(prose) - PASTE_CHARS) // len(LOUD))
    questions = [question.text for question in first.questions[:QUESTIONS]]
    with serve_from(args) as server, ThreadPoolExecutor(len(LOUD)) as senders:
        server.remember("quiet", first.items)
        turns = quiet_turns(server, questions)
        idle = [next(turns) for _ in range(3 * QUESTIONS)][QUESTIONS:]
        started, loaded = perf_counter(), []
        pastes = [
            senders.submit(server.post, space, "chat", text=prose[start : start + PASTE_CHARS])
            for space, start in zip(LOUD, starts, strict=False)
        ]
        while not all(paste.done() for paste in pastes):
            loaded.append(next(turns))
        seconds = perf_counter() - started
        idle += [next(turns) for _ in range(2 * QUESTIONS)]
        stored = sum(bool(paste.result()["memory_id"]) for paste in pastes)
    print_times("The quiet space's turn", {"idle, before and after": idle, "under load": loaded})
    print(f"Median under load: {ratio(loaded, idle)} times the idle one (target: {TARGET})")
    print(f"Longest turn under load: {max(loaded) / 1000:.1f} s. {stored} pastes stored in {seconds:.0f} s")


def quiet_turns(server: Server, questions: list[str]) -> Iterator[float]:
    """Milliseconds for each turn of someone who goes round the questions."""
    for question in cycle(questions):
        sleep(PAUSE_SECONDS)
        yield timed(server.post, "quiet", "chat", text=question, remember=False)


if __name__ == "__main__":
    main()
