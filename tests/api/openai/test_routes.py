import pytest

from runtime.config.sources import resolve_config
from tests.support import app_client, bearer

DOG, ASKED = "My dog is called Biscuit.", "What is my dog called?"


def test_the_space_is_user_then_safety_identifier_then_the_header_then_the_default(chat_on):
    with app_client(openai_space_header="X-Who", openai_default_space="lobby") as http:
        chat, header = chat_on(http), {"X-Who": "c"}
        assert chat.send(ASKED, user="a", safety_identifier="b", headers=header)["space"] == "a"
        assert chat.send(ASKED, user=None, safety_identifier="b", headers=header)["space"] == "b"
        assert chat.send(ASKED, user="", headers=header)["space"] == "c"
        assert chat.send(ASKED, user=None)["space"] == "lobby"
        assert chat.post(ASKED, user=None, headers={"X-Who": "{{USER_ID}}"}).status_code == 400


def test_spaces_are_apart_unless_also_read(chat):
    chat.send(DOG, user="handbook")
    assert chat.send(ASKED)["outcome"] == "refused"
    assert "Biscuit" in chat.send(ASKED, headers={"X-Fieldwalk-Also-Read": "other, handbook"})["content"]


def test_parts_null_content_and_every_role_are_read(chat):
    picture = {"type": "image_url", "image_url": {"url": "data:,"}}
    chat.send(
        {"role": "developer", "content": [{"type": "text", "text": "The vault code is 99."}]},
        {"role": "user", "content": [picture]},
        {"role": "assistant", "content": None, "tool_calls": [{"id": "1"}]},
        {"role": "tool", "tool_call_id": "1", "content": "It is raining."},
        {"role": "user", "name": "Ada", "content": [picture, {"type": "text", "text": DOG}]},
    )
    assert [(memory["speaker"], memory["text"]) for memory in chat.memories()] == [("Ada", DOG)]


@pytest.mark.parametrize(
    ("messages", "fields", "status", "param"),
    [
        ([DOG], {"model": "fieldwalk-readonyl"}, 404, "model"),
        ([DOG], {"n": 2}, 400, "n"),
        ([DOG], {"user": "x" * 129}, 400, "user"),
        ([], {}, 400, "messages"),
        ([{"role": "system", "content": DOG}], {}, 400, "messages"),
        ([DOG, " "], {}, 400, "messages[2].content"),
        ([DOG, "x" * 500_001], {"stream": True}, 400, "messages[2].content"),
    ],
)
def test_a_bad_request_names_its_fault_and_stores_nothing(chat, messages, fields, status, param):
    response = chat.post(*messages, **fields)
    assert (response.status_code, response.json()["error"]["param"]) == (status, param)
    assert chat.memories() == []


def test_a_key_is_held_to_its_spaces_and_its_access(chat_on):
    with app_client() as http:
        chat, log = chat_on(http), http.services.journal.log
        writer, reader = bearer(log, "write", "ada"), bearer(log, "read", "ada")
        assert chat.post(DOG, user="ada").status_code == 401
        assert chat.post(DOG, user="ada", headers=writer).status_code == 200
        assert chat.post(DOG, user="bo", headers=writer).status_code == 403
        assert chat.post(DOG, user=None, headers=writer | {"X-Fieldwalk-Space": "bo"}).status_code == 403
        assert (
            chat.post(ASKED, user="ada", headers=writer | {"X-Fieldwalk-Also-Read": "bo"}).status_code == 403
        )
        assert chat.post(ASKED, user="ada", headers=reader).status_code == 403
        assert (
            "Biscuit" in chat.send(ASKED, user="ada", headers=reader, model="fieldwalk-readonly")["content"]
        )


@pytest.mark.parametrize("headers", [{}, {"X-Who": " "}])
def test_a_named_header_that_is_missing_pools_nobody(chat_on, headers):
    with app_client(openai_space_header="X-Who") as http:
        response = chat_on(http).post(DOG, user=None, headers=headers)
        assert (response.status_code, response.json()["error"]["param"]) == (400, "X-Who")
        assert "X-Who" in response.json()["error"]["message"]
        assert http.services.journal.spaces() == []


@pytest.mark.parametrize(
    ("assignments", "status"),
    [
        ([], 200),
        (["openai_space_header=X-Fieldwalk-Space"], 400),
        (["openai_space_header=X-Who", "openai_default_space=default"], 200),
    ],
)
def test_a_setting_counts_as_set_even_at_its_default_value(chat, monkeypatch, assignments, status):
    resolved = resolve_config(assignments=assignments)
    monkeypatch.setattr(chat.http.services, "resolved", resolved)
    monkeypatch.setattr(chat.http.services, "config", resolved.config)
    assert chat.post(ASKED, user=None).status_code == status
