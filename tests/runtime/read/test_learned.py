"""The trained reader, through chat and on what a user sees. Wider wording is scored in benchmarks/."""

from datetime import timedelta

import pytest

from benchmarks.conversations import FOLDER, misses, read
from runtime import Message
from runtime.read.learned import GROUNDS, SURER
from tests.support.turns import NOW, runtime_with

pytestmark = pytest.mark.usefixtures("real_models")


def told(*texts, **settings):
    runtime = runtime_with(real=True, profile="recommended", **settings)
    for number, text in enumerate(texts):
        runtime.chat(text, session="s", at=NOW + timedelta(minutes=number))
    return runtime


@pytest.mark.parametrize("scenario", read(FOLDER / "promised.json"), ids=lambda each: each["name"])
def test_promised_conversations(scenario):
    assert list(misses(runtime_with(real=True, profile="recommended"), scenario, "default")) == []


def test_a_computed_answer_cites_each_operand_and_the_trace_shows_how():
    runtime = told("The bike cost 900.", "I like plums.", "The helmet cost 120.")
    reply = runtime.chat("How much did the bike and the helmet cost in total?")
    assert (reply.answer, reply.surface.splitlines()[0]) == ("1,020", "1,020: 900 + 120")
    assert [each.quote for each in reply.citations] == ["The bike cost 900.", "The helmet cost 120."]
    (reading,) = runtime.journal.trace("default", reply.turn_id)["reading"]
    assert (reading["operation"], reading["working"]) == ("sum", "900 + 120")
    assert [(each["memory_id"], each["text"]) for each in reading["spans"]] == [
        (cited.memory_id, text) for cited, text in zip(reply.citations, ("900", "120"), strict=True)
    ]


def test_strictness_turns_an_answer_into_quotes_and_then_into_a_refusal():
    texts, asked = ("I went to Riga in May.", "I went to Oslo in June."), "How many cities did I go to?"
    runtime = told(*texts, gate_strictness=0)
    (reading,) = runtime.journal.trace("default", runtime.chat(asked).turn_id)["reading"]
    between = (reading["confidence"] ** (1 / SURER) + reading["grounds"] ** (1 / GROUNDS)) / 2
    replies = [told(*texts, gate_strictness=bar).chat(asked) for bar in (0.02, between, 1)]
    kinds = ["answer" if each.answer else "quotes" if each.citations else each.outcome for each in replies]
    assert kinds == ["answer", "quotes", "refused"]


def test_after_forty_changes_the_newest_holds_and_the_first_is_never_mistaken():
    runtime = told(*(f"My desk number is {100 + 7 * n}." for n in range(41)))
    assert runtime.chat("What is my desk number?").answer in ("380", None)
    assert "380" in runtime.chat("What is my desk number?").surface
    assert runtime.chat("What was my desk number originally?").answer in ("100", None)
    first = runtime.journal.memories("default").items[0]
    assert len(runtime.journal.history("default", first.id)) == 41


def test_lines_of_many_tokens_do_not_push_the_newest_out_of_the_window(monkeypatch):
    codes = " ".join(f"Q{n}-7Z{n}/X9" for n in range(6))
    runtime = told(*(f"Parcel {n} for the locker: {codes}" for n in range(16)), "My locker number is 4471.")
    reader, newest = runtime.journal.models.trained, []

    def spying(question, lines, read=reader.read):
        marking = read(question, lines)
        newest.append(lines[len(marking.bearing) - 1])
        return marking

    monkeypatch.setattr(reader, "read", spying)
    runtime.chat("What is my locker number?")
    assert newest[0] == "My locker number is 4471."


def test_a_value_that_a_shared_space_has_changed_is_not_served():
    runtime = runtime_with(real=True, profile="recommended")
    for number, text in enumerate(
        ("The office wifi password is heron42.", "The office wifi password is now plum9.")
    ):
        runtime.remember([Message(text, at=NOW + timedelta(number))], space="team")
    assert (
        runtime.chat("What is the office wifi password?", space="ada", also_read=["team"]).answer == "plum9"
    )


def test_deleting_a_correction_brings_the_old_value_back():
    runtime = runtime_with(real=True)
    old, new = runtime.remember([Message("I live in Bergen."), Message("No, I moved to Turin.")])
    assert runtime.chat("Where do I live?").answer == "Turin"
    assert [each.id for each in runtime.journal.history("default", old)] == [old, new]
    runtime.journal.forget("default", new)
    assert runtime.chat("Where do I live?").answer == "Bergen"


def test_a_history_follows_a_change_in_other_words_and_leaves_other_facts_out():
    runtime = runtime_with(real=True)
    texts = (
        "I work at Fennel Foods.",
        "My cat is called Miso.",
        "I left Fennel Foods and now work at Osprey Rail.",
    )
    old, other, new = runtime.remember([Message(text) for text in texts])
    assert [each.id for each in runtime.journal.history("default", new)] == [old, new]
    assert runtime.journal.history("default", other) == []


def test_a_remark_does_not_silently_overrule_a_document():
    runtime = runtime_with(real=True, profile="recommended")
    rule = Message("Everyone gets 27 days of leave a year.", role="document", title="Handbook", at=NOW)
    runtime.remember([rule], space="handbook")
    asked = "How many days of leave does everyone get?"
    assert "27" in runtime.chat(asked, space="ada", also_read=["handbook"]).answer
    runtime.chat("I think everyone gets 35 days of leave.", space="ada")
    reply = runtime.chat(asked, space="ada", also_read=["handbook"])
    assert reply.answer is None
    assert [each.space for each in reply.citations] == ["handbook", "ada"]
    assert reply.surface.startswith("My sources differ")


def test_a_procedure_comes_whole_with_its_headings_and_link():
    steps = (
        "To reset your password:\n\n"
        "1. Open Settings.\n2. Choose Security.\n3. Press Reset and check your mail."
    )
    page = {"title": "Help", "url": "https://help.example/a#b"}
    passage = Message(
        f"Accounts are free.\n\n{steps}", role="document", title="Help: Accounts", metadata=page
    )
    reply = runtime_with(passage, real=True).chat("How do I reset my password?")
    assert steps in reply.citations[0].quote
    assert "Help: Accounts" in reply.surface and page["url"] in reply.surface


def test_any_other_squad_model_marks_spans():
    runtime = runtime_with(
        "My parrot is called Admiral.", real=True, reader="distilbert/distilbert-base-cased-distilled-squad"
    )
    assert runtime.journal.models.trained is None
    assert runtime.chat("What is my parrot called?").answer == "Admiral"
