"""Filling a token budget with the offers that are worth most."""

from collections.abc import Container, Iterable

from runtime.retrieve.lines import Line, joined, tokens_of
from runtime.retrieve.offers import Offer
from vault.field import Span
from vault.terms import fold

_SHORTEST_LINE = 12
_MOST_MISFITS = 8


def pack(offers: Iterable[Offer], budget: int, superseded: Container[str]) -> list[Line]:
    """`offers` come best first.

    The same words are taken once for each day and speaker, and the same question once in all.
    """
    taken: dict[str, tuple[Line, int]] = {}
    said: set[object] = set()
    misfits = 0
    for offer in offers:
        if budget < _SHORTEST_LINE or misfits > _MOST_MISFITS:
            break
        hit, memory = offer.hit, offer.hit.memory
        if (wording := _wording(offer)) in said:
            continue
        before, paid = taken.get(memory.id, (None, 0))
        spans, worth = (before.spans, before.worth) if before else ((), offer.worth)
        for span in offer.choices if taken else (*offer.choices, *_shortened(offer.choices[-1], memory.text)):
            longer = joined([*spans, span], memory.text)
            line = Line(hit.space, memory, longer, hit.order, worth, memory.id in superseded)
            if (cost := tokens_of(line)) - paid <= budget and memory.text[slice(*span)].strip():
                taken[memory.id], budget = (line, cost), budget + paid - cost
                said.add(wording)
                break
        else:
            misfits += 1
    return [line for line, _ in taken.values()]


def _wording(offer: Offer) -> object:
    memory = offer.hit.memory
    text = fold(memory.text[slice(*offer.choices[-1])])
    if text.endswith("?"):
        return text
    whole = len(text) >= len(memory.text.strip())
    return text, memory.speaker, memory.title, memory.local.date(), whole or (memory.id, offer.choices[-1])


def _shortened(span: Span, text: str) -> Iterable[Span]:
    """Ever shorter beginnings, so that even a small budget holds some of the best offer."""
    start, end = span
    while end - start > _SHORTEST_LINE:
        middle = start + (end - start) * 3 // 4
        end = max(text.rfind(" ", start, middle), middle - _SHORTEST_LINE, start + 1)
        yield start, end
