import pytest

from tests.support import app_client

SPACE = "/v1/spaces/ada@example.com"
TOLD = {
    "text": "My sister Ines lives in Porto.",
    "ref": "m1",
    "speaker": "Ada",
    "at": "2024-03-09T12:00:00+02:00",
}
ASKED = {"text": "Where does Ines live?", "speaker": "Ada"}


def texts(client, space=SPACE):
    return [item["text"] for item in client.get(f"{space}/memories").json()["items"]]


def test_an_answer_cites_the_memory_and_has_a_trace(client):
    [memory_id] = client.post(f"{SPACE}/memories", json={"items": [TOLD]}).json()["ids"]
    reply = client.post(f"{SPACE}/chat", json=ASKED).json()

    assert reply.keys() >= {"turn_id", "session", "surface", "answer", "trace_hash", "recall_calls"}
    assert (reply["outcome"], reply["gate"].keys()) == ("answered", {"fired", "reason", "score"})
    cited = {"memory_id": memory_id, "ref": "m1", "quote": TOLD["text"], "speaker": "Ada"}
    assert reply["citations"][0].items() >= (cited | {"at": "2024-03-09T10:00:00Z"}).items()
    trace = client.get(f"{SPACE}/turns/{reply['turn_id']}").json()
    assert trace.keys() >= {"fields", "gate", "steps", "timings_ms", "reserved_position"}
    assert [turn["text"] for turn in client.get(f"{SPACE}/turns").json()["items"]] == [ASKED["text"]]


def test_an_empty_space_refuses(client):
    reply = client.post(f"{SPACE}/chat", json=ASKED).json()
    assert (reply["outcome"], reply["citations"], reply["answer"]) == ("refused", [], None)


def test_only_what_is_told_and_may_be_remembered_is_listed(client):
    assert client.post(f"{SPACE}/chat", json={"text": "I keep bees."}).json()["outcome"] == "noted"
    client.post(f"{SPACE}/chat", json={"text": "I keep wasps.", "remember": False})
    client.post(f"{SPACE}/chat", json={"text": "What do I keep?"})
    assert texts(client) == ["I keep bees."]


def test_pages_cover_the_memories_in_order(client):
    said = [f"Note {number}." for number in range(7)]
    client.post(f"{SPACE}/memories", json={"items": [{"text": text} for text in said]})
    pages = [client.get(f"{SPACE}/memories", params={"limit": 3}).json()]
    while cursor := pages[-1]["next_cursor"]:
        pages.append(client.get(f"{SPACE}/memories", params={"limit": 3, "cursor": cursor}).json())

    assert [[item["text"] for item in page["items"]] for page in pages] == [said[:3], said[3:6], said[6:]]
    assert client.get(f"{SPACE}/memories?order=newest&limit=1").json()["items"][0]["text"] == said[-1]
    assert [item["text"] for item in client.get(f"{SPACE}/memories?search=note 4").json()["items"]] == [
        said[4]
    ]


def test_a_null_or_empty_option_is_the_default(client):
    nulls = dict.fromkeys(("speaker", "at", "remember", "also_read"))
    assert client.post(f"{SPACE}/chat", json={"text": "I keep bees.", "session": "", **nulls}).json()[
        "memory_id"
    ]
    recalled = client.post(f"{SPACE}/recall", json={"queries": ["bees"], "k": None, "walk": None}).json()
    assert len(recalled["results"][0]) == 1
    for listing in ("memories", "turns"):
        assert len(client.get(f"{SPACE}/{listing}?cursor=&session=").json()["items"]) == 1
    assert client.post(f"{SPACE}/chat", json={"text": "Hi", "remeber": None}).status_code == 400


def test_recall_answers_each_query_and_leaves_no_turn(client):
    client.post(
        f"{SPACE}/memories", json={"items": [TOLD, {"text": "The boiler was serviced.", "ref": "m2"}]}
    )
    results = client.post(f"{SPACE}/recall", json={"queries": ["Ines", "boiler"], "k": 1}).json()["results"]
    assert [[hit["ref"] for hit in hits] for hits in results] == [["m1"], ["m2"]]
    assert results[0][0].keys() >= {"memory_id", "text", "score"}
    assert client.get("/v1/spaces").json()["items"] == [
        {"name": "ada@example.com", "memories": 2, "turns": 0}
    ]


def test_also_read_answers_from_another_space(client):
    client.post("/v1/spaces/family/memories", json={"items": [TOLD]})
    reply = client.post(f"{SPACE}/chat", json=ASKED | {"also_read": ["family"]}).json()
    assert reply["citations"][0]["space"] == "family"


def test_each_delete_erases_just_its_own(client):
    items = [{"text": "One."}, {"text": "Two.", "session": "2024/03"}, {"text": "Three."}]
    first = client.post(f"{SPACE}/memories", json={"items": items}).json()["ids"][0]
    client.post("/v1/spaces/team%2Fbo/memories", json={"items": items[:1]})
    assert client.get(f"{SPACE}/memories/{first}").json()["text"] == "One."

    for path, left in [
        (f"/memories/{first}", ["Two.", "Three."]),
        ("/sessions/2024%2F03", ["Three."]),
        ("", []),
    ]:
        assert client.delete(SPACE + path).status_code == 204
        assert texts(client) == left
    assert texts(client, "/v1/spaces/team%2Fbo") == ["One."]
    assert [space["name"] for space in client.get("/v1/spaces").json()["items"]] == ["team/bo"]


def test_a_trailing_slash_does_not_erase_the_space(client):
    client.post(f"{SPACE}/memories", json={"items": [TOLD]})
    assert client.delete(f"{SPACE}/").status_code == 404
    assert texts(client) == [TOLD["text"]]


@pytest.mark.parametrize(("route", "wrap"), [("chat", dict), ("memories", lambda **item: {"items": [item]})])
def test_an_idempotency_key_holds_across_a_restart(tmp_path, route, wrap):
    def write(client, text):
        return client.post(f"{SPACE}/{route}", json=wrap(text=text), headers={"Idempotency-Key": "k1"})

    with app_client(tmp_path) as client:
        first = write(client, "I keep bees.").json()
    with app_client(tmp_path) as client:
        assert write(client, "I keep bees.").json() == first
        assert write(client, "I keep wasps.").status_code == 409
        assert texts(client) == ["I keep bees."]


@pytest.mark.parametrize("path", ["/memories/{id}", "/facts/door", "/sessions/s", ""])
def test_a_repeated_delete_succeeds_and_spares_what_came_since(client, path):
    def write():
        client.put(f"{SPACE}/facts/door", json={"value": "4471"})
        return client.post(f"{SPACE}/memories", json={"items": [TOLD | {"session": "s"}]}).json()["ids"][0]

    def held():
        return client.get("/v1/spaces").json()["items"]

    url, key = SPACE + path.format(id=write()), {"Idempotency-Key": "k1"}
    assert client.delete(url, headers=key).status_code == 204
    write()
    before = held()
    assert client.delete(url, headers=key).status_code == 204
    assert held() == before
    assert client.delete(f"{SPACE}/sessions/other", headers=key).status_code == 409


def test_readiness_follows_the_log_and_liveness_does_not(tmp_path):
    with app_client(tmp_path) as client:
        assert [client.get(path).status_code for path in ("/healthz", "/readyz")] == [200, 200]
        client.services.journal.log.close()
        assert [client.get(path).status_code for path in ("/healthz", "/readyz")] == [200, 503]
