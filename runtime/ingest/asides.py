"""Sentences that have nothing to do with the text around them."""

from collections.abc import Iterator

from runtime.understand.reference import leans_back
from runtime.understand.sentences import sentence_spans
from vault.field import Span
from vault.terms import terms

_NEIGHBOURS = 4
_FEWEST_TERMS = 3
_MOST_SHARED = 0.25


def asides(text: str) -> Iterator[Span]:
    """Whole statements that share next to no term with their neighbours, each with what leans on it."""
    spans = sentence_spans(text)
    said = [frozenset(terms(text[start:end])) for start, end in spans]
    for number, (start, end) in enumerate(spans):
        own = said[number]
        if len(own) < _FEWEST_TERMS or text[end - 1] not in ".!" or leans_back(text[start:end]):
            continue
        following = number + 1
        if following < len(spans) and leans_back(text[slice(*spans[following])]):
            end, following = spans[following][1], following + 1
        around = (*said[max(number - _NEIGHBOURS, 0) : number], *said[following : following + _NEIGHBOURS])
        if len(own) - len(own.difference(*around)) <= _MOST_SHARED * len(own):
            yield start, end
