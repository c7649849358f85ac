from datetime import UTC, datetime

import pytest

from runtime.understand.dates import dates_in, period_in

SAID = datetime(2024, 3, 13, 9, tzinfo=UTC)  # a Wednesday


@pytest.mark.parametrize(
    ("text", "absolute"),
    [
        ("I left yesterday", "12 March 2024"),
        ("the day before yesterday", "11 March 2024"),
        ("I fly tomorrow", "14 March 2024"),
        ("three days ago", "10 March 2024"),
        ("two weeks ago", "around 28 February 2024"),
        ("last Friday", "8 March 2024"),
        ("last Wednesday", "6 March 2024"),
        ("I painted it on Monday", "11 March 2024"),
        ("Wrote to her on Monday", "11 March 2024"),
        ("the exam is on Monday", "18 March 2024"),
        ("last week", "the week before 13 March 2024"),
        ("last month", "February 2024"),
        ("4 months ago", "November 2023"),
        ("next year", "2025"),
        ("last summer", "summer 2023"),
        ("on May 3rd, 2021", "3 May 2021"),
        ("2021-05-03", "3 May 2021"),
    ],
)
def test_a_date_resolves_against_when_it_was_said(text, absolute):
    assert [each.absolute for each in dates_in(text, SAID)] == [absolute]


@pytest.mark.parametrize("text", ["I may go", "the last week of term", "room 2019", "1,000 marchers"])
def test_no_date(text):
    assert period_in(text, SAID) is None


def test_a_month_without_a_year_is_the_latest_one():
    period = period_in("What did I do in June?", SAID)
    assert (period.start.date().isoformat(), period.end.date().isoformat()) == ("2023-06-01", "2023-07-01")


def test_a_date_beyond_the_calendar_is_passed_over():
    assert dates_in("tomorrow", datetime.max.replace(tzinfo=UTC)) == []
