"""Filling a token budget with the offers that are worth most."""

from collections.abc import Container, Iterable
from dataclasses import replace

from runtime.retrieve.lines import Line, joined, write_line
from runtime.retrieve.offers import Offer
from runtime.retrieve.tokens import estimate_tokens
from vault.field import Span
from vault.terms import fold

_SHORTEST_LINE = 12
_MOST_MISFITS = 8


def pack(offers: Iterable[Offer], budget: int, superseded: Container[str]) -> dict[Line, str]:
    """Each line with its written form. `offers` come best first.

    The same words are taken once for each day and speaker, and the same question once in all.
    """
    taken: dict[str, tuple[Line, str, int]] = {}
    said: set[object] = set()
    misfits = 0
    for offer in offers:
        if budget < _SHORTEST_LINE or misfits > _MOST_MISFITS:
            break
        hit, memory = offer.hit, offer.hit.memory
        if (wording := _wording(offer)) in said:
            continue
        empty = Line(hit.space, memory, (), hit.order, offer.worth, memory.id in superseded)
        line, _, paid = taken.get(memory.id, (empty, "", 0))
        for span in offer.choices if taken else (*offer.choices, *_shortened(offer.choices[-1], memory.text)):
            longer = replace(line, spans=joined([*line.spans, span], memory.text))
            written = write_line(longer)
            cost = estimate_tokens(written) + 1
            if cost - paid <= budget and longer.quotes:
                taken[memory.id], budget = (longer, written, cost), budget + paid - cost
                said.add(wording)
                break
        else:
            misfits += 1
    return {line: written for line, written, _ in taken.values()}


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
