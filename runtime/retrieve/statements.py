"""The sentences of a memory, as evidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from runtime.understand.sentences import LONGEST_SENTENCE, sentence_spans
from vault.field import Span
from vault.records import Memory
from vault.terms import terms


@dataclass(frozen=True)
class Statement:
    """A verbatim part of a memory. `score` is its relevance as a logit, where that has been judged."""

    memory: Memory
    start: int
    end: int
    score: float = 0.0

    @property
    def text(self) -> str:
        return self.memory.text[self.start : self.end]

    @cached_property
    def terms(self) -> frozenset[str]:
        return term_set(self.text)

    @property
    def asks(self) -> bool:
        return self.text.endswith(("?", "？", "؟"))

    def overlaps(self, other: "Statement") -> bool:
        return self.memory.id == other.memory.id and self.start < other.end and other.start < self.end


def statements_in(memory: Memory, spans: Sequence[Span]) -> list[Statement]:
    """The whole sentences that the spans touch, in order."""
    found: dict[int, Statement] = {}
    for start, end in sorted(spans):
        low = max(start - LONGEST_SENTENCE, 0)
        for first, last in _sentences(memory.text[low : end + LONGEST_SENTENCE]):
            if low + first < end and low + last > start:
                found.setdefault(low + last, Statement(memory, low + first, low + last))
    return list(found.values())


@lru_cache(maxsize=1024)
def _sentences(text: str) -> tuple[Span, ...]:
    return sentence_spans(text)


@lru_cache(maxsize=4096)
def term_set(text: str) -> frozenset[str]:
    return frozenset(terms(text))
