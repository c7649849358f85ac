"""Filling a token budget with the offers that are worth most."""

from bisect import bisect_left
from collections.abc import Container, Iterable
from datetime import datetime

from runtime.retrieve.lines import Label, Line, joined, label_of, tokens_of
from runtime.retrieve.offers import Offer
from vault.field import Span
from vault.terms import fold

_SHORTEST_LINE = 12
_MOST_MISFITS = 8


class Page:
    """Lines in the order of time, and the `room` that is left beside them and their labels."""

    def __init__(self, room: int) -> None:
        self.room = room
        self.lines: list[Line] = []
        self._labels: list[Label] = []
        self._times: list[tuple[datetime, str, int, str]] = []
        self._paid: dict[str, int] = {}

    def put(self, line: Line) -> bool:
        """Whether it fitted. It takes the place of a shorter line of the same memory."""
        memory, tokens = line.memory, tokens_of(line)
        time = memory.at, line.space, line.order, memory.id
        place, paid = bisect_left(self._times, time), self._paid.get(memory.id)
        label = label_of(memory) if paid is None else self._labels[place]
        cost = tokens + self._labelling(place, label) if paid is None else tokens - paid
        if cost > self.room:
            return False
        self.room -= cost
        self._paid[memory.id] = tokens
        at = slice(place, place + (paid is not None))
        self.lines[at], self._labels[at], self._times[at] = [line], [label], [time]
        return True

    def _labelling(self, place: int, label: Label) -> int:
        """A line that parts two which shared a label pays for the second's too."""
        beside = self._labels[max(place - 1, 0) : place + 1]
        if label in beside:
            return 0
        return label.tokens + (beside[1].tokens if len(beside) == 2 and beside[0] == beside[1] else 0)


def pack(offers: Iterable[Offer], budget: int, superseded: Container[str]) -> list[Line]:
    """`offers` come best first, and the lines oldest first.

    The same words are taken once for each day and speaker, and the same question once in all.
    """
    page = Page(budget)
    taken: dict[str, Line] = {}
    said: set[object] = set()
    misfits = 0
    for offer in offers:
        if page.room < _SHORTEST_LINE or misfits > _MOST_MISFITS:
            break
        hit, memory = offer.hit, offer.hit.memory
        if (wording := _wording(offer)) in said:
            continue
        before = taken.get(memory.id)
        spans, worth = (before.spans, before.worth) if before else ((), offer.worth)
        for span in offer.choices if taken else (*offer.choices, *_shortened(offer.choices[-1], memory.text)):
            longer = joined([*spans, span], memory.text)
            line = Line(hit.space, memory, longer, hit.order, worth, memory.id in superseded)
            if memory.text[slice(*span)].strip() and page.put(line):
                taken[memory.id] = line
                said.add(wording)
                break
        else:
            misfits += 1
    return page.lines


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
