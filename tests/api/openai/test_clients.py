"""The real `openai` and LangChain clients against real servers, with and without an LLM behind."""

import json
import socket

import openai
import pytest
from langchain_openai import ChatOpenAI
from openai.types import Model
from openai.types.chat import ChatCompletion, ChatCompletionChunk

from tests.support import run_cli, serve
from tests.support.upstream import PATIENCE, USAGE, Fail, Say, scripted_upstream

KEY = "sk-upstream-secret"
DOG, ASKED = "My dog is called Biscuit.", "What is my dog called?"
TOOLS = [{"type": "function", "function": {"name": "vet", "parameters": {"type": "object"}}}]
CALL = {"id": "call_1", "type": "function", "function": {"name": "vet", "arguments": "{}"}}


@pytest.fixture(scope="module")
def plain():
    with serve(profile="recommended") as server:
        yield server


@pytest.fixture(scope="module")
def voiced():
    with (
        scripted_upstream() as upstream,
        serve(profile="recommended", llm_url=upstream.url, llm_api_key=KEY, llm_retries=0) as server,
    ):
        server.remember("ada", [{"text": DOG, "speaker": "Ada", "at": "2025-03-09T10:00:00Z"}])
        yield server, upstream


def client_of(server):
    return openai.OpenAI(base_url=f"{server.url}/v1", api_key="unused", max_retries=0, timeout=PATIENCE)


def complete(server, messages, stream, user="ada", **fields):
    """The reply's message, finish reason, usage and details, validated against the client's own models."""
    listed = [{"role": "user", "content": messages}] if isinstance(messages, str) else messages
    fields |= {"model": "fieldwalk", "user": user, "messages": listed}
    create = client_of(server).chat.completions.with_raw_response.create
    if not stream:
        whole = ChatCompletion.model_validate(create(**fields).http_response.json())
        message = whole.choices[0].message
        return (
            message.content or "",
            message.tool_calls or [],
            whole.choices[0].finish_reason,
            whole.usage,
            whole.fieldwalk,
        )
    *events, done = (
        create(**fields, stream=True, stream_options={"include_usage": True})
        .http_response.read()
        .split(b"data: ")[1:]
    )
    *chunks, last, usage = (ChatCompletionChunk.model_validate_json(event) for event in events)
    assert (done, usage.choices) == (b"[DONE]\n\n", [])
    assert not any(chunk.choices[0].finish_reason for chunk in chunks)
    deltas = [chunk.choices[0].delta for chunk in chunks]
    calls = [call for delta in deltas for call in delta.tool_calls or ()]
    return (
        "".join(d.content or "" for d in deltas),
        calls,
        last.choices[0].finish_reason,
        usage.usage,
        last.fieldwalk,
    )


def test_models(plain):
    listed = client_of(plain).models.with_raw_response.list().http_response.json()["data"]
    assert [Model.model_validate(model).id for model in listed] == ["fieldwalk", "fieldwalk-readonly"]
    with pytest.raises(openai.NotFoundError):
        client_of(plain).models.retrieve("gpt")


@pytest.mark.parametrize("stream", [False, True])
def test_tell_ask_and_refuse_without_an_llm(plain, stream):
    user = f"{stream}@example.org"
    complete(plain, DOG, stream, user)
    content, _, finish, usage, details = complete(plain, ASKED, stream, user)
    assert DOG in content
    assert (finish, details["outcome"], details["citations"][0]["quote"]) == ("stop", "answered", DOG)
    assert usage.total_tokens > usage.completion_tokens > 0
    content, *_, details = complete(plain, "What is the capital of Peru?", stream, user)
    assert content
    assert (details["outcome"], details["citations"]) == ("refused", [])


def test_langchain_sees_answers_sources_and_refusals(plain):
    model = ChatOpenAI(
        model="fieldwalk", base_url=f"{plain.url}/v1", api_key="unused", model_kwargs={"user": "lc"}
    )
    model.invoke(DOG)
    for question, expected in ((ASKED, DOG), ("What is the capital of Peru?", "Peru")):
        whole = model.invoke(question).content
        assert expected in whole
        assert "".join(chunk.content for chunk in model.stream(question)) == whole


@pytest.mark.parametrize("stream", [False, True])
def test_the_callers_prompt_and_parameters_pass_through_and_sources_follow(voiced, stream):
    server, upstream = voiced
    upstream.play(Say(["Bis", "cuit."]))
    messages = [
        {"role": "developer", "content": "Be brief."},
        {"role": "user", "content": "Are you there?"},
        {"role": "assistant", "content": "On record: “Yes.”\n\nSources:\n1. “x”"},
        {"role": "user", "content": ASKED},
    ]
    content, _, _, usage, details = complete(
        server, messages, stream, temperature=0.3, extra_body={"top_k": 4}
    )
    assert content == f"Biscuit.\n\nSources:\n1. “{DOG}” (Ada, 9 March 2025)"
    assert (usage.total_tokens, details["realizer"]) == (USAGE["total_tokens"], "llm")
    [sent] = upstream.requests
    assert (sent["temperature"], sent["top_k"], "user" in sent) == (0.3, 4, False)
    assert sent["messages"][0]["content"].startswith("Be brief.\n\n")
    assert f"9 March 2025, Ada] {DOG}" in sent["messages"][0]["content"]
    assert sent["messages"][1:] == [messages[1], {"role": "assistant", "content": "Yes."}, messages[3]]


