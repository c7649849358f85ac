"""Periods, and days in words."""

from dataclasses import dataclass
from datetime import datetime

MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()  # noqa: SIM905
DAYS_IN = {"days": 1.0, "weeks": 7.0, "months": 30.44, "years": 365.25}


@dataclass(frozen=True, slots=True)
class Period:
    """From `start` up to, but without, `end`."""

    start: datetime
    end: datetime


def spell(moment: datetime) -> str:
    """As `9 March 2024`, in every locale."""
    return f"{moment.day} {MONTHS[moment.month - 1].title()} {moment.year}"


def weekday(moment: datetime) -> str:
    return WEEKDAYS[moment.weekday()].title()
