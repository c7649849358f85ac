import re
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runtime.read.operands import operand_of
from tests.support.marked import marked, worked_out

MARCH_5, MARCH_19 = datetime(2025, 3, 5, 9, tzinfo=UTC), datetime(2025, 3, 19, 9, tzinfo=UTC)


@pytest.mark.parametrize(
    ("parts", "answer"),
    [
        (["The cello was «900».", "Strings were «120», ouch."], ("1,020", "900 + 120")),
        (["It cost «$1,200.50».", "Then «thirty» dollars more."], ("$1,230.50", "$1,200.50 + $30")),
        (["I drove «two and a half hours».", "Then «an hour»."], ("3.5 hours", "2.5 hours + 1 hour")),
        (["I keep «3» hens.", "And «two geese»."], ("5", "3 + 2")),
        (["We raised «2k».", "Then «500»."], ("2,500", "2,000 + 500")),
    ],
)
def test_a_total_shows_its_working(parts, answer):
    assert worked_out("sum", *parts) == answer


@pytest.mark.parametrize(
    "parts",
    [
        ["I ran «5» km.", "Then «3 miles»."],
        ["It was «$40».", "And «£12»."],
        ["It took «2 hours 10 minutes».", "Then «an hour»."],
        ["It was «1.200,50».", "And «3»."],
        ["I spent «a fortune».", "And «$3»."],
        ["I ran it in «3:45».", "Then «20»."],
        ["It was «900»."],
        ["It was «$20».", "And «500» pesos."],
        ["Add «3 tsp».", "And «2 cups»."],
        ["I ran a «5k».", "Then «10 km»."],
        ["We raised «$1.2m».", "Then «$300k»."],
        ["It took «three quarters of an hour».", "Then «2 hours»."],
        ["I bought «two dozen».", "Then «6»."],
        ["It was minus «5».", "Then «10»."],
    ],
)
@pytest.mark.parametrize("operation", ["sum", "diff"])
def test_mixed_units_an_unreadable_figure_or_a_lone_operand_give_no_answer(operation, parts):
    assert worked_out(operation, *parts) is None


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(1, 10**7), st.integers(1, 10**7))
def test_sums_and_differences_are_exact(one, other):
    parts = f"It was «{one:,}».", f"It was «{other}»."
    assert worked_out("sum", *parts)[0] == f"{one + other:,}"
    assert one == other or worked_out("diff", *parts)[0] == f"{abs(one - other):,}"


def test_a_count_names_what_it_counted_and_never_takes_several_for_one():
    assert worked_out("count", "«Room 14» is east.", "So is «Room 19».") == ("2", "Room 14, Room 19")
    assert worked_out("count", "I have «two cats».", "And «a dog».") is None
    assert worked_out("count", "I have «two children».", "And «a baby».") is None


@pytest.mark.parametrize(
    ("said", "answer"),
    [
        ("I adopted a rabbit «yesterday».", "4 March 2025"),
        ("picked up a cello «saturday»", "Saturday 1 March 2025"),
        ("I adopted a rabbit.", "5 March 2025"),
        ("The ferry sails «at dusk».", "at dusk"),
        ("The wedding is on «14 June».", "14 June"),
        ("I paid the rent «on the 3rd».", "3 March 2025"),
        ("I swam «this Monday».", "3 March 2025"),
        ("I booked a table for dinner on «Friday».", "Friday"),
    ],
)
def test_a_date_is_worked_out_from_when_it_was_said(said, answer):
    assert worked_out("when", marked(said, MARCH_5), asked="When did it happen?") == (answer, None)


def test_durations_come_in_the_unit_asked_for_unless_the_dates_are_too_vague():
    start, end = marked("I began «today».", MARCH_5), marked("I stopped.", MARCH_19)
    assert worked_out("between", start, end, asked="How many days?") == (
        "14 days",
        "5 March 2025 to 19 March 2025",
    )
    assert worked_out("between", start, end, asked="How long?")[0] == "2 weeks (14 days)"
    assert worked_out("since", start, asked="How many months ago?")[0] == "about 3 months"
    assert worked_out("since", marked("I began «last month».", MARCH_5), asked="How many days ago?") is None
    assert worked_out("between", start, asked="How many days?") is None


