"""What a recalled passage of a document offers: its best sentences, each within its author's unit."""

from collections.abc import Iterator, Mapping, Sequence

from runtime.retrieve.blocks import is_markup
from runtime.retrieve.units import Outline
from runtime.understand.sentences import LONGEST_SENTENCE, sentence_spans
from vault.field import Hit, Span
from vault.index.subjects import full_title
from vault.terms import terms

FURTHER_SENTENCE = 1.0
OFF_TOPIC = 2.0
IN_TITLE = 0.3
"""A word of the title tells little about which sentence is meant."""
IN_CODE = 0.6


def section_parts(hit: Hit, wanted: Mapping[str, float]) -> Iterator[tuple[tuple[Span, Span], float]]:
    """(unit, sentence), with how far that falls behind the hit. `wanted` weighs the terms of the turn."""
    text, outline = hit.memory.text, Outline(hit.memory)
    titled = set(terms(full_title(hit.memory)))
    weights = {term: weight * (IN_TITLE if term in titled else 1) for term, weight in wanted.items()}
    code = [(block.start, block.end) for block in outline.blocks if block.kind == "code"]
    sentences = _sentences(text, hit.spans[0])
    merits = [_merit(text, span, weights, code) for span in sentences]
    most = max(merits)
    for place, (span, merit) in enumerate(zip(sentences, merits, strict=True)):
        cost = 0.0 if place == merits.index(most) else FURTHER_SENTENCE + OFF_TOPIC * (1 - merit / most)
        yield (outline.around(*span), span), cost


def _sentences(text: str, passage: Span) -> list[Span]:
    """Those that the passage touches, but for fences, rules, and lines that a listing repeats."""
    low = max(passage[0] - LONGEST_SENTENCE, 0)
    found: dict[str, Span] = {}
    for first, last in sentence_spans(text[low : passage[1] + LONGEST_SENTENCE]):
        said = text[low + first : low + last]
        if low + first < passage[1] and low + last > passage[0] and not is_markup(said):
            found.setdefault(said, (low + first, low + last))
    return list(found.values()) or [passage]


def _merit(text: str, span: Span, weights: Mapping[str, float], code: Sequence[Span]) -> float:
    met = 0.01 + sum(weights.get(term, 0.0) for term in sorted(set(terms(text[slice(*span)]))))
    return met * (IN_CODE if any(low <= span[0] < high for low, high in code) else 1)
