import pytest

from runtime.understand.phrasing import parts_of
from runtime.understand.reference import focus_after_reply, referents_in, resolve


@pytest.mark.parametrize(
    ("before", "asked", "resolved"),
    [
        ("My aunt Ilse met my uncle Otto.", "Where does he live?", "Where does Otto live?"),
        ("My aunt Ilse met my uncle Otto.", "What is her job?", "What is Ilse's job?"),
        ("My sister lives in Graz.", "How old is she?", "How old is my sister?"),
        ("Where is my canoe?", "What colour is it?", "What colour is my canoe?"),
        ("Where does Ilse live?", "What about Otto?", "Where does Otto live?"),
        ("What is my dog called?", "And my cat?", "What is my cat called?"),
        ("When is Ilse's birthday?", "And Otto's?", "When is Otto's birthday?"),
        ("Where did I work in 2020?", "And in 2022?", "Where did I work in 2022?"),
        ("Where did I buy the canoe?", "When?", "When did I buy the canoe?"),
        ("Who is Otto?", "What did Ilse give her niece?", "What did Ilse give her niece?"),
        (
            "Where is my canoe?",
            "How long does it take to boil an egg?",
            "How long does it take to boil an egg?",
        ),
    ],
)
def test_resolve(before, asked, resolved):
    assert resolve(asked, before, referents_in(before)) == resolved


@pytest.mark.parametrize(
    ("asked", "count"),
    [
        ("Who is my aunt and where is my canoe?", 2),
        ("Who is my aunt? Where is my canoe? Do I ski?", 3),
        ("What do Ilse and Otto sell?", 1),
        ("Really? What about asphalt?", 1),
    ],
)
def test_parts(asked, count):
    assert len(parts_of(asked)) == count


@pytest.mark.parametrize(("answer", "in_focus"), [("a kiln", True), ("clay", False)])
def test_a_long_quote_brings_a_mere_phrase_into_focus_only_as_the_answer(answer, in_focus):
    quote = "After weeks spent looking around, " * 3 + "I now fire clay in a kiln."
    focus = focus_after_reply("What?", answer, quote, ())
    assert ("kiln" in [each.text for each in focus]) == in_focus
