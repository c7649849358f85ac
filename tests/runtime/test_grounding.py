"""Nothing grounds itself."""

import pytest

from runtime import Message
from tests.support.turns import runtime_with

pytestmark = pytest.mark.contract


@pytest.mark.parametrize("flag", [False, True])
def test_a_question_is_never_evidence(flag):
    runtime = runtime_with("Is my locker code 5150?", unified_ingest=flag, gate_strictness=0.2)
    for text in ["It rained all week. Is my locker code 5150?", "Is my locker code 5150?"] * 2:
        assert runtime.chat(text, session="s").outcome == "refused"


def test_bare_questions_and_replies_are_not_memories():
    runtime = runtime_with("My locker code is 5150.")
    assert runtime.chat("What is my locker code?").outcome == "answered"
    assert [each.text for each in runtime.journal.memories("default").items] == ["My locker code is 5150."]


@pytest.mark.parametrize(("role", "outcome"), [("system", "refused"), ("user", "answered")])
def test_a_system_prompt_is_never_evidence(role, outcome):
    runtime = runtime_with(Message("The vault code is 5150.", role=role))
    assert runtime.chat("What is the vault code?").outcome == outcome


def test_an_assistant_grounds_only_questions_about_what_it_said():
    runtime = runtime_with(Message("The best glue for oak is hide glue.", role="assistant"))
    assert runtime.chat("What is the best glue for oak?").outcome == "refused"
    assert "hide glue" in runtime.chat("Which glue did you recommend for oak?").surface
