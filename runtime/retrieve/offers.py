"""What a recalled memory offers a briefing: its parts, each with a worth."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from runtime.retrieve.sections import section_parts
from runtime.retrieve.units import QUESTION_MARKS, unit_around
from runtime.understand.reference import leans_back
from runtime.understand.sentences import LONGEST_SENTENCE, sentence_spans
from vault.field import Hit, Span
from vault.terms import terms

WHOLE_MESSAGE = 100
FURTHER_SENTENCE = 3.5
DETAIL = 1.25
FIGURE = 1.0
ASKING = 1.0
MEETS_ALL = 2.0
ASIDE = 6.0
LONG_PASSAGE = 250
_PASSAGES = 4
_DIGIT = re.compile(r"\d")


class Offer(NamedTuple):
    """The first of `choices` that fits is taken: a whole list, say, or else its best sentence."""

    hit: Hit
    choices: tuple[Span, ...]
    worth: float


class _Sentence(NamedTuple):
    start: int
    end: int
    text: str
    terms: frozenset[str]
    asks: bool
    telling: float


def offers_of(hit: Hit, worth: float, wanted: Mapping[str, float], *, aside: bool = False) -> Iterator[Offer]:
    """None is worth more than the hit. `wanted` weighs the terms of the turn.

    A short message is offered whole, a long one by sentences, and a document by its author's units.
    An assistant's reply offers its best unit too, unless it is an `aside`: then one sentence mostly does.
    """
    memory = hit.memory
    if memory.role == "document":
        yield from (Offer(hit, choices, worth - behind) for choices, behind in section_parts(hit, wanted))
        return
    if len(memory.text) <= WHOLE_MESSAGE:
        yield Offer(hit, ((0, len(memory.text)),), worth)
        return
    scores = [hit.score, *(score for score, _ in hit.further)]
    for (start, end), score in zip(hit.spans[:_PASSAGES], scores, strict=False):
        low = max(start - LONGEST_SENTENCE, 0)
        sentences = _sentences(memory.text[low : end + LONGEST_SENTENCE], start - low, end - low)
        for sentence, cost in zip(sentences, _costs(sentences, wanted), strict=True):
            span = low + sentence.start, low + sentence.end
            behind = hit.score - score + cost
            whole = memory.role == "assistant" and not aside and not behind
            choices = (unit_around(memory, *span), span) if whole else (span,)
            yield Offer(hit, choices, worth - behind - ASIDE * (aside and behind > 0))


def _costs(sentences: Sequence[_Sentence], wanted: Mapping[str, float]) -> list[float]:
    """How far each sentence falls behind its passage. The best does not, nor by much in a short one."""
    if len(sentences) < 2:
        return [0.0] * len(sentences)
    length = min((sentences[-1].end - sentences[0].start) / LONG_PASSAGE, 1.0)
    shared = [each.terms.intersection(wanted) for each in sentences]
    merits = [
        share
        + each.telling
        + MEETS_ALL * (len(held) == len(wanted) > 1 and not each.asks)
        - ASKING * each.asks * (1 - share / 2)
        for each, held, share in zip(sentences, shared, _shares(sentences, shared, wanted), strict=True)
    ]
    best = max(merits)
    costs = [length * (FURTHER_SENTENCE + best - merit) for merit in merits]
    costs[merits.index(best)] = 0.0
    return costs


@lru_cache(maxsize=2048)
def _sentences(text: str, start: int, end: int) -> tuple[_Sentence, ...]:
    """The whole sentences that a passage of the text touches."""
    touched = ((first, last) for first, last in sentence_spans(text) if first < end and last > start)
    return tuple(_sentence(text[first:last], first) for first, last in touched)


def _sentence(said: str, start: int) -> _Sentence:
    """The turn's words often stand in a sentence that names the topic, and the fact in a fuller one."""
    held = frozenset(terms(said))
    telling = DETAIL * math.log1p(len(held)) + FIGURE * bool(_DIGIT.search(said))
    return _Sentence(start, start + len(said), said, held, said.endswith(QUESTION_MARKS), telling)


def _shares(
    sentences: Sequence[_Sentence], shared: Sequence[frozenset[str]], wanted: Mapping[str, float]
) -> list[float]:
    """How much of the turn each sentence meets, beside the one that meets most.

    A sentence that leans on the one before shares in its match.
    """
    met = [math.fsum(map(wanted.__getitem__, held)) if held else 0.0 for held in shared]
    for number in range(1, len(met)):
        if met[number - 1] > met[number] and leans_back(sentences[number].text):
            met[number] = 0.9 * met[number - 1]
    most = max(met, default=0.0) or 1.0
    return [each / most for each in met]
