"""The two models that read a question beside a text: the cross-encoder and the extractive reader."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from runtime.models.checkpoint import Checkpoint
from runtime.models.network import Network

_LONGEST_ANSWER = 24


class Reranker:
    """Scores how well a text answers a question, as a logit."""

    def __init__(self, checkpoint: Checkpoint, threads: int) -> None:
        self._network = Network(checkpoint, "score", threads)
        self.version = self._network.version

    def score(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        return self._network.map(self._score, pairs)

    def _score(self, pair: tuple[str, str]) -> float:
        encoding = self._network.tokenizer.encode(*pair)
        return float(self._network.run(encoding.ids, encoding.type_ids)[0, -1])


@dataclass(frozen=True, slots=True)
class Reading:
    """The best answer span, in characters. `margin` is its logit above that of "no answer"."""

    start: int
    end: int
    margin: float


class Reader:
    """Marks the answer to a question in a text."""

    def __init__(self, checkpoint: Checkpoint, threads: int) -> None:
        self._network = Network(checkpoint, "span", threads)
        self.version = self._network.version

    def read(self, questions: Sequence[tuple[str, str, int]]) -> list[Reading | None]:
        """For each (question, text, offset), the best span that starts at or after the offset."""
        return self._network.map(self._read, questions)

    def _read(self, item: tuple[str, str, int]) -> Reading | None:
        question, text, offset = item
        encoding = self._network.tokenizer.encode(question, text)
        spans = encoding.offsets
        allowed = [n for n, side in enumerate(encoding.sequence_ids) if side == 1 and spans[n][1] > offset]
        if not allowed:
            return None
        logits = self._network.run(encoding.ids, encoding.type_ids)
        scores = logits[allowed, 0][:, None] + logits[allowed, 1][None, :]
        length = np.arange(len(allowed))[None, :] - np.arange(len(allowed))[:, None]
        scores[(length < 0) | (length >= _LONGEST_ANSWER)] = -np.inf
        first, last = np.unravel_index(int(scores.argmax()), scores.shape)
        margin = float(scores[first, last] - logits[0].sum())
        return Reading(max(spans[allowed[first]][0], offset), spans[allowed[last]][1], margin)
