"""Replies as a user sees them, and the options that change how one is made."""

import pytest

from runtime import Message
from tests.support.turns import NOW, runtime_with


def test_remember_false_stores_nothing_and_says_so():
    runtime = runtime_with()
    assert "not stored" in runtime.chat("The tide turns at noon.", remember=False).surface
    assert runtime.chat("When does the tide turn?").outcome == "refused"


@pytest.mark.parametrize(("reader", "answer"), [({}, "Admiral"), ({"reader": "none"}, None)])
def test_the_reader_gives_the_short_answer(real_models, reader, answer):
    told = Message("It poured all day. My parrot is called Admiral.", speaker="Jorn", at=NOW)
    reply = runtime_with(told, real=True, **reader).chat("What is Jorn's parrot called?")
    assert reply.answer == answer
    assert reply.surface.endswith("“My parrot is called Admiral.” (Jorn, 1 June 2025)")


def test_strictness_moves_the_bar():
    told, asked = "The ferry to Mull takes fifty minutes.", "How long does the early ferry to Mull take?"
    outcomes = [runtime_with(told, gate_strictness=bar).chat(asked).outcome for bar in (0.02, 0.99)]
    assert outcomes == ["answered", "refused"]


@pytest.mark.parametrize(
    ("asked", "reason", "surface"),
    [
        (
            "What is Jorn allergic to?",
            "wrong_person",
            "I have nothing that answers “What is Jorn allergic to?” What",
        ),
        ("What is my shoe size?", "no_grounds", "I have nothing that answers “What is my shoe size?”"),
        ("Where does Zoltan live?", "unknown_name", "I have nothing that answers “Where does Zoltan live?”"),
        ("Who is she?", "unclear_reference", "I can't tell who “she” is."),
    ],
)
def test_a_refusal_has_a_reason_and_a_sentence_that_helps(real_models, asked, reason, surface):
    told = [Message("I'm allergic to walnuts.", speaker="Mirela"), Message("I build canoes.", speaker="Jorn")]
    reply = runtime_with(*told, real=True).chat(asked)
    assert (reply.outcome, reply.gate.reason) == ("refused", reason)
    assert reply.surface.startswith(surface)


def test_an_empty_space_refuses():
    assert runtime_with().chat("Who am I?").gate.reason == "empty"


def test_a_multilingual_embedder_answers_across_languages():
    embedder = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    runtime = runtime_with("Meine Schwester wohnt in Bremen.", "Mein Fahrrad ist grün.", embedder=embedder)
    assert "Bremen" in runtime.chat("Where does my sister live?").surface
    assert runtime.chat("Who repaired the dishwasher?").outcome == "refused"


def test_a_first_request_that_holds_a_fact_says_that_it_was_kept(real_models):
    runtime = runtime_with(real=True)
    assert runtime.chat("Who is my accountant?").surface == "I have not been told anything yet."
    assert runtime.chat("Write a note to my accountant, Mr Osei, about the invoice.").surface.startswith(
        "Noted."
    )
    assert runtime.chat("Who is my accountant?").answer == "Mr Osei"
