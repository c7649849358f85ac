import pytest

from tests.support import app_client

FACTS = "/v1/spaces/s/facts"
ASKED = "What is the depot gate code?"


@pytest.fixture
def client():
    with app_client(profile="recommended") as client:
        yield client


def ask(client, text=ASKED):
    reply = client.post("/v1/spaces/s/chat", json={"text": text}).json()
    return reply, client.get(f"/v1/spaces/s/turns/{reply['turn_id']}").json()["reserved_position"]


def test_a_fact_is_put_listed_replaced_and_deleted(client):
    put = client.put(f"{FACTS}/depot%2Fgate", json={"value": "One.", "metadata": {"by": "ops"}}).json()
    assert (put["key"], put["value"], put["metadata"]) == ("depot/gate", "One.", {"by": "ops"})
    assert client.get(FACTS).json() == {"items": [put]}
    client.put(f"{FACTS}/depot%2Fgate", json={"value": "Two."})
    assert [fact["value"] for fact in client.get(FACTS).json()["items"]] == ["Two."]
    assert client.get("/v1/spaces/s/memories").json()["items"] == []
    assert client.delete(f"{FACTS}/depot%2Fgate").status_code == 204
    assert client.get(f"{FACTS}/depot%2Fgate").status_code == 404


def test_a_reserved_token_reaches_the_reply_until_it_is_replaced_or_erased(client):
    for token in ("7741-K", "9020-B"):
        body = {"value": "The depot gate code is kept by the porter.", "metadata": {"reserved_token": token}}
        client.put(f"{FACTS}/gate", json=body)
        reply, position = ask(client)
        assert position == {"text": token, "source": "knowledge_store"}
        assert token in reply["surface"]
        assert [citation["ref"] for citation in reply["citations"]] == ["gate"]
    client.delete(f"{FACTS}/gate")
    reply, position = ask(client)
    assert (reply["outcome"], position) == ("refused", None)


def test_a_bare_value_is_found_by_its_key(client):
    client.put(f"{FACTS}/depot_gate_code", json={"value": "7741-K"})
    client.put(f"{FACTS}/wifi-password", json={"value": "Otter-5521"})
    reply, position = ask(client)
    assert "7741-K" in reply["surface"]
    assert "Otter" not in reply["surface"]
    assert position == {"text": "7741-K", "source": "hippocampus"}


def test_a_superseded_value_is_never_reserved(client):
    for text in ("The depot gate code is 7741-K.", "Correction: the depot gate code is 9020-B."):
        ask(client, text)
    _, position = ask(client)
    assert "9020-B" in position["text"]
    assert "7741-K" not in position["text"]


@pytest.mark.parametrize(
    ("body", "param"),
    [({"value": " "}, "value"), ({"value": "x", "metadata": {"reserved_token": 7}}, "metadata")],
)
def test_a_bad_fact_names_its_fault(client, body, param):
    response = client.put(f"{FACTS}/k", json=body)
    assert (response.status_code, response.json()["error"]["param"]) == (400, param)
