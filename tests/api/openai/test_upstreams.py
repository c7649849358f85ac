"""What upstreams really send: rejections, and replies in other shapes. And replies that must have a form."""

import json

import pytest
from openai.types.chat import ChatCompletion

from tests.support import app_client
from tests.support.upstream import Fail, Message, scripted_upstream

KEY = "0f3a9c77d1e24b58aa61"
DOG, ASKED, UNKNOWN = "My dog is called Biscuit.", "What is my dog called?", "What is the capital of Peru?"
SCHEMA = {"response_format": {"type": "json_schema", "json_schema": {"name": "a", "schema": {}}}}
OBJECT = {"response_format": {"type": "json_object"}}
TOOLS = {"tools": [{"type": "function", "function": {"name": "vet"}}]}
BOTH_WAYS = pytest.mark.parametrize("stream", [False, True])


@pytest.fixture(scope="module")
def upstream():
    with scripted_upstream() as server:
        yield server


@pytest.fixture(scope="module")
def http(upstream):
    with app_client(llm_url=upstream.url, llm_api_key=KEY, llm_retries=0) as client:
        yield client


@pytest.fixture(autouse=True)
def told(chat):
    chat.send(DOG)


def failing(status, **error):
    return Fail(status, body=json.dumps({"error": error}))


@BOTH_WAYS
@pytest.mark.parametrize("text", [f"I keep bees. {ASKED}", "Write a title for this conversation: User: Hi"])
def test_a_callers_mistake_comes_back_as_one(chat, upstream, stream, text):
    upstream.play(
        failing(400, message="Too long: 9000 tokens.", code="context_length_exceeded", param="messages")
    )
    response = chat.post(text, stream=stream)
    error = response.json()["error"]
    assert (response.status_code, error["code"], error["param"]) == (
        400,
        "context_length_exceeded",
        "messages",
    )
    assert "9000 tokens" in error["message"]
    assert len(chat.memories()) == 1 + ("bees" in text)


@pytest.mark.parametrize(
    "step",
    [
        Fail(422, body=json.dumps({"detail": f"bad tools; sent with Bearer {KEY}"})),
        Fail(400, body=json.dumps([{"error": {"message": f"bad tools for '{KEY[:10]}...'", "code": KEY}}])),
        Fail(413, body=json.dumps({"error": "bad tools at http://10.1.2.3/v1 for org-Qx81hhd2 sk-ab****yz"})),
    ],
)
def test_a_rejection_holds_no_secret_and_reaches_no_trace(chat, upstream, step):
    upstream.play(step)
    response = chat.post(ASKED)
    assert (response.status_code, "bad tools" in response.text) == (400, True)
    assert not any(secret in response.text for secret in (KEY[:8], "10.1.2.3", "Qx81", "sk-ab"))
    turns = f"/v1/spaces/{chat.space}/turns"
    trace = chat.http.get(f"{turns}/{chat.http.get(turns).json()['items'][0]['turn_id']}").text
    assert (f"HTTP {step.status}" in trace, "bad tools" in trace) == (True, False)


@pytest.mark.parametrize(
    "step",
    [
        failing(400, message="API key not valid."),
        failing(400, message="x/y is not a valid model ID"),
        failing(401, message="no"),
        failing(404, message="no"),
    ],
)
def test_the_operators_mistake_falls_back(chat, upstream, step):
    upstream.play(step)
    reply = chat.send(ASKED)
    assert (reply["realizer"], DOG in reply["content"]) == ("fallback", True)


@BOTH_WAYS
def test_listed_content_and_reasoning_arrive(chat, upstream, stream):
    details = [{"type": "reasoning.encrypted", "data": "abc"}]
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "A dog."}]}
    content = [thinking, {"type": "text", "text": "Bis"}, {"type": "text", "text": "cuit."}]
    upstream.play(Message({"content": content, "reasoning_details": details}))
    message = chat.message(ASKED, stream=stream)
    assert message["content"].startswith("Biscuit.")
    assert (message["reasoning_details"], message["reasoning_content"]) == (details, "A dog.")


@BOTH_WAYS
@pytest.mark.parametrize(
    "form",
    [
        SCHEMA,
        OBJECT,
        TOOLS | {"tool_choice": "required"},
        TOOLS | {"tool_choice": TOOLS["tools"][0]},
        {"functions": [{"name": "vet"}], "function_call": {"name": "vet"}},
    ],
)
def test_a_refusal_is_no_content_where_a_form_is_required(chat, upstream, stream, form):
    message = chat.message(UNKNOWN, stream=stream, **form)
    assert (bool(message["content"]), "Peru" in message["refusal"]) == (False, True)
    upstream.play(Message({"refusal": "I will not."}))
    assert chat.message(ASKED, stream=stream, **form)["refusal"] == "I will not."


def test_other_replies_of_our_own_keep_to_the_form_too(chat, upstream):
    upstream.play(Fail(500), Fail(500))
    assert json.loads(chat.send("I keep bees.", **OBJECT)["content"]) == {"reply": "Noted."}
    assert DOG in json.loads(chat.send(ASKED, **OBJECT)["content"])["reply"]
    message = ChatCompletion.model_validate(chat.post(ASKED, **SCHEMA).json()).choices[0].message
    assert (message.content, DOG in message.refusal) == (None, True)
    assert "Peru" in chat.send(UNKNOWN, **TOOLS, tool_choice="auto")["content"]
