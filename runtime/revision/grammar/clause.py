"""A clause, as the rules see it."""

from dataclasses import dataclass

from runtime.revision.grammar.subjects import NOBODY, Subject
from runtime.revision.grammar.values import Value


@dataclass(frozen=True, slots=True)
class Clause:
    """`start` and `end` count from the sentence.

    `object` holds the terms of what is said of the subject, `rest` those among them that are no part of a
    typed value, and `replaces` those of an old value that the clause names ("from A", "not A").
    """

    start: int
    end: int
    terms: frozenset[str]
    subject: Subject = NOBODY
    relation: str = ""
    cues: frozenset[str] = frozenset()
    wording: str = ""
    object: frozenset[str] = frozenset()
    rest: frozenset[str] = frozenset()
    values: tuple[Value, ...] = ()
    replaces: frozenset[str] = frozenset()
    year: int | None = None

    def of_kind(self, kind: str) -> frozenset[str]:
        return frozenset(value.text for value in self.values if value.kind == kind)

    @property
    def kinds(self) -> frozenset[str]:
        return frozenset(value.kind for value in self.values)
