"""Any number of memories from a LoCoMo file: its own turns first, then mixtures of them.

A mixture is the halves of two real turns, with a blend of real vectors. The questions are the file's own.
"""

import random
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.datasets import locomo
from fieldwalk.values import Message
from runtime import ChatRuntime, RuntimeConfig
from runtime.config import FLAGS
from runtime.models import Embedder, Models, load_models
from runtime.store import Journal
from vault.log import open_log
from vault.records import Vector

Batch = tuple[list[Message], Vector]

RECOMMENDED = RuntimeConfig(**dict.fromkeys(FLAGS, True))
_BATCH = 1000


def corpus_parser(description: str | None) -> ArgumentParser:
    parser = ArgumentParser(description=description)
    parser.add_argument("path", type=Path, help="a LoCoMo file")
    return parser


class Prepared:
    """The real embedder, but for queries that it has seen and passages that it was told to expect."""

    def __init__(self, embedder: Embedder) -> None:
        self.real = embedder
        self.embed_query = cache(embedder.embed_query)
        self.passages: dict[str, Vector] = {}

    def __getattr__(self, name: str) -> object:
        return getattr(self.real, name)

    def expect(self, batch: Batch) -> list[Message]:
        messages, vectors = batch
        self.passages = {message.text: vector for message, vector in zip(messages, vectors, strict=True)}
        return messages

    def embed_passages(self, texts: Sequence[str]) -> Vector:
        if all(text in self.passages for text in texts):
            return np.array([self.passages[text] for text in texts])
        return self.real.embed_passages(texts)


class Corpus:
    def __init__(self, path: Path) -> None:
        conversations = locomo.read(path)
        self.turns = [
            Message(
                **item
                | {"session": f"{each.name}/{item['session']}", "at": datetime.fromisoformat(item["at"])}
            )
            for each in conversations
            for item in each.items
        ]
        self._questions = [q.text for each in conversations for q in each.questions if q.category <= 4]
        random.Random(0).shuffle(self._questions)
        self.embedder = Prepared(load_models(RuntimeConfig(reranker="none", reader="none")).embedder)
        self._vectors: Vector | None = None
        self._by_speaker = defaultdict(list)
        for number, turn in enumerate(self.turns):
            self._by_speaker[turn.speaker].append(number)

    def questions(self, count: int) -> list[str]:
        """A fixed sample of the answerable ones."""
        return list(dict.fromkeys(self._questions))[:count]

    def prepare(self, runtime: ChatRuntime, space: str, questions: list[str]) -> None:
        """Embed the questions, as asked and as the runtime rewords them, so that no timing includes that."""
        runtime.recall(questions, space=space, walk=False)
        for text in questions:
            self.embedder.embed_query(text)

    def batches(self, start: int, stop: int) -> Iterator[Batch]:
        """A mixture is half of a turn and half of another by its speaker, with a blend of real vectors."""
        if self._vectors is None:
            self._vectors = self.embedder.real.embed_passages([turn.text for turn in self.turns])
        centre = self._vectors.mean(axis=0)
        offsets = self._vectors - centre
        for first in range(start, stop, _BATCH):
            numbers = np.arange(first, min(first + _BATCH, stop))
            messages, sources = zip(*map(self._message, numbers.tolist()), strict=True)
            own, other, third = offsets[np.array(sources).T]
            # Divided by the weights' norm, so that mixtures spread as widely as real vectors do.
            mixed = centre + (own + other + third / 2) / 1.5
            vectors = np.where((numbers < len(self.turns))[:, None], centre + own, mixed)
            yield list(messages), vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def runtime(self, data: Path, config: RuntimeConfig = RECOMMENDED) -> ChatRuntime:
        """A runtime whose only model is `embedder`."""
        return ChatRuntime(journal=Journal(config, open_log(data), Models(self.embedder)))

    def fill(self, data: Path, spaces: dict[str, range]) -> None:
        """Give each space its range of memories, but for those that an earlier run stored."""
        with self.runtime(data, RuntimeConfig()) as runtime:
            held = {space.name: space.memories for space in runtime.journal.spaces()}
            for space, numbers in spaces.items():
                if missing := numbers[held.get(space, 0) :]:
                    for batch in self.batches(missing.start, missing.stop):
                        runtime.remember(self.embedder.expect(batch), space=space)

    def _message(self, number: int) -> tuple[Message, tuple[int, int, int]]:
        lap, own = divmod(number, len(self.turns))
        turn, rng = self.turns[own], random.Random(number)
        other, third = rng.choice(self._by_speaker[turn.speaker]), rng.randrange(len(self.turns))
        if lap:
            head, tail = turn.text.split(), self.turns[other].text.split()
            text = " ".join(head[: len(head) // 2] + tail[len(tail) // 2 :])
            turn = replace(turn, text=text, session=f"{turn.session}/{lap}", at=turn.at + timedelta(days=lap))
        return turn, (own, other, third)
