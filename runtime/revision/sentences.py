"""The telling sentences of part of a text. A long text is split block by block, and only where it is read."""

from functools import lru_cache
from typing import NamedTuple

from runtime.understand.acts import acts
from runtime.understand.sentences import LONGEST_SENTENCE
from vault.terms import terms

_BLOCK = 2000
_STEM_LETTERS = 3
_MOST_HOLDING = 6


class Sentence(NamedTuple):
    start: int
    end: int
    terms: frozenset[str]


def within(text: str, start: int, end: int) -> list[Sentence]:
    """Those that overlap a span."""
    blocks = _blocks(text, start, end)
    return [s for block in blocks for s in _starting_in(text, block) if s.start < end and s.end > start]


def holding(text: str, start: int, end: int, term: str) -> list[Sentence]:
    """The last few in a span that have a term."""
    found: list[Sentence] = []
    blocks = _blocks(text, start, end)
    for block in reversed(blocks):
        stem = term[: max(_STEM_LETTERS, len(term) - 1)]
        if len(blocks) <= 2 or stem in text[block : block + _BLOCK + LONGEST_SENTENCE].lower():
            found[:0] = (
                s for s in _starting_in(text, block) if term in s.terms and s.start < end and s.end > start
            )
        if len(found) >= _MOST_HOLDING:
            break
    return found[-_MOST_HOLDING:]


def _blocks(text: str, start: int, end: int) -> range:
    return range(max(0, start - LONGEST_SENTENCE) // _BLOCK * _BLOCK, min(end, len(text)), _BLOCK)


def _starting_in(text: str, block: int) -> tuple[Sentence, ...]:
    offset = max(0, block - LONGEST_SENTENCE)
    return _split(text[offset : block + _BLOCK + LONGEST_SENTENCE], offset, block)


@lru_cache(maxsize=2048)
def _split(window: str, offset: int, block: int) -> tuple[Sentence, ...]:
    return tuple(
        Sentence(offset + start, offset + end, frozenset(terms(window[start:end])))
        for (start, end), asks in acts(window)
        if not asks and block <= offset + start < block + _BLOCK
    )
