"""Lines of other episodes that recall would bring up beside an episode's own."""

import pickle
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from runtime.models import Embedder
from training.episodes import Episode

_SPACE, _SPACE_OF_SPEAKERS = 200, 1000
"""Messages among which the nearest are sought. People who talk to each other come back to their topics."""
_SPEAKER = re.compile(r"([A-Z]\w+): ")
_BY_THE_NAMED = 0.75
_SAME_QUESTION = 0.875
"""A line that answers a question as like as this might answer the example's too, and spoil its label."""


class _Line(NamedTuple):
    """With the questions that it answers, and the speakers of its episode."""

    text: str
    answers: Sequence[str]
    speakers: Sequence[str]


class NearMisses:
    def __init__(self, episodes: Sequence[Episode], embedder: Embedder, cache: Path) -> None:
        self._known: dict[tuple[bool, str], np.ndarray] = (
            pickle.loads(cache.read_bytes()) if cache.exists() else {}
        )
        self._learn(
            False, ((line, each) for each in episodes for line in each.messages), embedder.embed_passages
        )
        self._learn(
            True,
            ((asked.text, each) for each in episodes for asked in each.questions),
            lambda texts: map(embedder.embed_query, texts),
        )
        cache.write_bytes(pickle.dumps(self._known))
        self._spaces = {
            spoken: self._space([each for each in episodes if (len(_speakers(each.messages)) > 1) == spoken])
            for spoken in (False, True)
        }

    def likeness(self, question: str, line: str) -> float:
        return float(self._known[True, question] @ self._known[False, line])

    def draw(self, question: str, own: Sequence[str], count: int, random: Random) -> list[str]:
        """The lines nearest to the question in a space of random messages.

        Beside a talk between people they come from other such talks, and are put in these people's mouths.
        """
        vector, speakers = self._known[True, question], _speakers(own)
        spoken = len(speakers) > 1
        (lines, vectors), size = self._spaces[spoken], _SPACE_OF_SPEAKERS if spoken else _SPACE
        first = random.randint(0, max(len(lines) - size, 0))
        nearest = (
            lines[first + row] for row in np.argsort(-vectors[first : first + size] @ vector)[: 4 * count]
        )
        harmless = [
            each
            for each in nearest
            if each.text not in own
            and all(self._known[True, asked] @ vector < _SAME_QUESTION for asked in each.answers)
        ][:count]
        speakers.sort(key=lambda name: name not in question)
        return [_said_by(each, speakers, random) if spoken else each.text for each in harmless]

    def _space(self, episodes: Sequence[Episode]) -> tuple[list[_Line], np.ndarray]:
        """Shuffled, so that any stretch of it is a random space."""
        lines = [
            _Line(text, [asked.text for asked in each.questions if number in asked.messages], speakers)
            for each in episodes
            for speakers in [_speakers(each.messages)]
            for number, text in enumerate(each.messages)
        ]
        Random(0).shuffle(lines)
        return lines, np.array([self._known[False, each.text] for each in lines])

    def _learn(self, asks: bool, texts: Iterable[tuple[str, Episode]], embed: Callable) -> None:
        new = {text: _nameless(text, each) for text, each in texts if (asks, text) not in self._known}
        self._known.update(zip(((asks, text) for text in new), embed(list(new.values())), strict=True))


def _speakers(lines: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(found[1] for line in lines if (found := _SPEAKER.match(line))))


def _nameless(text: str, episode: Episode) -> str:
    """Or the nearest lines would be those of speakers with like names."""
    names = "|".join(speakers := _speakers(episode.messages))
    return re.sub(rf"\b(?:{names})\b(?:: |'s)?", "", text) if len(speakers) > 1 else text


def _said_by(line: _Line, speakers: Sequence[str], random: Random) -> str:
    """Mostly by the first of `speakers`, as recall favours the one whom a question names."""
    said, heard = speakers[:2] if random.random() < _BY_THE_NAMED else speakers[1::-1]
    names = dict.fromkeys(line.speakers, heard) | dict.fromkeys(_speakers([line.text]), said)
    return re.sub(rf"\b(?:{'|'.join(names)})\b", lambda found: names[found[0]], line.text)
