"""The realizer as `POST /chat` uses it."""

import pytest

from tests.support import app_client
from tests.support.upstream import Fail, Say, scripted_upstream

TOLD = "My ferry booking code is QX7-4419-ZK."
ASKED = "What is my ferry booking code?"


@pytest.fixture
def upstream():
    with scripted_upstream() as server:
        yield server


@pytest.fixture
def client(upstream, request):
    settings = getattr(request, "param", {})
    with app_client(profile="recommended", llm_url=upstream.url, llm_retries=0, **settings) as client:
        client.post("/v1/spaces/s/memories", json={"items": [{"text": TOLD}]})
        yield client


def chat(client, text, headers=None, **body):
    return client.post("/v1/spaces/s/chat", json={"text": text, **body}, headers=headers).json()


def memories(client):
    return [(m["role"], m["text"]) for m in client.get("/v1/spaces/s/memories").json()["items"]]


def test_the_llm_voices_an_answer_which_is_logged_and_remembered(client, upstream):
    upstream.play(Say(["It is QX7-4419-ZK."]))
    reply = chat(client, ASKED)
    assert (reply["surface"], reply["realizer"], reply["outcome"]) == (
        "It is QX7-4419-ZK.",
        "llm",
        "answered",
    )
    assert TOLD in upstream.requests[0]["messages"][0]["content"]
    assert upstream.requests[0]["messages"][-1] == {"role": "user", "content": ASKED}
    assert "It is QX7-4419-ZK." in client.get(f"/v1/spaces/s/turns/{reply['turn_id']}").text
    assert memories(client) == [("user", TOLD), ("assistant", "It is QX7-4419-ZK.")]
    client.delete(f"/v1/spaces/s/memories/{reply['citations'][0]['memory_id']}")
    assert memories(client) == []
    assert "QX7" not in client.get(f"/v1/spaces/s/turns/{reply['turn_id']}").text


def test_by_default_refusals_and_statements_never_reach_the_llm(client, upstream):
    assert chat(client, "What is the capital of Peru?")["outcome"] == "refused"
    assert chat(client, "I keep bees.")["outcome"] == "noted"
    assert upstream.requests == []


@pytest.mark.parametrize("client", [{"on_unknown": "pass"}], indirect=True)
def test_pass_gives_an_ungrounded_reply_or_the_refusal_if_the_llm_fails(client, upstream):
    upstream.play(Say(["Lima."]), Fail(500))
    reply = chat(client, "What is the capital of Peru?")
    assert (reply["outcome"], reply["surface"], reply["citations"]) == ("ungrounded", "Lima.", [])
    reply = chat(client, "What is the capital of Peru?")
    assert (reply["outcome"], reply["realizer"]) == ("refused", "fallback")


@pytest.mark.parametrize("step", [Fail(503), Say([]), Say(then="drop")])
def test_a_failed_upstream_gives_the_extractive_reply_and_one_turn(client, upstream, step):
    upstream.play(step)
    reply = chat(client, ASKED)
    assert (reply["realizer"], reply["outcome"]) == ("fallback", "answered")
    assert "upstream" in reply["llm_error"]
    assert "QX7-4419-ZK" in reply["surface"]
    assert len(client.get("/v1/spaces/s/turns").json()["items"]) == 1
    assert memories(client) == [("user", TOLD)]


def test_an_idempotent_retry_does_not_call_the_llm_again(client, upstream):
    first, second = (chat(client, ASKED, {"Idempotency-Key": "k"}) for _ in range(2))
    assert first == second
    assert len(upstream.requests) == 1


@pytest.mark.parametrize("said", ["It is QX7-4491-ZK.", "It is QX7-4419-ZK-1234."])
def test_a_mangled_value_is_appended(client, upstream, said):
    upstream.play(Say([said]))
    assert chat(client, ASKED)["surface"] == f"{said}\n\n“{TOLD}”"
    assert f"<exact>\n{TOLD}\n</exact>" in upstream.requests[0]["messages"][0]["content"]


def test_a_name_is_checked_where_there_is_no_code(client, upstream):
    chat(client, "My dog is called Biscuit.")
    upstream.play(Say(["Biscuit!"]), Say(["Rex."]))
    assert chat(client, "What is my dog called?")["surface"] == "Biscuit!"
    assert chat(client, "What is my dog called?")["surface"] == "Rex.\n\n“My dog is called Biscuit.”"


@pytest.mark.parametrize("client", [{"use_hippocampus_prefix": False}], indirect=True)
def test_without_the_flag_the_llm_is_left_alone(client, upstream):
    upstream.play(Say(["No idea."]), owner="llamacpp")
    assert chat(client, ASKED)["surface"] == "No idea."


@pytest.mark.parametrize("owner", ["llamacpp", "vllm"])
def test_an_upstream_that_can_is_prefilled(client, upstream, owner):
    upstream.play(Say([" Safe trip."]), owner=owner)
    prefill = f"On record: “{TOLD}”"
    assert chat(client, ASKED)["surface"] == f"{prefill} Safe trip."
    sent = upstream.requests[0]
    assert sent["messages"][-1] == {"role": "assistant", "content": prefill}
    assert sent.get("continue_final_message", False) is (owner == "vllm")


def test_a_rejected_prefill_is_sent_again_without_it(client, upstream):
    upstream.play(Fail(400), Say(["QX7-4419-ZK"]), owner="llamacpp")
    assert chat(client, ASKED)["surface"] == "QX7-4419-ZK"
    assert [sent["messages"][-1]["role"] for sent in upstream.requests] == ["assistant", "user"]
