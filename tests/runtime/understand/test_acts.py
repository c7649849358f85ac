import pytest

from runtime.understand.acts import split_turn
from runtime.understand.sentences import LONGEST_SENTENCE, sentence_spans

ASKS = """
Where is my bike?
wheres my bike
hey, when is the dentist
Remind me what the gate code is.
Tell me about Ilse.
do i have a spare key
does ilse keep goats
I forgot where I parked.
can you remember my seat number
Write a poem about my dog.
BIKE LOCK CODE??
Thanks! And the gate code?
我住在哪里
¿Dónde vivo
I forgot my password, what should I do?
"""
TELLS = """
My bike is in the yard.
What a lovely day!
When I was ten, we moved to Cork.
What I like most is rain.
Remind me to water the ferns.
Can you remember that my seat is 4C?
I forgot my umbrella at the library.
Had the car serviced today.
Will is my brother.
Name is Ilse.
Did some gardening today
The form is at https://example.org/form?id=3
我住在成都。
How beautiful that was!
"""


@pytest.mark.parametrize("text", ASKS.strip().splitlines())
def test_asks(text):
    utterance = split_turn(text)
    assert (bool(utterance.asks), utterance.tells) == (True, "")


@pytest.mark.parametrize("text", TELLS.strip().splitlines())
def test_tells(text):
    utterance = split_turn(text)
    assert (utterance.asks, utterance.tells) == ("", text)


@pytest.mark.parametrize("joint", [". ", ", ", " - "])
def test_tells_and_asks(joint):
    utterance = split_turn(f"I bought a lathe{joint}where is my drill?")
    assert (utterance.tells.rstrip("."), utterance.asks) == ("I bought a lathe", "where is my drill?")


def test_a_question_inside_a_long_paste_is_part_of_the_paste():
    paste = "The tide came in. " * 100 + "Who could have known? " + "The tide went out. " * 100
    assert split_turn(paste).asks == ""
    assert split_turn(paste + "What came in?").asks == "What came in?"


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Quist charges 4.50 a visit.", "She is kind!"],
        ["J. R. Hale wrote it, e.g. in No. 5.", "He left."],
        ["我有猫。", "它很胖！"],
    ],
)
def test_sentences(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


def test_a_run_without_punctuation_is_cut_and_nothing_is_lost():
    text = "tide " * 1000
    parts = [text[start:end] for start, end in sentence_spans(text)]
    assert max(map(len, parts)) <= LONGEST_SENTENCE
    assert " ".join(parts) == text.strip()


@pytest.mark.parametrize(
    ("text", "asks"), [("how do i reach the plumber", True), ("How I miss the sea", False)]
)
def test_how_asks_without_a_mark_only_before_an_auxiliary(text, asks):
    assert bool(split_turn(text).asks) == asks
