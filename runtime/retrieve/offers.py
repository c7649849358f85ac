"""What each recalled memory offers a briefing: its parts, each with a worth."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from runtime.language.acts import is_question
from runtime.language.reference import leans_back
from runtime.language.sentences import LONGEST_SENTENCE, sentence_spans
from runtime.retrieve.units import unit_around
from vault.field import Hit, Span
from vault.terms import terms

WHOLE_MESSAGE = 200
ABOUT_SELF = 1.0
FURTHER_SENTENCE = 2.0
OFF_TOPIC = 1.0
ASKING = 1.0
_PASSAGES = 4
_LONG_PASSAGE = 20_000

_SELF = re.compile(r"\b(?:i|i'?m|i'?ve|my|we|our)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Offer:
    """The first of `choices` that fits is taken: a whole list, say, or else its best sentence."""

    hit: Hit
    choices: tuple[Span, ...]
    worth: float


def offers_of(hit: Hit, score: float, wanted: Mapping[str, float]) -> Iterator[Offer]:
    """`wanted` weighs the terms of the turn. A short message is offered whole, a long one by sentences, and a
    document by the units that its author wrote."""
    memory = hit.memory
    if memory.role != "document" and len(memory.text) <= WHOLE_MESSAGE:
        yield Offer(hit, ((0, len(memory.text)),), score + _standing(memory.text, hit))
        return
    for passage in hit.apart()[:_PASSAGES]:
        worth = score + passage.score - hit.score
        sentences = _sentences(memory.text, passage.spans[0])
        texts = [memory.text[slice(*span)] for span in sentences]
        shares = _shares(texts, wanted)
        merits = [share + _standing(text, hit) / 4 for share, text in zip(shares, texts, strict=True)]
        best = max(range(len(texts)), key=merits.__getitem__, default=0)
        for number, (span, text) in enumerate(zip(sentences, texts, strict=True)):
            behind = (number != best) * (FURTHER_SENTENCE + OFF_TOPIC * (1 - shares[number]))
            choices = (
                (unit_around(memory, *span), span) if memory.role == "document" and not behind else (span,)
            )
            yield Offer(hit, choices, worth - behind + _standing(text, hit))


def _standing(text: str, hit: Hit) -> float:
    """What people say of themselves may bear on a request with which it shares no word."""
    if hit.memory.role != "user" or hit.memory.title:
        return 0.0
    spans = sentence_spans(text)
    told = " ".join(text[slice(*span)] for span in spans if not is_question(text[slice(*span)]))
    return ABOUT_SELF * bool(_SELF.search(told)) - ASKING * (not told)


def _sentences(text: str, passage: Span) -> list[Span]:
    """The whole sentences that the passage touches."""
    start, end = passage
    low = max(start - LONGEST_SENTENCE, 0)
    spans = ((low + first, low + last) for first, last in sentence_spans(text[low : end + LONGEST_SENTENCE]))
    return [(first, last) for first, last in spans if first < end and last > start]


def _shares(texts: list[str], wanted: Mapping[str, float]) -> list[float]:
    """How much of the turn each sentence meets, beside the one that meets most.

    A sentence that leans on the one before shares in its match.
    """
    met = [sum(wanted.get(term, 0.0) for term in set(terms(text))) for text in texts]
    for number in range(1, len(met)):
        if met[number - 1] > met[number] and leans_back(texts[number]):
            met[number] = 0.9 * met[number - 1]
    most = max(met, default=0.0) or 1.0
    return [each / most for each in met]
