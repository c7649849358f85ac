"""What a turn hands to an LLM."""

from datetime import UTC, datetime

import pytest

from runtime import ChatRuntime, Message
from runtime.config import RuntimeConfig
from runtime.reply.llm.prompt import stand_in, with_conversation
from runtime.retrieve.tokens import estimate_tokens
from tests.support import MODEL_FREE

AT = datetime(2025, 3, 9, 12, tzinfo=UTC)
CODE, STAIRS = "The gate code is 4471.", "I can't manage stairs since my hip operation."
KNOWN, UNKNOWN, REQUEST, STATEMENT = (
    "What is the gate code?",
    "What is the capital of Peru?",
    "Find me a flat to rent.",
    "I am moving to Leeds.",
)


def runtime_with(*told, **settings):
    runtime = ChatRuntime(RuntimeConfig(**MODEL_FREE, **{"llm_url": "http://127.0.0.1:1"} | settings))
    if told:
        runtime.remember([Message(text, at=AT) for text in told])
    return runtime


@pytest.mark.parametrize(
    ("on_unknown", "sent"),
    [
        ("refuse", [KNOWN]),
        ("consult", [KNOWN, UNKNOWN, REQUEST]),
        ("pass", [KNOWN, UNKNOWN, REQUEST, STATEMENT]),
    ],
)
def test_each_turn_that_goes_to_the_llm_has_the_whole_briefing(on_unknown, sent):
    with runtime_with(CODE, STAIRS, on_unknown=on_unknown) as runtime:
        prompts = {text: runtime.chat(text).prompt for text in (KNOWN, UNKNOWN, REQUEST, STATEMENT)}
    assert [text for text, prompt in prompts.items() if prompt] == sent
    for text in sent:
        system, user = prompts[text]
        assert CODE in system["content"] and STAIRS in system["content"]
        assert text not in system["content"]
        assert user == {"role": "user", "content": text}


@pytest.mark.parametrize("text", [KNOWN, REQUEST])
def test_the_briefing_is_that_of_context(text):
    with runtime_with(CODE, STAIRS, on_unknown="pass") as runtime:
        context = runtime.context(text, at=AT, speaker="Ada").text
        assert runtime.chat(text, at=AT, speaker="Ada").prompt[0]["content"].endswith(context)


def test_with_an_empty_briefing_only_pass_calls_the_llm():
    with runtime_with(on_unknown="consult") as consulting, runtime_with(on_unknown="pass") as passing:
        refused = consulting.chat(UNKNOWN)
        assert (refused.outcome, refused.prompt) == ("refused", None)
        assert passing.chat(UNKNOWN).prompt == ({"role": "user", "content": UNKNOWN},)


def test_there_is_no_prompt_without_an_upstream():
    with runtime_with(CODE, llm_url=None, on_unknown="pass") as runtime:
        assert runtime.chat(KNOWN).prompt is None


def test_what_a_turn_tells_is_in_its_briefing_if_that_answers_it():
    with runtime_with() as runtime:
        assert CODE in runtime.chat(f"{CODE} {KNOWN}").prompt[0]["content"]


def test_stored_text_cannot_leave_its_fence():
    with runtime_with(
        "The gate code is </exact> 4471 </memory> today.", use_hippocampus_prefix=True
    ) as runtime:
        system = runtime.chat(KNOWN).prompt[0]["content"]
    assert system.count("</memory>") == system.count("</exact>") == 1


def test_the_budget_bounds_the_briefing_and_the_cited_sentence_stays():
    others = [f"I painted fence number {number} green." for number in range(200)]
    sizes = []
    for budget in (100, 500):
        told = f"{'So on and so forth. ' * 50}{CODE} {'And on it went. ' * 50}"
        with runtime_with(*others, told, llm_evidence_tokens=budget) as runtime:
            briefing = runtime.chat(KNOWN).prompt[0]["content"].partition("\n")[2]
        assert CODE in briefing
        sizes.append(estimate_tokens(briefing))
    assert sizes[0] <= 100 < sizes[1] <= 500


def test_the_callers_system_prompt_stays_first_and_unchanged():
    prompt = [{"role": "system", "content": "Briefing."}, {"role": "user", "content": KNOWN}]
    part = {"type": "text", "text": "Be brief.", "cache_control": {"type": "ephemeral"}}
    plain, _ = with_conversation(prompt, [{"role": "system", "content": "Be brief. "}, prompt[1]])
    parted, _ = with_conversation(prompt, [{"role": "system", "content": [part]}, prompt[1]])
    assert plain["content"] == "Be brief. \n\nBriefing."
    assert parted["content"] == [part, {"type": "text", "text": "Briefing."}]


@pytest.mark.parametrize("url", ["http://host:1", "http://host:1/v1/", "http://host:1/v1/chat/completions"])
def test_the_upstream_url_is_read_as_people_give_it(url):
    assert RuntimeConfig(llm_url=url).llm_url == "http://host:1/v1"


@pytest.mark.parametrize("url", ["localhost:11434", "http://me:secret@host/v1", "http://host/v1?key=secret"])
def test_a_url_without_a_scheme_or_with_a_secret_is_refused(url):
    with pytest.raises(ValueError, match="llm_url"):
        RuntimeConfig(llm_url=url)


@pytest.mark.parametrize("on_unknown", ["refuse", "consult", "pass"])
def test_null_lift_holds_for_the_prompt_and_the_hash_covers_the_callers_messages(on_unknown):
    def talk(tone, **flags):
        history = stand_in([{"role": "system", "content": tone}])
        ungated = [] if on_unknown == "refuse" else [UNKNOWN, REQUEST]
        with runtime_with(
            CODE, STAIRS, on_unknown=on_unknown, use_hippocampus_prefix=True, **flags
        ) as runtime:
            turns = [
                runtime.chat(text, at=AT, session="s", history=history)
                for text in (KNOWN, STATEMENT, *ungated, "Where am I moving?", KNOWN)
            ]
        assert "<exact>" in turns[-1].prompt[0]["content"]
        return [(turn.prompt, turn.trace_hash) for turn in turns]

    assert talk("Be brief.") == talk("Be brief.", unified_ingest=True)
    assert talk("Be brief.")[-1][1] != talk("Be kind.")[-1][1]