def test_order_goes_by_when_things_happened_not_by_when_they_were_told():
    events = marked("I saw «Oslo» today.", MARCH_5), marked("I saw «Riga» a month ago.", MARCH_19)
    assert [worked_out(each, *events)[0] for each in ("first", "last", "order")] == [
        "Riga",
        "Oslo",
        "Riga, then Oslo",
    ]
    assert worked_out("order", *events, asked="Did I see Oslo before or after Riga?")[0] == "After"
    third = marked("I saw «Lille» last year.", MARCH_5)
    assert worked_out("first", *events, third, asked="Did I see Oslo or Riga first?")[0] == "Riga"
    assert worked_out("first", marked("I saw «Oslo».", MARCH_5), marked("I saw «Riga».", MARCH_5)) is None


def test_a_span_is_whole_and_never_just_the_question_or_a_pronoun():
    assert worked_out("span", "The code is QX7-«4419»-ZK.")[0] == "QX7-4419-ZK"
    assert worked_out("span", marked("«I» am afraid of geese.", speaker="Hugo"))[0] == "Hugo"
    assert worked_out("span", "The «ferry» sails.", asked="What does the ferry do?") is None


def test_one_mark_may_hold_both_ends_of_a_duration():
    stay = marked("We have the hut from «April 2 to April 16».", MARCH_19)
    assert worked_out("between", stay, asked="How long did we have the hut?")[0] == "2 weeks (14 days)"


def test_only_the_first_need_stand_clear_of_the_rest():
    events = marked("I met «Ana».", MARCH_5), marked("I met «Bo».", MARCH_19), marked("I met «Cy».", MARCH_19)
    assert worked_out("first", *events)[0] == "Ana"
    assert worked_out("last", *events) is worked_out("order", *events) is None


def test_an_event_told_twice_goes_by_the_time_that_was_named():
    events = (
        marked("I bought the «desk» last year.", MARCH_5),
        marked("I bought a «lamp» a month ago.", MARCH_5),
        marked("I love that «desk».", MARCH_19),
    )
    assert worked_out("order", *events)[0] == "desk, then lamp"
    assert worked_out("first", events[0], events[2]) is None


def test_what_is_told_without_a_time_may_have_come_before_yesterday():
    events = marked("I went to a «fair» yesterday.", MARCH_5), marked("I take «Greek lessons».", MARCH_5)
    assert worked_out("first", *events) is None


@pytest.mark.parametrize(
    ("said", "days"),
    [
        ("I was away from «3 March» to «10 March 2023».", 7),
        ("I was away from «28 December 2022» to «3 January».", 6),
        ("I am off from «11 March» to «25 March».", 14),
        ("I came back on «10 March», having left on «3 March».", 7),
    ],
)
def test_a_range_gives_its_year_to_the_end_that_has_none(said, days):
    whole = marked(said.replace("«", "").replace("»", ""), MARCH_19)
    spans = (re.search(each, whole.sentence.text).span() for each in re.findall("«(.*?)»", said))
    start, end = (operand_of(whole.excerpt, *span, 1.0) for span in spans)
    assert worked_out("between", start, end, asked="How many days have I had off?")[0] == f"{days} days"


def test_a_title_or_a_length_of_time_is_no_date():
    assert worked_out("span", "I watched «Edge of Tomorrow».")[0] == "Edge of Tomorrow"
    assert worked_out("span", "I began «two weeks» ago.")[0] == "two weeks"


def test_what_is_told_again_may_have_happened_again():
    earlier = MARCH_5.replace(month=2)
    events = marked("«Yoga» yesterday.", earlier), marked("«Tennis» yesterday.", MARCH_5)
    assert worked_out("last", *events)[0] == "Tennis"
    assert worked_out("last", *events, marked("Just back from «yoga».", MARCH_19)) is None
