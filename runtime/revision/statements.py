"""What goes into `settle` and what comes out."""

from dataclasses import dataclass

from vault.records import Memory


@dataclass(frozen=True)
class Statement:
    """One sentence. `score` is a relevance logit; `order` is log order and breaks ties of `at`."""

    memory: Memory
    start: int
    end: int
    score: float
    order: int

    @property
    def text(self) -> str:
        return self.memory.text[self.start : self.end]


@dataclass(frozen=True)
class Settled:
    """`current` holds for the time asked about, best first.

    `superseded` pairs each revised statement with its revision. `displaced` pairs each given statement
    that lost its rank with the one that took it; for a question about the past that is an older one.
    `alongside` are those of `current` that are true together with the first: one more allergy or hobby.
    """

    current: tuple[Statement, ...]
    superseded: tuple[tuple[Statement, Statement], ...] = ()
    displaced: tuple[tuple[Statement, Statement], ...] = ()
    alongside: tuple[Statement, ...] = ()
