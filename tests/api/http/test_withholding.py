"""What one key can learn from the turns that another took."""

import pytest

from runtime.store.withholding import WITHHELD
from tests.support import app_client, bearer, run_cli
from tests.support.upstream import Say, scripted_upstream

ALICE = "/v1/spaces/alice"
SECRET = "My gym trainer is Zyxqor."


@pytest.fixture(autouse=True)
def see_new_keys_at_once(monkeypatch):
    for module in ("api.cli.keys", "api.http.keys"):
        monkeypatch.setattr(f"{module}.FRESH_SECONDS", 0)


def filled(client):
    """A key for both spaces, and one for Alice's alone."""
    for space, text in (("alice", "The gym opens at six."), ("bob", SECRET)):
        client.post(f"/v1/spaces/{space}/memories", json={"items": [{"text": text}]})
    log = client.services.journal.log
    return bearer(log, "write", "alice", "bob"), bearer(log, "write", "alice")


@pytest.fixture
def client(store):
    with app_client(store.folder, database_url=store.url, unified_ingest=True) as client:
        yield client


def ask(client, headers, text, **body):
    return client.post(f"{ALICE}/chat", json={"text": text, **body}, headers=headers).json()


def listed(client, headers):
    return client.get(f"{ALICE}/turns", headers=headers).json()["items"][::-1]


def everything(client, headers):
    turns = listed(client, headers)
    traces = [client.get(f"{ALICE}/turns/{turn['turn_id']}", headers=headers).text for turn in turns]
    lists = [client.get(f"{ALICE}/{route}", headers=headers).text for route in ("memories", "sessions")]
    return f"{turns} {traces} {lists}".lower()


def test_a_turn_shows_a_key_only_what_came_from_its_spaces(client):
    both, alice = filled(client)
    recalled = ask(client, both, "When does the gym open?", also_read=["bob"])
    quoted = ask(client, both, "Who is my gym trainer?", also_read=["bob"])
    ask(client, both, "When did Zyxqro buy shoes?", also_read=["bob"])
    path = f"{ALICE}/turns/{recalled['turn_id']}"
    assert "Zyxqor" in client.get(path, headers=both).text and "Zyxqor" in quoted["surface"]
    seen = everything(client, alice)
    assert "zyxqor" not in seen and quoted["trace_hash"] not in seen
    assert [turn["surface"] for turn in listed(client, alice)[:2]] == [recalled["surface"], WITHHELD]
    trace = client.get(path, headers=alice).json()
    assert trace["withheld"] and [hit["space"] for hit in trace["steps"][0]["hits"]] == ["alice"]
    assert not any(turn["withheld"] for turn in listed(client, both))


def test_the_reading_of_a_question_is_shown_only_with_its_spans(client):
    both, alice = filled(client)
    for space, key, value in (("alice", "door_code", "7741-K"), ("bob", "wifi_password", "Otter-5521")):
        client.put(f"/v1/spaces/{space}/facts/{key}", json={"value": value}, headers=both)
    asked = ask(client, both, "What is the door code and what is the wifi password?", also_read=["bob"])

    def answers(key):
        trace = client.get(f"{ALICE}/turns/{asked['turn_id']}", headers=key).json()
        return [each["answer"] for each in trace["reading"]]

    assert (answers(both), answers(alice)) == (["7741-K", "Otter-5521"], ["7741-K"])
    assert "otter" not in everything(client, alice)


def test_a_session_carries_no_words_to_a_key_that_may_not_read_them(client):
    both, alice = filled(client)
    ask(client, both, "Who is my gym trainer?", also_read=["bob"], session="s")
    again = {"Idempotency-Key": "k"}
    assert "Zyxqor" in ask(client, both | again, "When did he buy shoes?", session="s")["surface"]
    assert ask(client, alice | again, "When did he buy shoes?", session="s")["surface"] == WITHHELD
    assert "Zyxqor" not in ask(client, alice, "When did he buy boots?", session="s")["surface"]
    assert "zyxqor" not in everything(client, alice)
    admin = bearer(client.services.journal.log, "admin")
    assert client.post("/v1/admin/replay", json={}, headers=admin).json()["differences"] == []


def test_an_llm_reply_that_drew_on_another_space_is_withheld_and_makes_no_memory(store):
    with (
        scripted_upstream() as llm,
        app_client(store.folder, database_url=store.url, llm_url=llm.url) as client,
    ):
        llm.play(*[Say(["That is Zyxqor."])] * 2)
        both, alice = filled(client)
        ask(client, both, "Who is my gym trainer?", also_read=["bob"], session="s")
        again = {"Idempotency-Key": "k"}
        assert "Zyxqor" in ask(client, both | again, "When does the gym open?", session="s")["surface"]
        assert ask(client, alice | again, "When does the gym open?", session="s")["surface"] == WITHHELD
        assert "zyxqor" in everything(client, both) and "zyxqor" not in everything(client, alice)


def test_a_new_read_key_sees_only_its_own_turns_unless_given_more(client, store):
    def create(*options):
        made = run_cli("keys", "create", "wiki", "--read", "--space", "alice", *options, *store.options)
        return {"Authorization": f"Bearer {made.out.strip()}"}

    filled(client)
    first, second, auditor = create(), create(), create("--all-turns")
    of_format_1 = bearer(client.services.journal.log, "read", "alice")
    again = {"Idempotency-Key": "k"}
    private = ask(client, first | again, "How do I report Quillon?", session="s")
    assert "Quillon" in ask(client, first, "And why?", session="s")["surface"]
    ask(client, second | again, "And why?", session="s")
    assert "quillon" not in everything(client, second)
    assert client.get(f"{ALICE}/turns/{private['turn_id']}", headers=second).status_code == 404
    assert [len(listed(client, key)) for key in (first, second, auditor, of_format_1)] == [2, 1, 3, 3]


def test_a_turn_through_mcp_belongs_to_its_key(client):
    _, secret = client.services.journal.log.keys.create(
        "agent", {"access": "read", "spaces": ["alice"], "all_turns": False}
    )
    headers = {"Authorization": f"Bearer {secret}", "Accept": "application/json, text/event-stream"}
    call = {"name": "ask", "arguments": {"question": "Who is on call?", "space": "alice"}}
    client.post(
        "/mcp", json={"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}, headers=headers
    )
    assert [turn["text"] for turn in listed(client, headers)] == ["Who is on call?"]


def test_a_dry_run_counts_other_spaces_but_shows_none_of_their_turns(client):
    both, _ = filled(client)
    cited = ask(client, both, "Who is my gym trainer?", also_read=["bob"])["citations"][0]["memory_id"]
    bob = bearer(client.services.journal.log, "write", "bob")
    wide, narrow = (
        client.get("/v1/spaces/bob/erasure", params={"memory_id": cited}, headers=key).json()
        for key in (both, bob)
    )
    assert [item["text"] for item in wide["items"]] == ["Who is my gym trainer?"]
    assert narrow == wide | {"items": []} and narrow["replies"] == 1
