"""Dates in English text: written out, or relative to when the text was said."""

from dataclasses import dataclass
from datetime import datetime

from runtime.understand.calendar import Period
from runtime.understand.date_rules import RULES

_CUES = frozenset(cue for rule in RULES for cue in rule.cues)


@dataclass(frozen=True, slots=True)
class DateMention:
    """Where a text names a time, and that time in words that hold on any day.

    `counted` is the very day that "two months ago" comes to. A `yearless` date may also be next year's.
    """

    start: int
    end: int
    period: Period
    absolute: str
    relative: bool
    counted: datetime | None = None
    yearless: bool = False


def period_in(question: str, now: datetime) -> Period | None:
    """The time that a question names; with several, all that they span."""
    periods = [mention.period for mention in dates_in(question, now)]
    return Period(min(p.start for p in periods), max(p.end for p in periods)) if periods else None


def dates_in(text: str, said: datetime) -> list[DateMention]:
    """In reading order. A date without a year is the latest such date up to `said`."""
    lowered = text.lower()
    if not (cues := {cue for cue in _CUES if cue in lowered}):
        return []
    found: list[DateMention] = []
    today = said.replace(hour=0, minute=0, second=0, microsecond=0)
    for rule in RULES:
        for match in () if cues.isdisjoint(rule.cues) else rule.pattern.finditer(text):
            if any(each.start < match.end() and match.start() < each.end for each in found):
                continue
            try:
                period, absolute = rule.resolve(match, today)
                counted, yearless = rule.counted_day(match, today), rule.is_yearless(match)
                found.append(DateMention(*match.span(), period, absolute, rule.relative, counted, yearless))
            except (ValueError, OverflowError):  # 31 February, beyond the calendar, or unclear
                continue
    return sorted(found, key=lambda mention: mention.start)
