"""What becomes of an LLM's reply to its briefing, under each `on_unknown`."""

import pytest

from tests.support import app_client
from tests.support.upstream import Fail, Say, scripted_upstream

STAIRS, DOG, CAR = (
    "I can't manage stairs since my hip operation.",
    "My dog is called Biscuit.",
    "I drive a Saab.",
)
FLAT, ADVICE = "Find me a flat to rent.", "Take a ground floor, as you can't manage stairs."


@pytest.fixture(scope="module")
def upstream():
    with scripted_upstream() as server:
        yield server


@pytest.fixture
def chat(upstream, chat_on, request):
    upstream.play()
    with app_client(llm_url=upstream.url, llm_retries=0, **request.param) as http:
        chat = chat_on(http)
        chat.path = f"/v1/spaces/{chat.space}"
        http.post(f"{chat.path}/memories", json={"items": [{"text": text} for text in (STAIRS, DOG, CAR)]})
        yield chat


def under(*modes, **settings):
    return pytest.mark.parametrize(
        "chat", [{"on_unknown": m, **settings} for m in modes], indirect=True, ids=modes
    )


def quotes(reply):
    return [citation["quote"] for citation in reply["citations"]]


@under("pass", "consult")
@pytest.mark.parametrize("stream", [False, True])
def test_a_reply_cites_only_the_line_that_it_rests_on(chat, upstream, stream):
    upstream.play(Say([ADVICE]))
    reply = chat.message(FLAT, stream=stream)
    assert (reply["outcome"], quotes(reply)) == ("answered", [STAIRS])
    assert reply["content"].startswith(f"{ADVICE}\n\nSources:\n1. “{STAIRS}”")
    assert quotes(chat.http.get(f"{chat.path}/turns/{reply['turn_id']}").json()) == [STAIRS]


@under("pass")
def test_a_regenerated_reply_dates_its_sources_by_their_speakers_calendar(chat, upstream):
    late = {"text": "My kayak is moored at Brakvil.", "at": "2026-03-01T23:30-08:00"}
    chat.http.post(f"{chat.path}/memories", json={"items": [late]})
    for _ in range(2):
        upstream.play(Say(["Your kayak is moored at Brakvil."]))
        reply = chat.send("I keep bees.")
        assert reply["content"].endswith("(1 March 2026)")
    assert reply["turn_id"] is None


@under("pass", openai_list_sources=False)
def test_the_list_of_sources_can_be_left_off(chat, upstream):
    upstream.play(Say([ADVICE]))
    reply = chat.send(FLAT)
    assert (reply["content"], quotes(reply)) == (ADVICE, [STAIRS])


@under("pass")
@pytest.mark.parametrize(
    ("text", "outcome"), [("What is the capital of Peru?", "ungrounded"), ("I keep bees.", "noted")]
)
def test_a_reply_that_used_no_memory_lists_none(chat, upstream, text, outcome):
    for _ in range(2):  # the second is a regeneration
        upstream.play(Say(["Lima has lovely weather."]))
        reply = chat.send(text)
        assert (reply["content"], reply["outcome"], quotes(reply)) == (
            "Lima has lovely weather.",
            outcome,
            [],
        )
        assert DOG in upstream.requests[0]["messages"][0]["content"]


@under("consult")
@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("asked", ["What is the capital of Peru?", "What is my dog called?"])
def test_an_llm_that_does_not_know_gives_a_refusal_which_is_not_remembered(chat, upstream, asked, stream):
    upstream.play(Say(["Lima, perhaps. ", "I don't know."]))
    reply = chat.message(asked, stream=stream)
    assert (reply["outcome"], reply["answer"], quotes(reply)) == ("refused", None, [])
    assert reply["content"].startswith("I have nothing")
    assert chat.http.get(f"{chat.path}/turns/{reply['turn_id']}").json()["outcome"] == "refused"
    assert {memory["role"] for memory in chat.memories()} == {"user"}


@under("consult")
def test_the_gates_refusal_stands_if_the_llm_fails(chat, upstream):
    upstream.play(Fail(500))
    reply = chat.send(FLAT)
    assert (reply["outcome"], reply["realizer"]) == ("refused", "fallback")


@under("consult")
def test_an_idempotent_retry_has_the_same_citations(chat, upstream):
    upstream.play(Say([ADVICE]))
    first, second = (
        chat.http.post(f"{chat.path}/chat", json={"text": FLAT}, headers={"Idempotency-Key": "k"}).json()
        for _ in range(2)
    )
    assert (first, quotes(first)) == (second, [STAIRS])


@under("refuse", "consult", "pass")
def test_erasing_an_uncited_line_of_the_briefing_takes_the_prompt_and_the_reply(chat, upstream):
    upstream.play(Say(["Biscuit."]))
    reply = chat.send("What is my dog called?")
    assert quotes(reply) == [DOG]
    turns = chat.http.services.journal.log.turns
    assert "Saab" in str(turns.prompt(chat.space, reply["turn_id"]))
    [car] = (memory["id"] for memory in chat.memories() if memory["text"] == CAR)
    chat.http.delete(f"{chat.path}/memories/{car}").raise_for_status()
    trace = chat.http.get(f"{chat.path}/turns/{reply['turn_id']}").json()
    assert trace["erased"] and "Saab" not in str(trace)
    assert not turns.prompt(chat.space, reply["turn_id"])
    assert {memory["text"] for memory in chat.memories()} == {STAIRS, DOG}


@under("pass")
def test_no_reply_that_may_repeat_what_was_off_the_record_is_remembered(chat, upstream):
    private = "Off the record, please don't store this. I have diabetes. What should I eat?"
    upstream.play(*[Say(["With diabetes, eat oats."])] * 3)
    chat.http.post(f"{chat.path}/chat", json={"text": private}).raise_for_status()
    chat.send(private)
    assert chat.send(private, "And for lunch?")["content"] == "With diabetes, eat oats."
    assert {memory["text"] for memory in chat.memories()} == {STAIRS, DOG, CAR}
