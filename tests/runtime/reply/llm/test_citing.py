import pytest

from fieldwalk.values import Citation
from runtime.reply.llm.citing import rests_on
from tests.support.statements import AT

TOLD = {
    "dog": "My dog is called Biscuit.",
    "vet": "The vet saw Biscuit on Monday and said he needs to lose weight.",
    "stairs": "I can't manage stairs since my hip operation.",
    "old": "I live in Lisbon.",
    "new": "I moved to Oslo last week.",
    "cousin": "My cousin is Halima.",
    "graz": "Halima lives in Graz.",
    "priya": "Draft a note to my accountant, Priya Raman, about the late invoice.",
    "water": "I water the tomatoes every morning before work.",
    "trip": "The drive was long and we stopped twice for coffee on the way. " * 4 + "The hotel is the Adler.",
}
LINES = {name: Citation(name, None, text, None, AT, "s") for name, text in TOLD.items()}


def cited(asked, reply, evidence=()):
    return rests_on(reply, asked, list(LINES.values()), [LINES[name] for name in evidence])


@pytest.mark.parametrize(
    ("asked", "reply", "expected"),
    [
        ("What is my dog called?", "Biscuit!", ["dog"]),
        ("What is my dog called?", "Your dog is called Biscuit. Is there anything else?", ["dog"]),
        ("Do I have a dog?", "Yes, you have a dog.", ["dog"]),
        ("Where do I live?", "You live in Oslo.", ["new"]),
        ("Where do I live?", "In Oslo. Before that you lived in Lisbon.", ["old", "new"]),
        ("Find me a flat to rent", "As you cannot manage stairs, look at ground-floor flats.", ["stairs"]),
        ("Write to my accountant", "Dear Priya,\nI hope that you are well.", ["priya"]),
        ("What is the capital of Peru?", "The capital of Peru is Lima.", []),
        ("How do I boil an egg?", "Bring water to the boil. Lower the egg in. It works every time.", []),
        ("How old is my dog?", "I don't know how old your dog is.", []),
        ("Hello", "Good morning!", []),
        ("Who is my vet?", "<think>Biscuit saw the vet on Monday.</think>Ask the surgery.", []),
    ],
)
def test_a_reply_cites_the_lines_that_it_takes_something_from(asked, reply, expected):
    assert [each.memory_id for each in cited(asked, reply)] == expected


def test_a_bridge_that_the_walk_crossed_is_cited_with_what_it_led_to():
    found = cited("Where does my cousin live?", "Graz.", evidence=["cousin", "graz"])
    assert [each.memory_id for each in found] == ["cousin", "graz"]


def test_a_long_line_is_cited_by_the_sentence_that_was_used():
    assert [each.quote for each in cited("Which hotel?", "The Adler.")] == ["The hotel is the Adler."]


@pytest.mark.parametrize("reply", ["Yes.", "One.", "3"])
def test_a_verdict_or_a_count_rests_on_the_walks_evidence(reply):
    assert cited("Do I have a pet?", reply, evidence=["dog"]) == (LINES["dog"],)
