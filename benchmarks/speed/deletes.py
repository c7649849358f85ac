"""A delete in a small store and in a large one, and how long a write to another space takes meanwhile."""

from argparse import ArgumentParser
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial

from benchmarks.harness import print_table
from benchmarks.speed.measure import folder, in_rounds, print_machine, print_times, ratio, timed
from runtime import ChatRuntime, Message, RuntimeConfig

CONFIG = RuntimeConfig(embedder="identity", reranker="none", reader="none")
PADDING = {"pad": "x" * 1536}  # as large as a vector of the default embedder
_BATCH = 1000


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--memories", type=int, default=100_000)
    parser.add_argument("--samples", type=int, default=20)
    args = parser.parse_args()
    print_machine()
    with ExitStack() as stack:
        small, large = (
            stack.enter_context(ChatRuntime(CONFIG, data=stack.enter_context(folder(None)))) for _ in range(2)
        )
        fill(small, _BATCH)
        fill(large, args.memories)
        systems = {
            "delete, small store": partial(delete, small),
            "delete, large store": partial(delete, large),
            "slowest other write, during a delete": partial(slowest_write_beside_a_delete, large),
            "other write, idle": lambda _: write(large),
        }
        times = in_rounds(systems, range(args.samples + 1))
    print_times(f"{_BATCH:,} and {args.memories:,} memories", times)
    on_small, on_large, beside, idle = times.values()
    rows = [
        ["delete: large / small", ratio(on_large, on_small)],
        ["write: during / idle", ratio(beside, idle)],
    ]
    print_table(["Ratio", ""], rows)


def fill(runtime: ChatRuntime, size: int) -> None:
    for start in range(0, size, _BATCH):
        runtime.remember(
            [Message(f"Crate {n} is full.", metadata=PADDING) for n in range(start, start + _BATCH)]
        )
    runtime.recall(["crate"])


def quoted_memory(runtime: ChatRuntime, number: int) -> str:
    (memory_id,) = runtime.remember([Message(f"My locker code is Q{number}Z.")])
    runtime.chat("What is my locker code?")
    return memory_id


def delete(runtime: ChatRuntime, number: int) -> float:
    return timed(runtime.journal.forget, "default", quoted_memory(runtime, number))


def write(runtime: ChatRuntime) -> float:
    return timed(runtime.remember, [Message("The gym opens at six.")], space="other")


def slowest_write_beside_a_delete(runtime: ChatRuntime, number: int) -> float:
    with ThreadPoolExecutor(1) as pool:
        deleting = pool.submit(runtime.journal.forget, "default", quoted_memory(runtime, number))
        times = [write(runtime)]
        while not deleting.done():
            times.append(write(runtime))
        deleting.result()
    return max(times)


if __name__ == "__main__":
    main()
