import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fieldwalk.values import ReservedPosition
from runtime.config import RuntimeConfig
from runtime.reply.reserved.positions import MAX_TOKENS, cite_reserved, reserve, with_reserved
from runtime.reply.reserved.values import count_tokens, exact_values, holds
from tests.support.statements import fact, said

OFF = RuntimeConfig()
PREFIX = RuntimeConfig(use_hippocampus_prefix=True)
BOTH = PREFIX.replace(knowledge_store_supplies_prefix_targets=True)
ASKED = "What is the ferry booking code?"
FILLER = "and then we talked at length about nothing much while waiting around in the rain " * 3


@pytest.mark.parametrize("config", [OFF, PREFIX, BOTH])
def test_a_reserved_token_comes_first_under_every_flag(config):
    evidence = [said("The ferry booking code is on the fridge, page 2.")]
    episodes = [fact("ferry_booking_code", "See the ticket.", reserved_token="QX7-4419")]
    position = reserve(ASKED, evidence, episodes, config)
    assert position == ReservedPosition("QX7-4419", "knowledge_store")
    assert with_reserved("On the fridge.", position, evidence) == "On the fridge."
    cited = cite_reserved(position, evidence, episodes)
    assert cited == (*evidence, *episodes)
    assert with_reserved("On the fridge.", position, cited) == "On the fridge.\nQX7-4419"
    assert with_reserved("It is QX7-4419.", position, cited) == "It is QX7-4419."


def test_a_fact_about_something_else_or_under_min_score_reserves_nothing():
    evidence = [said("The ferry booking code is AB-1.")]
    assert (
        reserve(ASKED, evidence, [fact("hotel", "The hotel booking code.", reserved_token="H-9")], OFF)
        is None
    )
    weak = [fact("ferry", "The ferry booking code.", -1, reserved_token="F-9")]
    assert reserve(ASKED, evidence, weak, OFF) is None
    assert reserve(ASKED, evidence, weak, OFF.replace(knowledge_min_score=0.2)).text == "F-9"


def test_the_prefix_needs_its_flag_and_drops_the_filler():
    evidence = [
        said(f"We set off {FILLER}before the ferry booking code turned out to be QX7-4419-ZK {FILLER}")
    ]
    assert reserve(ASKED, evidence, [], OFF) is None
    position = reserve(ASKED, evidence, [], PREFIX)
    assert position.source == "hippocampus"
    assert "ferry booking code turned out to be QX7-4419-ZK" in position.text
    assert position.text in evidence[0].text
    assert len(position.text.split()) < 20


def test_only_episodes_about_an_open_part_of_the_question_join_the_evidence():
    evidence = [said("The ferry booking code is QX7-4419.")]
    episodes = [said("The hotel booking code is H-77."), said("The garage door code is 5512.")]
    assert reserve(ASKED, evidence, episodes, BOTH).text == evidence[0].text
    both = reserve("What are the ferry booking code and the garage code?", evidence, episodes, BOTH)
    assert exact_values(both.text) == ["QX7-4419", "5512"]


def test_at_most_three_episodes_are_used():
    evidence = [said(f"A ferry booking code is F-{number}.") for number in range(5)]
    assert exact_values(reserve(ASKED, evidence, [], BOTH).text) == ["F-0", "F-1", "F-2"]


def test_a_number_keeps_its_unit_and_a_pronoun_its_sentence():
    evidence = [said(f"Well {FILLER}the boiler limit is 11.35 bar, {FILLER}")]
    assert reserve("What is the boiler limit?", evidence, [], BOTH).text.endswith("is 11.35 bar")
    text = "Ask me for the ferry booking code. It is QX7-4419."
    evidence = [said(text, sentence=sentence) for sentence in ("It is QX7-4419.", text[:34])]
    position = reserve(ASKED, evidence, [], BOTH)
    assert position.text == text
    assert with_reserved("Yes.", position, evidence) == f"Yes.\n“{text}”"


def test_a_target_steers_the_cut():
    about = "Someone asked about the ferry booking code."
    evidence = [
        fact(
            "note",
            f"{about} We looked. It is amber falcon, they say.",
            sentence=about,
            prefix_target="amber falcon",
        )
    ]
    assert reserve(ASKED, evidence, [], PREFIX).text == about
    assert reserve(ASKED, evidence, [], BOTH).text.endswith("amber falcon")


def test_a_long_value_as_target_drags_no_filler_in():
    sentence = "The ferry booking code is QX7-4419."
    evidence = [fact("note", f"Well {FILLER}. {sentence} So {FILLER}.", sentence=sentence)]
    assert reserve(ASKED, evidence, [], BOTH).text == sentence


@pytest.mark.parametrize(
    "correction",
    [
        "The ferry booking code is NEW-2, not OLD-1.",
        "The ferry booking code isn't OLD-1, it's NEW-2.",
        "The ferry booking code changed from OLD-1 to NEW-2.",
        "Use NEW-2 instead of OLD-1 as the ferry booking code.",
    ],
)
def test_the_value_that_a_correction_takes_back_is_not_reserved(correction):
    assert exact_values(reserve(ASKED, [said(correction)], [], BOTH).text) == ["NEW-2"]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.from_regex(r"[A-Z]{2}[0-9]{2,40}( [0-9]{4}){0,5}", fullmatch=True), min_size=1, max_size=3),
    st.integers(0, 40),
)
def test_the_cap_never_splits_a_value(values, padding):
    evidence = [
        said(f"{'well ' * padding}the ferry booking code is {value} {'so ' * padding}") for value in values
    ]
    text = reserve(ASKED, evidence, [], BOTH).text
    assert count_tokens(text) <= MAX_TOKENS
    assert values[0] in exact_values(text)
    assert set(exact_values(text)) <= set(values)


@pytest.mark.parametrize(
    ("text", "held"),
    [
        ("It is QX7-44.", True),
        ("“QX7-44”", True),
        ("QX7-441", False),
        ("QX7-44-B", False),
        ("AQX7-44", False),
    ],
)
def test_an_extended_value_has_not_arrived(text, held):
    assert holds(text, "QX7-44") is held
