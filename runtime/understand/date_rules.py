"""Each way to name a time, and the period that it comes to. One that is unclear raises ValueError."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from string import digits

from runtime.understand.calendar import DAYS_IN, MONTHS, WEEKDAYS, Period, spell, weekday
from runtime.understand.tense import Tense, tense_at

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

_MONTH = rf"(?P<month>{'|'.join(MONTHS)}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\.?"
_ORDINAL = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_NTH = r"(?P<day>\d{1,2})(?:st|nd|rd|th)"
_YEAR = r"(?P<year>(?:1[5-9]|2[01])\d\d)"
_NO_AMOUNT = r"(?! (?!was\b|has\b|thanks\b)[a-z]{2,}[^\W\dsiu]s\b)"  # as "in 2000 words"
_WEEKDAY = rf"(?P<weekday>{'|'.join(WEEKDAYS)}|mon|tues?|weds?|thu|thurs?|fri)"
_SEASON = rf"(?P<season>{'|'.join(_SEASONS)})"
_NO_TENS = "".join(
    f"(?<!{each}ty )" for each in ("twen", "thir", "for", "fif", "six", "seven", "eigh", "nine")
)
_NO_TAIL = rf"(?<![.,/–-])(?<!half ){_NO_TENS}(?<! or )(?<!\d to )(?<!\d and )"  # as of "1.5" or "twenty two"
_COUNT = rf"{_NO_TAIL}(?P<count>\d{{1,3}}|{'|'.join(sorted(_COUNTS, key=len, reverse=True))})"
_DIRECTION = r"(?<!the )(?<!my )(?<!our )(?P<direction>last|this past|this coming|this|next)"
_MAY_AS_A_VERB = re.compile(r"\d+ may [a-z]")
_WORD_BEFORE = 8
_BEFORE_A_DATE = ("on ", "by ", "from ", "to ", "until ", "since ", "is ")


Resolved = tuple[Period, str]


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
    month = int(name) if name.isdigit() else [each[:3] for each in MONTHS].index(name[:3]) + 1
    day, before = (
        int(parts.get("day") or 0),
        match.string[max(match.start() - _WORD_BEFORE, 0) : match.start()].lower(),
    )
    if _MAY_AS_A_VERB.match(match.string, match.start()) and not before.endswith(_BEFORE_A_DATE):
        raise ValueError(match[0])
    if direction := parts.get("direction"):
        year = today.year + _DIRECTIONS[direction.lower()]
    else:
        year = int(parts.get("year") or today.year - ((month, day) > (today.month, today.day)))
        year -= not day and month == today.month and before.endswith("last ") and not parts.get("year")
    return (
        _day(datetime(year, month, day, tzinfo=today.tzinfo))
        if day
        else (_months(today, year, month), f"{match['month']} {year}" if direction else match[0])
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
    if direction == 0 and "direction" in parts and _months(today, year - 1, _SEASONS[name], 3).end > today:
        year -= 1  # the winter that is under way
    return _months(today, year, _SEASONS[name], 3), f"{name} {year}"


def _near_day(match: re.Match[str], today: datetime) -> Resolved:
    return _day(today + _NEAR_DAYS[match["name"].lower()] * _DAY)


def _counted(match: re.Match[str], today: datetime) -> Resolved:
    if _signed_count(match) > 0 and _tense(match) == "past":  # "I read it in two days"
        raise ValueError(match[0])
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
    year = match["year"] and datetime.strptime(match["year"], "%Y" if len(match["year"]) > 2 else "%y").year
    days = sorted(
        datetime(
            int(year or today.year - ((month, day) > (today.month, today.day))),
            month,
            day,
            tzinfo=today.tzinfo,
        )
        for month, day in {(one, other), (other, one)}
        if month <= 12
    )
    if len(days) == 1:
        return _day(days[0])
    if not days or year or _tense(match) != "past" or not today - days[1] < _RECENT < (today - days[0]) / 2:
        raise ValueError(match[0])
    return _day(days[1])


def _day_of_month(match: re.Match[str], today: datetime) -> Resolved:
    """The nearest such day that fits the weekday, or without a weekday the tense."""
    name = match.groupdict().get("weekday")
    steps = sorted(range(-45, 46), key=abs) if name else range(0, -62, -1) if _is_past(match) else range(62)
    for day in (today + step * _DAY for step in steps):
        if day.day == int(match["day"]) and (not name or weekday(day)[:3] == name[:3].title()):
            return _day(day)
    raise ValueError(match[0])


def _past_weekend(match: re.Match[str], today: datetime) -> Resolved:
    if not _is_past(match):
        raise ValueError(match[0])
    saturday = today - (today.weekday() - 5) % 7 * _DAY
    return Period(saturday, saturday + 2 * _DAY), f"the weekend of {spell(saturday)}"


def _adjacent(match: re.Match[str], today: datetime) -> Resolved:
    unit, direction = match["unit"].lower(), _DIRECTIONS[match["direction"].lower()]
    if unit in ("month", "year"):
        return _shifted(today, unit, direction)
    if unit == "weekend" and "coming" in match["direction"].lower() and today.weekday() < 5:
        direction = 0
    elif unit == "weekend" and direction == 0 and today.weekday() < 5 and _tense(match) == "past":
        direction = -1
    monday = today + (7 * direction - today.weekday()) * _DAY
    period = Period(monday + (5 if unit == "weekend" else 0) * _DAY, monday + 7 * _DAY)
    return period, f"the {unit} {('before', 'of', 'after')[direction + 1]} {spell(today)}"


def _weekday(match: re.Match[str], today: datetime) -> Resolved:
    ahead = _days_ahead(match, today)
    direction = _DIRECTIONS[(match["direction"] or "this").lower()]
    if direction < 0 or (direction == 0 and _is_past(match)):
        return _day(today - (-ahead % 7 or 7) * _DAY)
    return _day(today + (ahead % 7 or 7 * direction) * _DAY)


def _weekday_of_week(match: re.Match[str], today: datetime) -> Resolved:
    ahead = _days_ahead(match, today)
    return _day(today + (7 * _DIRECTIONS[match["direction"].lower()] + ahead) * _DAY)


def _days_ahead(match: re.Match[str], today: datetime) -> int:
    """To the named weekday of this week; negative where that has passed."""
    return [each[:3] for each in WEEKDAYS].index(match["weekday"].lower()[:3]) - today.weekday()


def _tense(match: re.Match[str]) -> Tense:
    return tense_at(match.string, match.start())


def _is_past(match: re.Match[str]) -> bool:
    """Where that is unclear, there is no date."""
    if (tense := _tense(match)) == "unclear":
        raise ValueError(match[0])
    return tense == "past"


@dataclass(frozen=True, slots=True)
class _Rule:
    """Every match holds one of the `cues`, in lower case. Looking for those first is many times quicker."""

    cues: frozenset[str]
    pattern: re.Pattern[str]
    resolve: Callable[[re.Match[str], datetime], Resolved]
    relative: bool

    def counted_day(self, match: re.Match[str], today: datetime) -> datetime | None:
        return _counted_day(match, today) if self.resolve is _counted else None

    def is_yearless(self, match: re.Match[str]) -> bool:
        return self.resolve is _calendar_date and not (self.relative or match.groupdict().get("year"))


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
RULES = (
    _rule(digits, rf"{_YEAR}-(?P<month>\d\d)-(?P<day>\d\d)", _calendar_date),
    _rule([" year"], rf"{_MONTH} (?:the )?{_ORDINAL},? (?:of )?{_DIRECTION} year", _calendar_date, True),
    _rule([" year"], rf"(?:{_ORDINAL} (?:of )?)?{_MONTH},? (?:of )?{_DIRECTION} year", _calendar_date, True),
    _rule([" week"], rf"{_DIRECTION} week,? (?:on )?{_WEEKDAY}", _weekday_of_week, True),
    _rule([" week"], rf"(?:on )?{_WEEKDAY},? (?:of )?{_DIRECTION} week", _weekday_of_week, True),
    _rule(digits, rf"{_ORDINAL} (?:of )?{_MONTH}(?:,? ?{_YEAR})?", _calendar_date),
    _rule(digits, rf"{_MONTH} (?:the )?{_ORDINAL}(?:,? ?{_YEAR})?", _calendar_date),
    _rule(digits, rf"{_MONTH},? (?:of )?{_YEAR}", _calendar_date),
    _rule(
        [month[:3] for month in MONTHS],
        rf"(?:(?<=\bin )|(?<=\bof )|(?<=during )|(?<=since )|(?<=last )"
        rf"|(?<=early )|(?<=late )|(?<=mid[ -])){_MONTH}(?!['’]s)",
        _calendar_date,
    ),
    _rule(
        "/",
        r"(?:(?<=\bon )|(?<=\bon the ))(?P<one>\d\d?)/(?P<other>\d\d?)(?:/(?P<year>\d\d(?:\d\d)?))?(?!/)",
        _slashed,
    ),
    _rule(digits, rf"(?:{_DIRECTION} |on )?{_WEEKDAY},? (?:the )?{_NTH}", _day_of_month, True),
    _rule(digits, rf"on the {_NTH}(?=[.,;!?]|$| and| but| at| so)", _day_of_month, True),
    _rule(digits, rf"{_SEASON},? (?:of )?{_YEAR}", _season),
    _rule(digits, rf"(?:(?<=\bin )|(?<=\bof )|(?<=during )|(?<=since )){_YEAR}{_NO_AMOUNT}", _year),
    _rule(_NEAR_DAYS, rf"(?:the )?(?P<name>{'|'.join(_NEAR_DAYS)})", _near_day, True),
    _rule((" ago", " back"), rf"{_COUNT} (?P<unit>day|week|month|year)s? (?:ago|back)", _counted, True),
    _rule(_UNITS, rf"in {_COUNT} (?P<unit>day|week|month|year)s?(?=[.,!]|$| time| from now)", _counted, True),
    _rule(_UNITS[1:], rf"{_DIRECTION} (?P<unit>weekend|week|month|year)", _adjacent, True),
    _rule(["the weekend"], r"(?:over|at|on) the weekend", _past_weekend, True),
    _rule(_SEASONS, rf"{_DIRECTION} {_SEASON}", _season, True),
    _rule(
        [f" {day[:3]}" for day in WEEKDAYS],
        rf"(?:{_DIRECTION}|on) {_WEEKDAY}(?! (?:morning|afternoon|evening|night)s)",
        _weekday,
        True,
    ),
)
