"""What a recalled memory offers a briefing: its parts, each with a worth."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from runtime.retrieve.units import unit_around
from runtime.understand.reference import leans_back
from runtime.understand.sentences import LONGEST_SENTENCE, sentence_spans
from vault.field import Hit, Span
from vault.terms import terms

WHOLE_MESSAGE = 100
FURTHER_SENTENCE = 2.5
OFF_TOPIC = 1.0
ASKING = 2.0
LONG_PASSAGE = 250
_PASSAGES = 4


@dataclass(frozen=True, slots=True)
class Offer:
    """The first of `choices` that fits is taken: a whole list, say, or else its best sentence."""

    hit: Hit
    choices: tuple[Span, ...]
    worth: float


def offers_of(hit: Hit, worth: float, wanted: Mapping[str, float]) -> Iterator[Offer]:
    """None is worth more than the hit. `wanted` weighs the terms of the turn.

    A short message is offered whole, a long one by sentences, and a document by its author's units.
    """
    memory = hit.memory
    if memory.role != "document" and len(memory.text) <= WHOLE_MESSAGE:
        yield Offer(hit, ((0, len(memory.text)),), worth)
        return
    for passage in hit.apart()[:_PASSAGES]:
        sentences = _sentences(memory.text, passage.spans[0])
        costs = _costs([memory.text[slice(*span)] for span in sentences], wanted)
        for span, cost in zip(sentences, costs, strict=True):
            whole = memory.role == "document" and not cost
            choices = (unit_around(memory, *span), span) if whole else (span,)
            yield Offer(hit, choices, worth + passage.score - hit.score - cost)


def _costs(texts: list[str], wanted: Mapping[str, float]) -> list[float]:
    """How far each sentence falls behind its passage. The best does not, nor by much in a short one."""
    if len(texts) < 2:
        return [0.0] * len(texts)
    length = min(sum(map(len, texts)) / LONG_PASSAGE, 1.0)
    costs = [
        length * (FURTHER_SENTENCE + OFF_TOPIC * (1 - share)) + ASKING * text.endswith("?") * (1 - share / 2)
        for text, share in zip(texts, _shares(texts, wanted), strict=True)
    ]
    least = min(costs)
    return [0.0 if cost == least else cost for cost in costs]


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
