"""What a filter costs in one large space, and what an update does. Vectors are random, so no model runs.

Figures are medians of CPU time from one interleaved run. Above 30,000 passages, new text that changes a
memory's number of passages, or lies among the space's first 1,024, has every vector's code made again.
"""

import random
from argparse import ArgumentParser
from collections.abc import Callable, Sequence
from itertools import accumulate
from time import process_time
from typing import Any

import numpy as np

from benchmarks.harness import print_table
from benchmarks.speed.measure import in_rounds, print_machine, ratio, spread
from fieldwalk import Message
from runtime import ChatRuntime, RuntimeConfig
from runtime.models import Models, load_models
from runtime.store import Journal
from vault.log import open_log
from vault.records import Vector

DIMENSION = 384
NEEDLE = "The lighthouse keeper is called Orla."
FILTERS = {
    "none": None,
    "one memory": {"metadata": {"topic": "sea"}},
    "1%": {"metadata": {"hundredth": 0}},
    "half": {"metadata": {"half": 0}},
    "all": {"role": "user"},
}


class RandomEmbedder:
    dimension, identity = DIMENSION, "random"

    def __init__(self) -> None:
        self._plain = load_models(RuntimeConfig(embedder="identity", reranker="none", reader="none")).embedder
        self._rng = np.random.default_rng(0)

    def __getattr__(self, name: str) -> object:
        return getattr(self._plain, name)

    def embed_passages(self, texts: Sequence[str]) -> Vector:
        vectors = self._rng.normal(0.1, 1, (len(texts), DIMENSION)).astype(np.float32)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def embed_query(self, text: str) -> Vector:
        return self.embed_passages([text])[0]


def sentences(count: int, length: int, seed: int) -> list[str]:
    """Of made-up words, some far more common than others."""
    rng, syllables = random.Random(seed), [a + b for a in "bdfgklmnprtvz" for b in "aeiou"]
    words = [f"{a}{b}{c}x" for a in syllables for b in syllables for c in syllables[:3]]
    weights = list(accumulate(1 / rank for rank in range(10, len(words) + 10)))
    return [" ".join(rng.choices(words, cum_weights=weights, k=length)) for _ in range(count)]


def fill(runtime: ChatRuntime, count: int) -> list[str]:
    messages = [
        Message(text, session=f"s{number // 20}", metadata={"hundredth": number % 100, "half": number % 2})
        for number, text in enumerate(sentences(count, 12, 0))
    ]
    messages.insert(count // 2, Message(NEEDLE, metadata={"topic": "sea"}))
    return [
        id_
        for start in range(0, len(messages), 1000)
        for id_ in runtime.remember(messages[start : start + 1000])
    ]


def timer(call: Callable[[str], object]) -> Callable[[str], float]:
    """Milliseconds of CPU. Nothing here waits for a disk, and other programs' load is left out."""

    def timed(item: str) -> float:
        started = process_time()
        call(item)
        return (process_time() - started) * 1000

    return timed


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--memories", type=int, default=50_000)
    parser.add_argument("--samples", type=int, default=40)
    args = parser.parse_args()
    print_machine()
    runtime = ChatRuntime(journal=Journal(RuntimeConfig(), open_log(None), Models(RandomEmbedder())))
    ids, questions = (
        fill(runtime, args.memories),
        [f"What is {s}?" for s in sentences(args.samples + 1, 3, 1)],
    )
    reads: dict[str, Callable[[str, Any], list[str]]] = {
        "recall": lambda text, only: [hit.text for hit in runtime.recall([text], filter=only)[0]],
        "context": lambda text, only: [item.quote for item in runtime.context(text, filter=only).items],
        "list": lambda _, only: [
            each.text for each in runtime.journal.memories("default", filter=only).items
        ],
    }
    rows = []
    for name, read in reads.items():
        if any(read(question, FILTERS["one memory"]) != [NEEDLE] for question in questions):
            raise SystemExit(f"{name} did not give the one matching memory alone")
        systems = {key: timer(lambda text, r=read, f=only: r(text, f)) for key, only in FILTERS.items()}
        times = in_rounds(systems, questions)
        rows += [[name, key, *spread(each), ratio(each, times["none"])] for key, each in times.items()]
    print_table(["Call", "Filter selects", "median ms", "p95 ms", "of unfiltered"], rows)

    def updating(**change: Any) -> Callable[[str], float]:
        return timer(lambda id_: (runtime.update(id_, **change), runtime.recall(questions[:1])))

    updates = {"metadata": updating(metadata={"seen": True}), "text": updating(text="Nothing to report.")}
    early = {"text, among the first 1,024": updating(text="Nothing to report.")}
    times = in_rounds(updates, ids[-11:]) | in_rounds(early, ids[:6])
    print()
    print_table(
        ["Update, and the recall after it", "median ms", "p95 ms"],
        [[name, *spread(each)] for name, each in times.items()],
    )


if __name__ == "__main__":
    main()
