"""What the vault is asked with, and what it answers."""

from dataclasses import dataclass, replace

from vault.records import Memory, Vector

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Scale:
    """An embedder's cosine for unrelated texts (`floor`), and how far above it a good match lies."""

    floor: float = 0.0
    span: float = 1.0


@dataclass(frozen=True, eq=False)
class Field:
    """A unit vector, weighted terms, and weighted names whose passages are sought.

    The rest favours passages: by `speakers` (folded), said within `period` (POSIX seconds), naming a time,
    or by the assistant, whose words otherwise rank last.
    """

    F: Vector
    terms: tuple[tuple[str, float], ...] = ()
    names: tuple[tuple[str, float], ...] = ()
    scale: Scale = Scale()
    speakers: tuple[str, ...] = ()
    period: tuple[float, float] | None = None
    wants_time: bool = False
    about_assistant: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Hit:
    """A recalled memory with its matching passages, best first.

    `closeness` is the best passage's cosine on the field's scale: 0 unrelated, 1 a good match. `name` is
    the field's name that it holds, if any. `further` has the score and closeness of the other passages.
    """

    space: str
    memory: Memory
    spans: tuple[Span, ...]
    score: float
    closeness: float
    order: int
    name: str | None = None
    vector: Vector | None = None
    further: tuple[tuple[float, float], ...] = ()

    def apart(self) -> list["Hit"]:
        """One hit for each passage."""
        others = zip(self.spans[1:], self.further, strict=True)
        return [
            replace(self, spans=self.spans[:1], further=()),
            *(Hit(self.space, self.memory, (span,), *figures, self.order) for span, figures in others),
        ]
