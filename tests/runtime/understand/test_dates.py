import re
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runtime.understand.date_rules import RULES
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
        ("she came home on Friday the 1st", "1 March 2024"),
        ("it opens Tuesday the 2nd", "2 April 2024"),
        ("we moved on the 28th.", "28 February 2024"),
        ("we move on the 28th.", "28 March 2024"),
        ("I'm excited about the concert on Saturday", "16 March 2024"),
        ("it is scheduled on the 20th.", "20 March 2024"),
        ("I passed. The next exam is on Monday", "18 March 2024"),
        ("I bought a kite and will fly it on Monday", "18 March 2024"),
        ("I saw Oslo and I'm going to Riga on Monday", "18 March 2024"),
        ("I passed, and the next one is on Monday", "18 March 2024"),
        ("I saw Dr. Lee on Monday", "11 March 2024"),
        ("at the party two days ago", "11 March 2024"),
        ("On Monday I painted it", "11 March 2024"),
        ("I booked the van on Monday", "11 March 2024"),
        ("on 5 March last year", "5 March 2023"),
        ("in June next year", "June 2025"),
        ("next week on Friday", "22 March 2024"),
        ("on Monday last week", "4 March 2024"),
        ("I hiked this weekend", "the weekend before 13 March 2024"),
        ("this coming weekend", "the weekend of 13 March 2024"),
        ("we met on 2/15/21", "15 February 2021"),
        ("we met on 2/15", "15 February 2024"),
        ("we signed on 3/8", "8 March 2024"),
    ],
)
def test_a_date_resolves_against_when_it_was_said(text, absolute):
    assert [each.absolute for each in dates_in(text, SAID)] == [absolute]


@pytest.mark.parametrize(
    "text",
    [
        "I may go",
        "the last week of term",
        "room 2019",
        "1,000 marchers",
        "on the 3rd floor",
        "I booked a table for dinner on Friday",
        "I finished it in two weeks.",
        "twenty-two years ago",
        "forty two years ago",
        "1.5 years ago",
        "half a year ago",
        "2-3 weeks ago",
        "we paid on 3/8/23",
        "a total of 1500 euros",
        "in Jan's house",
        "These 2 may help",
        "we sign on 3/8",
        "we signed on 3/2",
    ],
)
def test_no_date(text):
    assert period_in(text, SAID) is None


@pytest.mark.parametrize("rule", RULES, ids=range(len(RULES)))
@settings(max_examples=30, deadline=None, database=None)
@given(st.data())
def test_whatever_a_rule_matches_holds_one_of_its_cues(rule, data):
    unanchored = re.sub(r"\(\?<=((?:\\b)?[^)]*)\)", r"\1", rule.pattern.pattern)
    text = data.draw(st.from_regex(re.compile(unanchored, rule.pattern.flags), fullmatch=True))
    assert any(cue in text.lower() for cue in rule.cues)


def test_a_month_without_a_year_is_the_latest_one():
    period = period_in("What did I do in June?", SAID)
    assert (period.start.date().isoformat(), period.end.date().isoformat()) == ("2023-06-01", "2023-07-01")


def test_a_date_beyond_the_calendar_is_passed_over():
    assert dates_in("tomorrow", datetime.max.replace(tzinfo=UTC)) == []


@pytest.mark.parametrize(
    ("text", "said", "start"),
    [("this winter", SAID.replace(month=1), "2023-12-01"), ("last March", SAID, "2023-03-01")],
)
def test_a_season_or_month_that_is_under_way(text, said, start):
    assert period_in(text, said).start.date().isoformat() == start
