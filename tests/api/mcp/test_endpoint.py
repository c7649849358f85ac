"""The official SDK's client against a real server."""

import asyncio

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from tests.support import bearer, serve
from vault.log import open_log

DOG = "My dog is called Biscuit."


@pytest.fixture(scope="module")
def server():
    with serve(profile="recommended", max_k=500) as server:
        yield server


@pytest.fixture(scope="module")
def keys(server):
    with open_log(server.data, exclusive=False) as log:
        return {"all": bearer(log, "write"), "reader": bearer(log, "read", "ada")}


def session(server, headers, steps, mode="auto"):
    async def run():
        async with (
            httpx2.AsyncClient(headers=headers, timeout=60) as http,
            Client(streamable_http_client(f"{server.url}/mcp", http_client=http), mode=mode) as client,
        ):
            return await steps(client)

    return asyncio.run(run())


def call(server, headers, tool, **arguments):
    return session(server, headers, lambda client: client.call_tool(tool, arguments))


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_remember_ask_recall_forget(server, keys, mode):
    async def steps(client):
        async def use(tool, **arguments):
            return (await client.call_tool(tool, {"space": mode, **arguments})).structured_content

        assert [tool.name for tool in (await client.list_tools()).tools] == [
            "remember",
            "ask",
            "context",
            "recall",
            "update",
            "forget",
        ]
        stored = await use("remember", text=DOG, speaker="Ada", at="2025-03-09T10:00:00Z")
        for question in ("What is Ada's dog called?", "Ada's dog"):
            reply = await use("ask", question=question)
            assert "Biscuit" in reply["surface"]
            assert reply["citations"][0]["memory_id"] == stored["memory_id"]
        assert [hit["text"] for hit in (await use("recall", query="dog", k=200))["memories"]] == [DOG]
        await use("forget", **stored)
        assert (await use("ask", question="What is Ada's dog called?"))["outcome"] == "refused"

    session(server, keys["all"], steps, mode)


def test_filters_and_updates(server, keys):
    async def steps(client):
        async def use(tool, **arguments):
            return (await client.call_tool(tool, {"space": "filtered", **arguments})).structured_content

        stored = await use("remember", text="My dog is called Rex.", metadata={"topic": "pets"})
        assert (await use("update", text=DOG, **stored))["id"] == stored["memory_id"]
        question = "What is my dog called?"
        for topic in ("pets", "work"):
            only = {"metadata": {"topic": topic}}
            replies = [
                await use("ask", question=question, filter=only),
                await use("context", text=question, filter=only),
                await use("recall", query=question, filter=only),
            ]
            assert ["Biscuit" in str(reply) for reply in replies] == [topic == "pets"] * 3
            assert "Rex" not in str(replies)

    session(server, keys["all"], steps)


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("forget", {"memory_id": "nothing"}, "no memory"),
        ("remember", {"text": " "}, "empty"),
        ("remember", {"text": DOG, "at": "last week"}, "ISO 8601"),
        ("recall", {"query": "dog", "k": 501}, "max_k"),
        ("recall", {"query": "dog", "filter": {"topic": "pets"}}, "filter.topic"),
    ],
)
def test_a_mistake_is_explained_to_the_model(server, keys, tool, arguments, cause):
    result = call(server, keys["all"], tool, **arguments)
    assert result.is_error
    assert cause in result.content[0].text


def test_every_tool_is_held_to_the_key(server, keys):
    assert server.client.post("/mcp", json={}).status_code == 401
    stored = call(server, keys["all"], "remember", text=DOG, space="ada").structured_content
    assert "Biscuit" in call(server, keys["reader"], "recall", query="dog", space="ada").content[0].text
    for tool, arguments, cause in [
        ("remember", {"text": DOG, "space": "ada"}, "only read"),
        ("update", {**stored, "text": "Other.", "space": "ada"}, "only read"),
        ("forget", {**stored, "space": "ada"}, "only read"),
        ("ask", {"question": "Dog?", "space": "bo"}, "no access"),
        ("recall", {"query": "dog"}, "no access"),
    ]:
        result = call(server, keys["reader"], tool, **arguments)
        assert result.is_error
        assert cause in result.content[0].text


def test_a_documents_title_date_and_link_reach_every_way_in(server, keys):
    page = "---\ntitle: Staff handbook\ndate: 2025-03-04\n---\n## Parking\nThe gate code is 4411."
    asked, url = "What is the gate code?", "https://example.org/office/#parking"

    def post(path, **request):
        return server.client.post(f"/v1/{path}", headers=keys["all"], **request).raise_for_status().json()

    form = {"base_url": "https://example.org/{page}/"}
    post("spaces/staff/imports", files={"file": ("office.md", page)}, data=form)
    question = {"model": "fieldwalk", "user": "staff", "messages": [{"role": "user", "content": asked}]}
    completion = post("chat/completions", json=question)
    tools = [("ask", "question", "citations"), ("context", "text", "items")]
    for [source] in (
        post("spaces/staff/chat", json={"text": asked})["citations"],
        post("spaces/staff/context", json={"text": asked})["items"],
        completion["fieldwalk"]["citations"],
        *(
            call(server, keys["all"], tool, space="staff", **{argument: asked}).structured_content[key]
            for tool, argument, key in tools
        ),
    ):
        assert (source["title"], source["section"], source["url"]) == ("Staff handbook", "Parking", url)
        assert source["at"].startswith("2025-03-04")
    assert url in completion["choices"][0]["message"]["content"]
