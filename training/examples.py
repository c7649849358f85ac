"""One example as the reader is shown it, and the edits that make new examples from it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from training.episodes import Asked, Episode, Mark


@dataclass(frozen=True)
class Example:
    """`earlier` is None where nobody labelled the replaced values."""

    question: str
    lines: tuple[str, ...]
    operation: str
    marks: tuple[Mark, ...] = ()
    earlier: tuple[Mark, ...] | None = ()

    @classmethod
    def of(cls, episode: Episode, asked: Asked) -> "Example":
        earlier = asked.earlier if episode.labels_earlier else None
        return cls(asked.text, episode.messages, asked.operation, asked.marks, earlier)

    @property
    def needed(self) -> set[int]:
        return {mark.message for mark in (*self.marks, *(self.earlier or ()))}

    def unanswerable(self) -> "Example":
        return replace(self, operation="none", marks=(), earlier=None)

    def with_line(self, place: int, line: str) -> "Example":
        lines = (*self.lines[:place], line, *self.lines[place:])
        return self._renumbered(lines, lambda number: number + (number >= place))

    def without_line(self, place: int) -> "Example":
        lines = (*self.lines[:place], *self.lines[place + 1 :])
        return self._renumbered(lines, lambda number: None if number == place else number - (number > place))

    def _renumbered(self, lines: tuple[str, ...], moved: Callable[[int], int | None]) -> "Example":
        def follow(marks: tuple[Mark, ...]) -> tuple[Mark, ...]:
            return tuple(Mark(to, mark.text) for mark in marks if (to := moved(mark.message)) is not None)

        return replace(
            self, lines=lines, marks=follow(self.marks), earlier=self.earlier and follow(self.earlier)
        )


@dataclass(frozen=True)
class LabelledTurn:
    """Any of `acts` is right."""

    text: str
    acts: tuple[str, ...]
