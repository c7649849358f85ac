"""Dates in English text: written out, or relative to when the text was said."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from string import digits

from runtime.understand.lexicon import any_of

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()  # noqa: SIM905
_SEASONS = {"spring": 3, "summer": 6, "fall": 9, "autumn": 9, "winter": 12}
_COUNTS = {
    word: number
    for number, word in enumerate("one two three four five six seven eight nine ten eleven twelve".split(), 1)  # noqa: SIM905
} | {"a": 1, "an": 1, "a couple of": 2, "a couple": 2, "a few": 3, "few": 3}
_NEAR_DAYS = {
    "day before yesterday": -2,
    "day after tomorrow": 2,
    "yesterday": -1,
    "last night": -1,
    "tomorrow": 1,
    "today": 0,
    "tonight": 0,
    "this morning": 0,
    "this afternoon": 0,
    "this evening": 0,
}
_DIRECTIONS = {"last": -1, "this past": -1, "this": 0, "this coming": 1, "next": 1}
_DAY = timedelta(days=1)
_RECENT = timedelta(days=60)
DAYS_IN = {"days": 1.0, "weeks": 7.0, "months": 30.44, "years": 365.25}

_MONTH = rf"(?P<month>{'|'.join(_MONTHS)}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\.?"
_ORDINAL = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_NTH = r"(?P<day>\d{1,2})(?:st|nd|rd|th)"
_YEAR = r"(?P<year>(?:1[5-9]|2[01])\d\d)"
_WEEKDAY = rf"(?P<weekday>{'|'.join(_WEEKDAYS)}|mon|tues?|weds?|thu|thurs?|fri)"
_SEASON = rf"(?P<season>{'|'.join(_SEASONS)})"
_COUNT = rf"(?P<count>\d{{1,3}}|{'|'.join(sorted(_COUNTS, key=len, reverse=True))})"
_DIRECTION = r"(?<!the )(?<!my )(?<!our )(?P<direction>last|this past|this coming|this|next)"
_PAST_TENSE = re.compile(rf"\b(?:\w{{2,}}[^e\s]ed|{any_of('irregular_pasts')})\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Period:
    """From `start` up to, but without, `end`."""

    start: datetime
    end: datetime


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


Resolved = tuple[Period, str]


def spell(moment: datetime) -> str:
    """As `9 March 2024`, in every locale."""
    return f"{moment.day} {_MONTHS[moment.month - 1].title()} {moment.year}"


def weekday(moment: datetime) -> str:
    return _WEEKDAYS[moment.weekday()].title()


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
    for rule in _RULES:
        for match in () if cues.isdisjoint(rule.cues) else rule.pattern.finditer(text):
            if any(each.start < match.end() and match.start() < each.end for each in found):
                continue
            try:
                period, absolute = rule.resolve(match, today)
                counted = _counted_day(match, today) if rule.resolve is _counted else None
                yearless = rule.resolve is _calendar_date and not match.groupdict().get("year")
                found.append(DateMention(*match.span(), period, absolute, rule.relative, counted, yearless))
            except (ValueError, OverflowError):  # 31 February, beyond the calendar, or unclear
                continue
    return sorted(found, key=lambda mention: mention.start)


def _day(day: datetime) -> Resolved:
    return Period(day, day + _DAY), spell(day)


def _months(today: datetime, year: int, month: int, count: int = 1) -> Period:
    first, after = (divmod(year * 12 + month - 1 + step, 12) for step in (0, count))
    return Period(
        datetime(first[0], first[1] + 1, 1, tzinfo=today.tzinfo),
        datetime(after[0], after[1] + 1, 1, tzinfo=today.tzinfo),
    )


def _shifted(today: datetime, unit: str, count: int) -> Resolved:
    if unit == "day":
        return _day(today + count * _DAY)
    if unit == "week":
        day = today + 7 * count * _DAY
        return Period(day - 3 * _DAY, day + 4 * _DAY), f"around {spell(day)}"
    if unit == "month":
        period = _months(today, today.year, today.month + count)
        return period, spell(period.start).removeprefix("1 ")
    return _months(today, today.year + count, 1, 12), str(today.year + count)


def _calendar_date(match: re.Match[str], today: datetime) -> Resolved:
    parts = match.groupdict()
    name = parts["month"].lower()
    month = int(name) if name.isdigit() else [each[:3] for each in _MONTHS].index(name[:3]) + 1
    day = int(parts.get("day") or 0)
    year = int(parts.get("year") or today.year - ((month, day) > (today.month, today.day)))
    return (
        _day(datetime(year, month, day, tzinfo=today.tzinfo))
        if day
        else (_months(today, year, month), match[0])
    )


def _year(match: re.Match[str], today: datetime) -> Resolved:
    return _months(today, int(match["year"]), 1, 12), match["year"]


def _season(match: re.Match[str], today: datetime) -> Resolved:
    name, parts = match["season"].lower(), match.groupdict()
    year = int(parts.get("year") or today.year)
    direction = _DIRECTIONS[parts["direction"].lower()] if "direction" in parts else 0
    while direction < 0 and _months(today, year, _SEASONS[name], 3).end > today:
        year -= 1
    if direction > 0 and today.month >= _SEASONS[name]:
        year += 1
    return _months(today, year, _SEASONS[name], 3), f"{name} {year}"


def _near_day(match: re.Match[str], today: datetime) -> Resolved:
    return _day(today + _NEAR_DAYS[match["name"].lower()] * _DAY)


def _counted(match: re.Match[str], today: datetime) -> Resolved:
    period, words = _shifted(today, match["unit"].lower(), _signed_count(match))
    vague = "few" in match["count"] or "couple" in match["count"]
    return period, f"around {words}" if vague and not words.startswith("around") else words


def _signed_count(match: re.Match[str]) -> int:
    count = _COUNTS.get(match["count"].lower()) or int(match["count"])
    return count if match[0].lower().startswith("in ") else -count


def _counted_day(match: re.Match[str], today: datetime) -> datetime:
    return today + round(_signed_count(match) * DAYS_IN[f"{match['unit'].lower()}s"]) * _DAY


def _slashed(match: re.Match[str], today: datetime) -> Resolved:
    """Only where day and month cannot be mistaken: one is over 12, or just one reading is recent."""
    one, other = int(match["one"]), int(match["other"])
    days = {
        datetime(
            int(match["year"] or today.year - ((month, day) > (today.month, today.day))),
            month,
            day,
            tzinfo=today.tzinfo,
        )
        for month, day in ((one, other), (other, one))
        if month <= 12
    }
    if len(days) == 1:
        return _day(*days)
    sooner, later = sorted(days)
    if (
        match["year"]
        or not _PAST_TENSE.search(match.string)
        or not today - later < _RECENT < (today - sooner) / 2
    ):
        raise ValueError(match[0])
    return _day(later)


def _day_of_month(match: re.Match[str], today: datetime) -> Resolved:
    """The nearest such day that fits the weekday, or without a weekday the tense."""
    past, name = _PAST_TENSE.search(match.string), match.groupdict().get("weekday")
    steps = sorted(range(-45, 46), key=abs) if name else range(0, -62, -1) if past else range(62)
    for day in (today + step * _DAY for step in steps):
        if day.day == int(match["day"]) and (not name or weekday(day)[:3] == name[:3].title()):
            return _day(day)
    raise ValueError(match[0])


def _past_weekend(match: re.Match[str], today: datetime) -> Resolved:
    if not _PAST_TENSE.search(match.string):
        raise ValueError(match[0])
    saturday = today - (today.weekday() - 5) % 7 * _DAY
    return Period(saturday, saturday + 2 * _DAY), f"the weekend of {spell(saturday)}"


def _adjacent(match: re.Match[str], today: datetime) -> Resolved:
    unit, direction = match["unit"].lower(), _DIRECTIONS[match["direction"].lower()]
    if unit in ("month", "year"):
        return _shifted(today, unit, direction)
    monday = today + (7 * direction - today.weekday()) * _DAY
    period = Period(monday + (5 if unit == "weekend" else 0) * _DAY, monday + 7 * _DAY)
    return period, f"the {unit} {('before', 'of', 'after')[direction + 1]} {spell(today)}"


def _weekday(match: re.Match[str], today: datetime) -> Resolved:
    ahead = [each[:3] for each in _WEEKDAYS].index(match["weekday"].lower()[:3]) - today.weekday()
    direction = _DIRECTIONS[(match["direction"] or "this").lower()]
    if direction < 0 or (direction == 0 and _PAST_TENSE.search(match.string)):
        return _day(today - (-ahead % 7 or 7) * _DAY)
    return _day(today + (ahead % 7 or 7 * direction) * _DAY)


@dataclass(frozen=True, slots=True)
class _Rule:
    """Every match holds one of the `cues`, in lower case. Looking for those first is many times quicker."""

    cues: frozenset[str]
    pattern: re.Pattern[str]
    resolve: Callable[[re.Match[str], datetime], Resolved]
    relative: bool


def _rule(
    cues: Collection[str],
    pattern: str,
    resolve: Callable[[re.Match[str], datetime], Resolved],
    relative: bool = False,
) -> _Rule:
    return _Rule(
        frozenset(cues), re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE | re.ASCII), resolve, relative
    )


_UNITS = ("day", "week", "month", "year")
_RULES = (
    _rule(digits, rf"{_YEAR}-(?P<month>\d\d)-(?P<day>\d\d)", _calendar_date),
    _rule(digits, rf"{_ORDINAL} (?:of )?{_MONTH}(?:,? ?{_YEAR})?", _calendar_date),
    _rule(digits, rf"{_MONTH} (?:the )?{_ORDINAL}(?:,? ?{_YEAR})?", _calendar_date),
    _rule(digits, rf"{_MONTH},? (?:of )?{_YEAR}", _calendar_date),
    _rule(
        [month[:3] for month in _MONTHS],
        rf"(?:(?<=\bin )|(?<=\bof )|(?<=during )|(?<=since )|(?<=last )"
        rf"|(?<=early )|(?<=late )|(?<=mid[ -])){_MONTH}",
        _calendar_date,
    ),
    _rule("/", rf"(?:(?<=\bon )|(?<=\bon the ))(?P<one>\d\d?)/(?P<other>\d\d?)(?:/{_YEAR})?", _slashed),
    _rule(digits, rf"(?:{_DIRECTION} |on )?{_WEEKDAY},? (?:the )?{_NTH}", _day_of_month, True),
    _rule(digits, rf"on the {_NTH}(?=[.,;!?]|$| and| but| at| so)", _day_of_month, True),
    _rule(digits, rf"{_SEASON},? (?:of )?{_YEAR}", _season),
    _rule(digits, rf"(?:(?<=\bin )|(?<=\bof )|(?<=during )|(?<=since )){_YEAR}", _year),
    _rule(_NEAR_DAYS, rf"(?:the )?(?P<name>{'|'.join(_NEAR_DAYS)})", _near_day, True),
    _rule((" ago", " back"), rf"{_COUNT} (?P<unit>day|week|month|year)s? (?:ago|back)", _counted, True),
    _rule(_UNITS, rf"in {_COUNT} (?P<unit>day|week|month|year)s?(?=[.,!]|$| time| from now)", _counted, True),
    _rule(_UNITS[1:], rf"{_DIRECTION} (?P<unit>weekend|week|month|year)", _adjacent, True),
    _rule(["the weekend"], r"(?:over|at|on) the weekend", _past_weekend, True),
    _rule(_SEASONS, rf"{_DIRECTION} {_SEASON}", _season, True),
    _rule(
        [f" {day[:3]}" for day in _WEEKDAYS],
        rf"(?:{_DIRECTION}|on) {_WEEKDAY}(?! (?:morning|afternoon|evening|night)s)",
        _weekday,
        True,
    ),
)
_CUES = frozenset(cue for rule in _RULES for cue in rule.cues)
