"""A cross-encoder, and any SQuAD model that stands in for the trained reader."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from runtime.models.checkpoint import Checkpoint
from runtime.models.network import Network
from vault.field import Span
from vault.records import Vector

_LONGEST_ANSWER = 24
_LIKELY_SPANS = 30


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
class FoundSpan:
    """The best answer span, in characters. `margin` is its logit above that of "no answer"."""

    start: int
    end: int
    margin: float


class SpanReader:
    """Marks the answer to a question in a text."""

    def __init__(self, checkpoint: Checkpoint, threads: int) -> None:
        self._network = Network(checkpoint, "span", threads)
        self.version = self._network.version

    def read(self, pairs: Sequence[tuple[str, str]]) -> list[FoundSpan | None]:
        """For each question and text, the best span."""
        return self._network.map(self._read, pairs)

    def _read(self, pair: tuple[str, str]) -> FoundSpan | None:
        encoding = self._network.tokenizer.encode(*pair)
        spans = encoding.offsets
        allowed = [n for n, side in enumerate(encoding.sequence_ids) if side == 1]
        if not allowed:
            return None
        logits = self._network.run(encoding.ids, encoding.type_ids)
        scores = logits[allowed, 0][:, None] + logits[allowed, 1][None, :]
        length = np.array(allowed)[None, :] - np.array(allowed)[:, None]
        scores[(length < 0) | (length >= _LONGEST_ANSWER)] = -np.inf
        first, last = _consensus(scores)
        return FoundSpan(
            spans[allowed[first]][0], spans[allowed[last]][1], float(scores.max() - logits[0].sum())
        )


def _consensus(scores: Vector) -> Span:
    """Of the likely spans, the one that overlaps the others most.

    Where the model wavers, that is a fuller answer.
    """
    likely = np.argsort(-scores.ravel(), kind="stable")[:_LIKELY_SPANS]
    likely = likely[np.isfinite(scores.ravel()[likely])]
    firsts, lasts = np.unravel_index(likely, scores.shape)
    chances = np.exp((scores.ravel()[likely] - scores.max()) / 2)
    lengths = lasts - firsts + 1
    shared = np.maximum(np.minimum(lasts[:, None], lasts) - np.maximum(firsts[:, None], firsts) + 1, 0)
    best = int((shared / (lengths[:, None] + lengths) * chances).sum(axis=1).argmax())
    return int(firsts[best]), int(lasts[best])
