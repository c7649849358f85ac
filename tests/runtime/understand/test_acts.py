from functools import partial

import pytest

from runtime.models import Models
from runtime.understand.acts import split_turn
from runtime.understand.sentences import LONGEST_SENTENCE, sentence_spans

ASKS = [
    "Where is my bike?",
    "wheres my bike",
    "Remind me what the gate code is.",
    "BIKE LOCK CODE??",
    "我住在哪里",
]
TELLS = [
    "My bike is in the yard.",
    "When I was ten, we moved to Cork.",
    "Had the car serviced today.",
    "我住在成都。",
]


@pytest.fixture(params=["trained", "by wording"])
def split(request, real_models):
    return partial(
        split_turn, models=real_models if request.param == "trained" else Models(real_models.embedder)
    )


@pytest.mark.parametrize("text", ASKS)
def test_asks(split, text):
    assert (split(text).asks, split(text).keeps) == (text, False)


@pytest.mark.parametrize("text", TELLS)
def test_tells(split, text):
    assert (split(text).asks, split(text).tells) == ("", text)


def test_a_question_without_its_mark_is_asked(split):
    assert split("how come it keeps crashing").asks


def test_only_a_bare_lookup_is_spared_the_reader(real_models, monkeypatch):
    read, acts = [], real_models.trained.acts
    monkeypatch.setattr(real_models.trained, "acts", lambda texts: read.extend(texts) or acts(texts))
    bare, telling = "What is my dog called?", "What can I cook for my son, who is allergic to nuts?"
    assert [split_turn(text, real_models).keeps for text in (bare, telling)] == [False, True]
    assert read == [telling]


def test_tells_and_asks(split):
    utterance = split("I bought a lathe. Where is my drill?")
    assert (utterance.tells, utterance.asks) == ("I bought a lathe.", "Where is my drill?")
    utterance = split("I bought a lathe, so where should I put it?")
    assert utterance.asks and utterance.keeps


def test_a_question_inside_a_long_paste_is_part_of_the_paste(split):
    paste = "The tide came in. " * 100 + "Who could have known? " + "The tide went out. " * 100
    assert split(paste).asks == ""
    assert split(paste + "What came in?").asks == "What came in?"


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
