"""From an operation and its operands to a short answer. None where code cannot be sure of one."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from itertools import pairwise

from runtime.models.layout import Operation
from runtime.read.operands import Operand
from runtime.read.quantities import Quantity, quantities_of, quantity_in
from runtime.read.timing import (
    Moment,
    dates_marked,
    elapsed,
    ends_marked,
    is_plainly_before,
    time_marked,
    time_of_event,
)
from runtime.understand.calendar import spell
from runtime.understand.dates import dates_in
from runtime.understand.question import Question
from vault.terms import terms

_SELF = re.compile(r"(?:i|me|we|myself)(?: am|'m)?$", re.IGNORECASE)
_EITHER_WAY = re.compile(
    r"\b(?:before or after|after or before|earlier or later|later or earlier)\b", re.IGNORECASE
)
_TITLED_DATE = re.compile(r"\b(?:To(?:day|morrow|night)|Yesterday|Night|Week|Year|Ago)")
_WEEKDAY = re.compile(r"(?:on )?(\w+day)$(?<!yesterday)(?<!today)", re.IGNORECASE)


@dataclass(frozen=True)
class Answer:
    """`working` shows how a computed answer came about."""

    text: str
    working: str | None = None


def work_out(
    operation: Operation, operands: Sequence[Operand], question: Question, now: datetime
) -> Answer | None:
    """`operands` are in the order in which they were said."""
    work = _OPERATIONS.get(operation)
    return work(operands, question, now) if work and operands else None


def _span(operands: Sequence[Operand], question: Question, now: datetime) -> Answer | None:
    """Words that only repeat the question answer nothing. "Tomorrow" gives way to its date."""
    operand, memory = operands[0], operands[0].sentence.memory
    if _SELF.match(operand.text):
        return Answer(memory.speaker or "You") if memory.role == "user" else None
    own = set(terms(operand.text))
    if not operand.text or (own and own <= set(question.terms) and " or " not in question.text):
        return None
    text, (start, end) = operand.text, operand.span or (0, 0)
    for each in reversed(dates_marked(operand) if memory.role == "user" else []):
        first = max(each.start, start)
        words = operand.sentence.text[first : each.end]
        if each.relative and each.end <= end and not (_WEEKDAY.match(words) or _is_a_title(words, first)):
            text = text[: first - start] + each.absolute + text[each.end - start :]
    return Answer(text)


def _is_a_title(words: str, place: int) -> bool:
    """As in "Edge of Tomorrow"."""
    return bool(_TITLED_DATE.search(words, 0 if place else 1)) and not words.isupper()


def _list(operands: Sequence[Operand], question: Question, now: datetime) -> Answer | None:
    items = [item.text for each in _distinct(operands) if (item := _span([each], question, now))]
    return Answer(", ".join(items)) if items else None


def _count(operands: Sequence[Operand], question: Question, now: datetime) -> Answer | None:
    """A thing that is itself several ("two cats") would be counted as one."""
    openings = (each.text.split(" ")[0] for each in operands if " " in each.text)
    quantities = (quantity_in(word) for word in openings if "-" not in word)
    if any(each and each.value > 1 for each in quantities) or any(each.text.isdigit() for each in operands):
        return None
    return Answer(
        str(len(operands)), ", ".join(each.text or spell(each.sentence.memory.local) for each in operands)
    )


def _sum(operands: Sequence[Operand], question: Question, now: datetime) -> Answer | None:
    if len(operands) < 2 or not (parts := quantities_of(operands)):
        return None
    total = Quantity(sum((each.value for each in parts), Decimal()), parts[0].unit)
    return Answer(str(total), " + ".join(map(str, parts)))


def _diff(operands: Sequence[Operand], question: Question, now: datetime) -> Answer | None:
    if len(operands) != 2 or not (parts := quantities_of(operands)) or parts[0] == parts[1]:
        return None
    less, more = sorted(parts, key=lambda each: each.value)
    return Answer(str(Quantity(more.value - less.value, less.unit)), f"{more} - {less}")


def _when(operands: Sequence[Operand], question: Question, now: datetime) -> Answer | None:
    """Words that hold on any day stay as they were said."""
    operand = operands[0]
    said = operand.sentence.memory.local
    if operand.sentence.memory.role not in ("user", "assistant"):
        return Answer(operand.text) if operand.text else None
    moment = time_marked(operand, question.text, now)
    if moment and (weekday := _WEEKDAY.match(operand.text)):
        return Answer(f"{weekday[1].title()} {moment.words}")
    if moment and (
        operand.span is None or (not dates_in(operand.text, said) and not any(map(str.isdigit, operand.text)))
    ):
        return Answer(moment.words)
    return _span(operands, question, now)


def _since(operands: Sequence[Operand], question: Question, now: datetime) -> Answer | None:
    return _elapsed([time_marked(operands[0], question.text, now), Moment(now, spell(now))], question)


def _between(operands: Sequence[Operand], question: Question, now: datetime) -> Answer | None:
    return _elapsed(ends_marked(operands, question.text, now), question)


def _elapsed(moments: Sequence[Moment | None], question: Question) -> Answer | None:
    known = sorted(filter(None, moments), key=lambda each: each.day)
    if len(known) != 2 or not (words := elapsed(known[0], known[1], question.text)):
        return None
    return Answer(words, f"{known[0].words} to {known[1].words}")


def _first(operands: Sequence[Operand], question: Question, now: datetime) -> Answer | None:
    events = _in_order(_offered(operands, question), now)
    plain = len(events) > 1 and all(is_plainly_before(events[0][1], moment) for _, moment in events[1:])
    return Answer(events[0][0].text, _sequence(events)) if plain else None


def _last(operands: Sequence[Operand], question: Question, now: datetime) -> Answer | None:
    """A rival that is told again, without a time, may have happened again."""
    offered = [each for each in _offered(operands, question) if each.text]
    if len(events := _in_order(offered, now, latest=True)) < 2:
        return None
    last, moment = events[-1]
    rivals = (time_of_event(each, now) for each in offered if _name(each) != _name(last))
    return (
        Answer(last.text, _sequence(events))
        if all(is_plainly_before(each, moment) for each in rivals)
        else None
    )


def _order(operands: Sequence[Operand], question: Question, now: datetime) -> Answer | None:
    events = _in_order(_offered(operands, question), now)
    if len(events) < 2 or not all(is_plainly_before(one, other) for (_, one), (_, other) in pairwise(events)):
        return None
    if not (turn := _EITHER_WAY.search(question.text)):
        return Answer(", then ".join(each.text for each, _ in events), _sequence(events))
    subject, other = (
        set(terms(part)) for part in (question.text[: turn.start()], question.text[turn.end() :])
    )
    early, late = (
        len(each.sentence.terms & subject) - len(each.sentence.terms & other)
        for each, _ in (events[0], events[-1])
    )
    return (
        Answer("Before" if early > late else "After", _sequence(events))
        if len(events) == 2 and early != late
        else None
    )


def _offered(operands: Sequence[Operand], question: Question) -> Sequence[Operand]:
    """Asked "this or that?", no third event is the answer."""
    named = [each for each in operands if not set(terms(each.text)).isdisjoint(question.terms)]
    return named if " or " in question.text and len(named) > 1 else operands


def _in_order(
    operands: Sequence[Operand], now: datetime, *, latest: bool = False
) -> list[tuple[Operand, Moment]]:
    """An event told twice counts once: by a time that was named, or else its first or `latest` telling."""
    told = sorted(
        ((each, time_of_event(each, now)) for each in operands if each.text),
        key=lambda pair: (not pair[1].undated, pair[1].day.timestamp() * (1 if latest else -1)),
    )
    return sorted({_name(pair[0]): pair for pair in told}.values(), key=lambda pair: pair[1].day)


def _sequence(events: Sequence[tuple[Operand, Moment]]) -> str:
    return "; ".join(f"{operand.text}, {moment.words}" for operand, moment in events)


def _distinct(operands: Sequence[Operand]) -> list[Operand]:
    return list({_name(each): each for each in operands}.values())


def _name(operand: Operand) -> frozenset[str] | str:
    return frozenset(terms(operand.text)) or operand.text


_OPERATIONS: dict[Operation, Callable[[Sequence[Operand], Question, datetime], Answer | None]] = {
    "span": _span,
    "list": _list,
    "count": _count,
    "sum": _sum,
    "diff": _diff,
    "when": _when,
    "since": _since,
    "between": _between,
    "first": _first,
    "last": _last,
    "order": _order,
    "yes": lambda *_: Answer("Yes"),
    "no": lambda *_: Answer("No"),
}
