"""When a marked event happened, and how long lies between two."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from runtime.read.operands import Operand
from runtime.read.quantities import Quantity, quantity_in
from runtime.understand.calendar import DAYS_IN, spell
from runtime.understand.dates import DateMention, dates_in
from runtime.understand.tense import tense_at

_ASKED_UNIT = re.compile(r"\bhow many (?:\w+ )?(days|weeks|months|years)\b", re.IGNORECASE)
_PAST = re.compile(r"\b(?:did|was|were|had|have|has|ago|since|passed|came|happened)\b", re.IGNORECASE)
_LASTED = re.compile(
    r"\bfor (?:the (?:past|last) |about |around |almost |nearly |over )*(\S+ (?:day|week|month|year)s?)\b",
    re.IGNORECASE,
)
_UP_TO = re.compile(r" ?(?:to|until|till|through|and|[-–]) ?(?:the )?", re.IGNORECASE)
_SOON = timedelta(days=100)
_TOLD_WITHIN_DAYS = 3


@dataclass(frozen=True)
class Moment:
    """`day` is the likeliest of the `vagueness` days that the words allow. A `rough` one was counted back.

    An `undated` one is just the day on which the event was told, which may be a little after it.
    """

    day: datetime
    words: str
    vagueness: float = 1
    rough: bool = False
    undated: bool = False
    yearless: bool = False


def time_marked(operand: Operand, question: str, now: datetime) -> Moment | None:
    """The time that marked time words name; without any words, the day on which it was said."""
    said, past = operand.sentence.memory.local, bool(_PAST.search(question))
    if operand.span is None:
        named = [each for each in dates_in(operand.sentence.text, said) if each.relative]
        return _moment(named[0], said, None) if len(named) == 1 else _day_said(said)
    found = dates_marked(operand)
    if not found and tense_at(operand.sentence.text, operand.span[0]) != "unclear":
        found = dates_in(f"{'was' if past else 'is'} on {operand.text}", said)
    found = found or dates_in(f"in {operand.text}", said)
    return _moment(found[0], said, now if past else None) if found else _counted_back(operand.text, said)


def ends_marked(operands: Sequence[Operand], question: str, now: datetime) -> list[Moment | None]:
    """The two ends of a duration. One mark may hold both: "from 11 July to 25 July"."""
    best = max(operands, key=lambda each: each.odds)
    said, not_after = best.sentence.memory.local, now if _PAST.search(question) else None
    ends: list[Moment | None] = [_moment(each, said, not_after) for each in dates_marked(best)]
    if len(ends) != 2:
        ends = [time_marked(each, question, now) for each in operands]
        if not _are_joined(operands):
            return ends
    return _as_range(*ends) if len(ends) == 2 else ends


def dates_marked(operand: Operand) -> list[DateMention]:
    """Read within their sentence, whose tense says which Friday is meant."""
    start, end = operand.span or (0, 0)
    found = dates_in(operand.sentence.text, operand.sentence.memory.local)
    return [each for each in found if each.start < end and start < each.end]


def is_plainly_before(sooner: Moment, later: Moment) -> bool:
    days = (max(sooner.vagueness, later.vagueness) - 1) / 2
    if later.undated and not sooner.undated:
        days = max(days, _TOLD_WITHIN_DAYS)
    return later.day - sooner.day >= timedelta(days, 0 if days else 1)


def time_of_event(operand: Operand, now: datetime) -> Moment:
    """For a marked name of an event: the nearest time in its sentence, or else the day when it was said."""
    said, text = operand.sentence.memory.local, operand.sentence.text
    start, end = operand.span or (0, 0)
    if found := dates_in(text, said):
        return _moment(min(found, key=lambda each: max(each.start - end, 2 * (start - each.end))), said, now)
    lasted = _LASTED.search(text)
    return (lasted and _counted_back(lasted[1], said)) or _day_said(said)


def elapsed(one: Moment, other: Moment, question: str) -> str | None:
    """In the unit asked for. None if the dates are too vague for that."""
    days = abs((one.day.date() - other.day.date()).days)
    vagueness = max(one.vagueness, other.vagueness)
    asked = _ASKED_UNIT.search(question)
    fitting = (
        "years"
        if days > 700
        else "months"
        if days > 75 or vagueness > 7
        else "weeks"
        if days > 13 or vagueness > 1
        else "days"
    )
    unit = asked[1].lower() if asked else fitting
    count = round(days / DAYS_IN[unit])
    if vagueness > DAYS_IN[unit] * 1.05 or not count:
        return None
    exact = vagueness == 1 and not (one.rough or other.rough)
    words = _counted(count, unit)
    words = words if exact and abs(count * DAYS_IN[unit] - days) < 1 else f"about {words}"
    return f"{words} ({_counted(days, 'days')})" if exact and not asked and unit != "days" else words


def _counted(count: int, unit: str) -> str:
    return f"{count} {unit.removesuffix('s') if count == 1 else unit}"


def _day_said(said: datetime) -> Moment:
    return Moment(said, spell(said), undated=True)


def _moment(mention: DateMention, said: datetime, not_after: datetime | None) -> Moment:
    """A date without a year is read as past, unless it was soon to come when it was said."""
    start, length = mention.period.start, mention.period.end - mention.period.start
    if mention.counted:
        return Moment(mention.counted, mention.absolute, rough=length.days > 1)
    yearless = mention.yearless and (start.month, start.day) != (2, 29)
    moment = Moment(start + length / 2, mention.absolute, length.days, yearless=yearless)
    if yearless:
        later = start.replace(year=start.year + 1)
        if later - said < (_SOON if not_after else 3 * _SOON) and later <= (not_after or later):
            return _in_year(moment, later.year)
    return moment


def _in_year(moment: Moment, year: int) -> Moment:
    words = moment.words.replace(str(moment.day.year), str(year))
    return replace(moment, day=moment.day.replace(year=year), words=words)


def _are_joined(operands: Sequence[Operand]) -> bool:
    """As a range's ends are. Two other dates in a sentence may come in either order."""
    one, other = operands[0], operands[-1]
    if not (one.span and other.span and one.sentence.overlaps(other.sentence)):
        return False
    between = one.sentence.memory.text[
        one.sentence.start + one.span[1] : other.sentence.start + other.span[0]
    ]
    return bool(_UP_TO.fullmatch(between))


def _as_range(start: Moment | None, end: Moment | None) -> list[Moment | None]:
    """An end without a year takes the one that makes the shortest range."""
    if start and end and (start.yearless or end.yearless):
        fixed, loose = (start, end) if end.yearless else (end, start)
        choices = (_in_year(loose, fixed.day.year + step) for step in (-1, 0, 1))
        after = [each for each in choices if (each.day >= fixed.day) == (loose is end)]
        return [fixed, min(after, key=lambda each: abs(each.day - fixed.day))]
    return [start, end]


def _counted_back(text: str, said: datetime) -> Moment | None:
    """For "I have had it for two months"."""
    match quantity_in(text):
        case Quantity(value, str(unit)) if unit in DAYS_IN and 0 < value < 200:
            day = said - timedelta(days=round(float(value) * DAYS_IN[unit]))
            return Moment(day, f"around {spell(day)}", rough=True)
    return None
