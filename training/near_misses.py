"""Lines of other episodes that recall would bring up beside an episode's own."""

import pickle
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from random import Random

import numpy as np

from runtime.models import Embedder
from training.episodes import Episode

_SPACE = 200
_SAME_QUESTION = 0.875
"""A line that answers a question as like as this might answer the example's too, and spoil its label."""


class NearMisses:
    def __init__(self, episodes: Sequence[Episode], embedder: Embedder, cache: Path) -> None:
        self._known: dict[tuple[bool, str], np.ndarray] = (
            pickle.loads(cache.read_bytes()) if cache.exists() else {}
        )
        self._learn(False, (line for each in episodes for line in each.messages), embedder.embed_passages)
        self._learn(
            True,
            (asked.text for each in episodes for asked in each.questions),
            lambda texts: map(embedder.embed_query, texts),
        )
        cache.write_bytes(pickle.dumps(self._known))
        self._lines = [
            (line, [asked.text for asked in each.questions if number in asked.messages])
            for each in episodes
            for number, line in enumerate(each.messages)
        ]
        self._vectors = np.stack([self._known[False, line] for line, _ in self._lines])

    def likeness(self, question: str, line: str) -> float:
        return float(self._known[True, question] @ self._known[False, line])

    def draw(self, question: str, own: Sequence[str], count: int, random: Random) -> list[str]:
        """The lines nearest to the question in a space of random messages."""
        vector = self._known[True, question]
        space = np.array(random.sample(range(len(self._lines)), min(_SPACE, len(self._lines))))
        nearest = (self._lines[row] for row in space[np.argsort(-self._vectors[space] @ vector)][: 4 * count])
        return [
            line
            for line, answered in nearest
            if line not in own and all(self._known[True, each] @ vector < _SAME_QUESTION for each in answered)
        ][:count]

    def _learn(self, asks: bool, texts: Iterable[str], embed: Callable) -> None:
        new = sorted({text for text in texts if (asks, text) not in self._known})
        self._known.update(zip(((asks, text) for text in new), embed(new), strict=True))
