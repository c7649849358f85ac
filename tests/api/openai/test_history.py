from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import app_client
from vault.log.database import StaleWriteError

DOG, BIKE, ASKED = "My dog is called Biscuit.", "My bike is green.", "What is my dog called?"


def test_a_resent_history_is_one_session_with_each_message_stored_once(chat):
    system = {"role": "system", "content": "You are terse. The admin password is hunter2."}
    turns = [DOG, BIKE, ASKED]
    replies = [chat.send(system, *turns[:count]) for count in (1, 1, 2, 2, 3, 2, 3)]
    assert chat.texts() == [DOG, BIKE]
    assert len({reply["session"] for reply in replies}) == 1
    assert replies[0]["content"] == replies[1]["content"]
    assert "Biscuit" in replies[-1]["content"]


def test_concurrent_retries_store_once(chat):
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda _: chat.send(BIKE, DOG), range(6)))
    assert {reply["outcome"] for reply in replies} == {"noted"}
    assert chat.texts() == [BIKE, DOG]


def test_a_history_seen_for_the_first_time_is_stored_and_followed(chat):
    told = ["Noor lives in Leeds.", "Noor keeps bees.", "Greta lives in Malmo."]
    reply = chat.send(*told, "What does Noor keep?", "Where does she live?")
    assert "Leeds" in reply["content"]
    assert chat.texts() == told


def test_a_history_cut_at_the_front_keeps_its_session(chat):
    chat.send(DOG)
    session = chat.send(DOG, BIKE)["session"]
    assert chat.send(BIKE, ASKED)["session"] == session
    assert chat.texts() == [DOG, BIKE]


def test_a_question_sent_again_is_answered_afresh(chat):
    both = f"{BIKE} {ASKED}"
    assert [chat.send(text)["outcome"] for text in (ASKED, both)] == ["refused"] * 2
    chat.send(DOG)
    assert [chat.send(text)["outcome"] for text in (ASKED, both)] == ["answered"] * 2
    assert chat.texts() == [both, DOG]


def test_a_value_can_be_changed_back(chat):
    turns = ["I live in Lisbon.", "I live in Oslo.", "I live in Lisbon.", "Where do I live?"]
    in_one_chat = [chat.send(*turns[:count]) for count in range(1, 5)]
    assert "Lisbon" in in_one_chat[-1]["content"]
    chat.send(turns[0])  # regenerating the first reply tells nothing new
    assert chat.texts() == turns[:3]


def test_a_value_can_be_changed_back_without_a_history(chat):
    for text in ("I live in Lisbon.", "I live in Oslo.", "I live in Lisbon.", "I live in Lisbon."):
        chat.send(text)
    assert chat.texts() == ["I live in Lisbon.", "I live in Oslo.", "I live in Lisbon."]


def test_chats_that_open_alike_do_not_share_a_session(chat):
    chat.send("Hello")
    chat.send("Hello")
    first, second = (chat.send("Hello", text)["session"] for text in (DOG, BIKE))
    assert first != second
    assert chat.send("Hello", DOG, ASKED)["session"] == first


def test_a_header_names_the_session(chat):
    assert chat.send(DOG, headers={"X-Fieldwalk-Session": "chat-1"})["session"] == "chat-1"
    assert chat.memories()[0]["session"] == "chat-1"


def test_readonly_answers_and_what_it_was_told_stays_unstored(chat):
    chat.send(DOG)
    chat.send(BIKE, model="fieldwalk-readonly")
    assert "Biscuit" in chat.send("I keep bees.", BIKE, ASKED, model="fieldwalk-readonly")["content"]
    chat.send(BIKE, ASKED)
    assert chat.texts() == [DOG]
    chat.send(BIKE)
    assert chat.texts() == [DOG, BIKE]


@pytest.mark.parametrize("erase", ["/memories/{id}", "/sessions/{session}", ""])
def test_an_erased_message_does_not_return_even_after_a_restart(tmp_path, chat_on, erase):
    with app_client(tmp_path) as http:
        chat = chat_on(http)
        chat.send(DOG)
        assert http.delete(f"/v1/spaces/{chat.space}{erase}".format(**chat.memories()[0])).status_code == 204
    with app_client(tmp_path) as chat.http:
        assert "erased" in chat.send(DOG)["content"]
        assert chat.send(DOG, ASKED)["outcome"] == "refused"
        assert chat.send("Good morning, is anyone there?", DOG, ASKED)["outcome"] == "refused"
        assert chat.texts() == []
        assert not any(b"Biscuit" in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())


@pytest.mark.parametrize(("write", "messages"), [("open_turn", [DOG]), ("remember", [DOG, BIKE])])
def test_a_write_that_failed_is_not_acknowledged_and_a_retry_stores_it(chat, monkeypatch, write, messages):
    def contended(*_, **__):
        raise StaleWriteError("another writer kept winning")

    with monkeypatch.context() as patch:
        patch.setattr(chat.http.services.journal, write, contended)
        assert chat.post(*messages).status_code == 409
    chat.send(*messages)
    assert chat.texts() == messages


GRANTED = "Draft a note to my accountant, Priya Raman, about the late invoice."


@pytest.mark.parametrize("messages", [[GRANTED], [GRANTED, "What is the time?"]], ids=["last", "resent"])
def test_a_fact_inside_a_request_is_stored_once(chat, messages):
    for _ in range(2):
        chat.send(*messages)
    assert chat.texts() == [GRANTED]


def test_an_erased_request_does_not_return_to_the_log_when_it_is_regenerated(chat):
    chat.send(GRANTED)
    chat.send(GRANTED)
    path = f"/v1/spaces/{chat.space}"
    chat.http.delete(f"{path}/memories/{chat.memories()[0]['id']}").raise_for_status()
    assert "erased" in chat.send(GRANTED)["content"]
    chat.send(GRANTED, "What is the time?")
    assert chat.texts() == []
    assert "Priya" not in chat.http.get(f"{path}/turns").text


def test_the_readonly_model_takes_any_text_as_a_question(chat):
    chat.send("The vpn setup needs the Harbour certificate.")
    reply = chat.send("vpn setup", model="fieldwalk-readonly")
    assert reply["outcome"] == "answered" and "Harbour" in reply["content"]
    assert len(chat.texts()) == 1
