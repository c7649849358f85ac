"""An erased message, and the LLM replies that read it in resent history."""

import pytest

from tests.support import app_client, run_cli
from tests.support.upstream import Say, scripted_upstream

SECRET = "My therapist is Zyxqor."


@pytest.fixture
def chat(store, chat_on):
    with scripted_upstream() as llm:
        llm.play(*[Say(["Greet Zyxqor."])] * 9)
        with app_client(store.folder, database_url=store.url, llm_url=llm.url, on_unknown="pass") as http:
            yield chat_on(http)


def erase(chat):
    (told,) = (memory["id"] for memory in chat.memories() if memory["text"] == SECRET)
    chat.http.delete(f"/v1/spaces/{chat.space}/memories/{told}").raise_for_status()


def test_replies_go_with_a_message_that_came_as_history_in_any_chat(chat, store):
    chat.send(SECRET, "Thanks!")
    chat.send(SECRET, "Cheers!", headers={"X-Fieldwalk-Session": "a branch"})
    assert [memory["role"] for memory in chat.memories()].count("assistant") == 2
    erase(chat)
    assert not store.holds("zyxqor")


def test_a_chat_that_goes_on_resending_an_erased_message_keeps_no_reply(chat, store):
    chat.send(SECRET)
    erase(chat)
    assert chat.send(SECRET, "Thanks!")["content"].startswith("Greet Zyxqor.")
    assert not store.holds("zyxqor")
    chat.send("Hello!", SECRET)
    assert [memory["text"] for memory in chat.memories()][-2:] == [SECRET, "Greet Zyxqor."]


@pytest.mark.parametrize("whole_space", [False, True])
def test_an_erased_message_stays_erased_in_an_imported_export(chat, store, whole_space):
    chat.send(SECRET)
    if whole_space:
        chat.http.delete(f"/v1/spaces/{chat.space}")
    else:
        erase(chat)
    exported = run_cli("export", *store.options).out
    chat.space = "moved"
    chat.http.post("/v1/spaces/moved/imports", files={"file": ("all.jsonl", exported)}).raise_for_status()
    chat.send(SECRET, "Thanks!")
    assert not store.holds("zyxqor")