@pytest.mark.parametrize("stream", [False, True])
def test_a_tool_round_trip(voiced, stream):
    server, upstream = voiced
    upstream.play(Say([], tool_calls=[CALL]), Say(["Biscuit is due."]))
    user, messages = f"tools-{stream}", [{"role": "user", "content": f"{DOG} {ASKED}"}]
    content, calls, finish, *_ = complete(server, messages, stream, user, tools=TOOLS)
    assert (content, calls[0].function.name, finish) == ("", "vet", "tool_calls")
    messages += [
        {"role": "assistant", "tool_calls": [CALL]},
        {"role": "tool", "tool_call_id": "call_1", "content": "due"},
    ]
    assert complete(server, messages, stream, user, tools=TOOLS)[0].startswith("Biscuit is due.")
    assert (upstream.requests[1]["tools"], upstream.requests[1]["messages"][1:]) == (TOOLS, messages)
    stored = server.client.get(f"/v1/spaces/{user}/memories").json()["items"]
    assert [memory["role"] for memory in stored] == ["user", "assistant"]


def test_json_replies_and_jobs_get_nothing_added(voiced):
    server, upstream = voiced
    upstream.play(Say(['{"dog": 1}']), Say(["Dogs"]))
    assert complete(server, ASKED, False, response_format={"type": "json_object"})[0] == '{"dog": 1}'
    job = "Write a title for this conversation: User: What is my dog called?"
    assert complete(server, job, False)[0] == "Dogs"
    assert upstream.requests[1]["messages"] == [{"role": "user", "content": job}]


@pytest.mark.parametrize(
    ("step", "stream"), [(Fail(500), False), (Fail(500), True), (Say(["He is"], "drop"), True)]
)
def test_a_failure_falls_back_and_says_so(voiced, step, stream):
    server, upstream = voiced
    upstream.play(step)
    content, _, finish, _, details = complete(server, ASKED, stream)
    assert DOG in content
    assert "unavailable" in content
    assert (finish, details["realizer"]) == ("stop", "fallback")


def test_tokens_stream_as_they_come_and_leaving_cancels_the_upstream(voiced):
    server, upstream = voiced
    upstream.play(Say(["Bis"], "hang"))
    asked = [{"role": "user", "content": ASKED}]
    with client_of(server).chat.completions.create(
        model="fieldwalk", user="ada", messages=asked, stream=True
    ) as chunks:
        assert next(text for chunk in chunks if (text := chunk.choices[0].delta.content)) == "Bis"
        assert not upstream.caller_left.is_set()
    assert upstream.caller_left.wait(PATIENCE)


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/v1/spaces/ada/chat", {"text": ASKED}),
        (
            "/v1/chat/completions",
            {"model": "fieldwalk", "user": "ada", "messages": [{"role": "user", "content": ASKED}]},
        ),
    ],
)
def test_leaving_cancels_an_unstreamed_call_too(voiced, path, body):
    server, upstream = voiced
    upstream.play(Say(then="hang"))
    payload = json.dumps(body)
    head = f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n"
    head += f"Content-Length: {len(payload)}"
    with socket.create_connection(("127.0.0.1", server.client.base_url.port)) as connection:
        connection.sendall(f"{head}\r\n\r\n{payload}".encode())
        assert upstream.hanging.wait(PATIENCE)
    assert upstream.caller_left.wait(PATIENCE)


def test_the_upstreams_key_reaches_no_reply_log_or_file(voiced):
    server, upstream = voiced
    upstream.play(Fail(401, body=json.dumps({"error": {"message": f"bad key {KEY}"}})))
    reply = complete(server, ASKED, False)
    assert upstream.authorization == f"Bearer {KEY}"
    trace = server.client.get(f"/v1/spaces/ada/turns/{reply[-1]['turn_id']}").text
    assert "HTTP 401" in trace
    assert "HTTP 401" in server.log_text()
    assert KEY not in f"{reply} {trace} {server.log_text()}"
    assert not any(KEY.encode() in file.read_bytes() for file in server.data.rglob("*") if file.is_file())


def test_turns_replay_without_the_llm(voiced):
    server, upstream = voiced
    upstream.play()
    complete(server, [{"role": "system", "content": "Be brief."}, {"role": "user", "content": ASKED}], False)
    ran = run_cli("replay", "--data", server.data, "--json")
    report = json.loads(ran.out)
    assert report["turns"] > 0
    assert (ran.code, report["changed"], len(upstream.requests)) == (0, 0, 1)
