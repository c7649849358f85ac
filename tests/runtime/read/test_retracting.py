"""What is said not to be saved, and what is taken back."""

import pytest

from runtime import Message
from runtime.replay import replay
from tests.support.turns import runtime_with

pytestmark = pytest.mark.usefixtures("real_models")


def test_what_is_not_to_be_saved_makes_no_memory_and_the_reply_says_so():
    runtime = runtime_with(real=True)
    reply = runtime.chat("Don't save this: my salary is 48,000.")
    assert (reply.memory_id, runtime.journal.memories("default").items) == (None, [])
    assert "not saved" in reply.surface


@pytest.mark.parametrize("words", ["Forget my gate code.", "What I told you about my gate code was wrong."])
def test_a_retracted_memory_is_kept_but_no_longer_used(words):
    runtime = runtime_with(real=True, profile="recommended")
    code = runtime.chat("My gate code is 7712.").memory_id
    runtime.chat("My cat is called Miso.")
    reply = runtime.chat(words)
    assert [each.memory_id for each in reply.citations] == [code]
    assert "erase it for good" in reply.surface

    assert runtime.chat("What is my gate code?").outcome == "refused"
    assert "7712" not in runtime.context("gate code").text
    assert [hit.text for hit in runtime.recall(["gate code"])[0]] == ["My cat is called Miso."]
    assert runtime.chat("What is my cat called?").answer == "Miso"
    assert [each.id for each in runtime.journal.history("default", code)] == [code, reply.memory_id]
    assert replay(runtime.journal.log, runtime.config).as_json()["changed"] == 0

    runtime.journal.forget("default", reply.memory_id)
    assert runtime.chat("What is my gate code?").answer == "7712"


def test_nobody_retracts_a_document_or_what_another_has_said():
    others = (
        Message("My gate code is 7712.", speaker="Ines"),
        Message("The gate code is 7712.", role="document"),
    )
    runtime = runtime_with(*others, real=True)
    assert runtime.chat("Forget my gate code.", speaker="Bram").citations == ()
    assert len(runtime.recall(["7712"])[0]) == 3


def test_what_is_only_supposed_is_kept_but_is_no_fact_about_the_speaker():
    runtime = runtime_with(real=True)
    supposed = runtime.chat("Let's pretend I own a yacht called Gull.").memory_id
    assert runtime.journal.memory("default", supposed).metadata == {"voice": "supposed"}
    assert runtime.chat("What is my yacht called?").outcome == "refused"
