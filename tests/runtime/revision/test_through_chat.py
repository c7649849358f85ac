"""Changed facts as a user meets them: through chat, recall and deletion, under both profiles."""

from datetime import timedelta

import pytest

from runtime import ChatRuntime, RuntimeConfig
from runtime.messages import Message
from tests.runtime.revision.conversations import SCENARIOS, START
from tests.support import MODEL_FREE

ONE_OF_EACH_KIND = (
    "a move",
    "a chain",
    "a new job",
    "late arrival",
    "a change of heart",
    "also",
    "a no that corrects nothing",
    "make that",
    "one clause of two",
    "another speaker's own fact",
)


@pytest.mark.parametrize("name", ONE_OF_EACH_KIND)
def test_through_chat_with_the_real_models(name, real_models):
    (scenario,) = (scenario for scenario in SCENARIOS if scenario.name == name)
    with ChatRuntime(RuntimeConfig.from_profile("recommended")) as runtime:
        for told in scenario.told:
            runtime.chat(told.text, session=told.session, speaker=told.speaker, at=told.at)
        for question in scenario.questions:
            reply = runtime.chat(question.text, at=START + timedelta(days=1))
            assert reply.outcome == "answered", question.text
            question.check(reply.surface)


@pytest.mark.parametrize("profile", ["baseline", "recommended"])
def test_a_stored_correction_wins_in_chat_and_recall_until_it_is_deleted(profile):
    with ChatRuntime(RuntimeConfig.from_profile(profile, **MODEL_FREE)) as runtime:
        old, new = runtime.remember([Message("I live in Bergen."), Message("No, I moved to Turin.")])

        def ask():
            cited = [citation.memory_id for citation in runtime.chat("Where do I live?").citations]
            return cited, [hit.memory_id for hit in runtime.recall(["Where do I live?"])[0]]

        assert ask() == ([new], [new, old])
        runtime.journal.forget("default", new)
        assert ask() == ([old], [old])
