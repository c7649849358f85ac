import re

import pytest
from fastapi.routing import iter_route_contexts
from fastapi.testclient import TestClient

from api.http import keys
from tests.support import app_client, bearer

PUBLIC = {"/", "/console/{name}", "/docs", "/openapi.json", "/healthz", "/readyz"}
READS_BY_POST = {"/v1/spaces/{space}/recall", "/v1/spaces/{space}/context"}
WRITERS_ONLY = {"/v1/spaces/{space}/erasure"}
NAMES_NO_SPACE = {"/metrics", "/v1/models", "/v1/models/{model}", "/v1/spaces", "/v1/whoami"}
NAMES_IT_IN_THE_BODY = {"/v1/chat/completions", "/mcp", "/mcp/"}


@pytest.fixture(autouse=True)
def see_new_keys_at_once(monkeypatch):
    monkeypatch.setattr(keys, "FRESH_SECONDS", 0)


@pytest.fixture
def key(client):
    return lambda *scope: bearer(client.services.journal.log, *scope)


def route_table(client):
    routes = iter_route_contexts(client.app.routes)
    return sorted({(method, route.path) for route in routes for method in route.methods or ["POST"]})


def status(client, method, template, headers):
    path = re.sub(r"{.*?}", "x", template.replace("{space}", "ada"))
    return client.request(method, path, json={"text": "I keep bees."}, headers=headers).status_code


def test_every_route_but_the_public_ones_needs_a_key(client, key):
    key("admin")
    for headers in ({}, {"Authorization": "Bearer fw_wrong"}):
        open_paths = {
            path for method, path in route_table(client) if status(client, method, path, headers) != 401
        }
        assert open_paths == PUBLIC


def test_every_route_holds_a_key_to_its_spaces_and_its_rights(client, key):
    stranger, reader, writer = key("write", "adam", "b*"), key("read", "ada"), key("write", "ad*")
    unscoped = set()
    for method, path in route_table(client):
        refused = [status(client, method, path, headers) == 403 for headers in (stranger, reader, writer)]
        if path.startswith("/v1/admin/"):
            assert refused == [True, True, True], path
        elif "{space}" in path:
            writes = path in WRITERS_ONLY or (method != "GET" and path not in READS_BY_POST)
            assert refused == [True, writes, False], (method, path)
        else:
            unscoped.add(path)
    assert unscoped == PUBLIC | NAMES_NO_SPACE | NAMES_IT_IN_THE_BODY


def test_a_read_key_may_ask_but_not_tell(client, key):
    headers = key("read", "ada")

    def say(text):
        return client.post("/v1/spaces/ada/chat", json={"text": text}, headers=headers)

    assert say("Who is on call?").json()["outcome"] == "refused"
    assert say("Bo is on call. Who is on call?").json()["error"]["code"] == "read_only_key"
    assert client.get("/v1/spaces/ada/memories", headers=headers).json()["items"] == []


def test_also_read_needs_access_to_each_space(client, key):
    headers = key("read", "ada", "handbook")

    def ask(*also_read):
        body = {"text": "Who is on call?", "remember": False, "also_read": also_read}
        return client.post("/v1/spaces/ada/chat", json=body, headers=headers)

    assert ask("handbook").status_code == 200
    assert ask("handbook", "bo").json()["error"]["param"] == "also_read"


@pytest.mark.parametrize("field", ["user", "safety_identifier"])
def test_the_openai_user_field_does_not_authenticate(client, key, field):
    def say(headers, user, model="fieldwalk"):
        body = {"model": model, field: user, "messages": [{"role": "user", "content": "I keep bees."}]}
        return client.post("/v1/chat/completions", json=body, headers=headers).status_code

    writer, reader = key("write", "ada"), key("read", "ada")
    assert (say(writer, "ada"), say(writer, "bo")) == (200, 403)
    assert (say(reader, "ada", "fieldwalk-readonly"), say(reader, "ada")) == (200, 403)


def test_a_key_sees_only_its_own_spaces(client, key):
    for space in ("user-1", "other"):
        client.post(f"/v1/spaces/{space}/memories", json={"items": [{"text": "Hello."}]})
    headers = key("read", "user-*")
    assert [space["name"] for space in client.get("/v1/spaces", headers=headers).json()["items"]] == [
        "user-1"
    ]
    rights = {"keys_required": True, "admin": False, "write": False, "spaces": ["user-*"], "all_turns": True}
    assert client.get("/v1/whoami", headers=headers).json() == rights


def test_each_key_has_its_own_rate_limit():
    with app_client(requests_per_minute=2) as client:
        first, second = (bearer(client.services.journal.log, "read") for _ in range(2))
        replies = [client.get("/v1/whoami", headers=headers) for headers in (first, first, first, second)]
    assert [reply.status_code for reply in replies] == [200, 200, 429, 200]
    assert 1 <= int(replies[2].headers["Retry-After"]) <= 30


EXPOSED, NAMED = {"allow_unauthenticated": True}, {"allowed_hosts": ["memory.test"]}


@pytest.mark.parametrize(
    ("settings", "peer", "headers", "code"),
    [
        ({}, "127.0.0.1", {"Host": "localhost:8000", "Origin": "http://localhost:8000"}, None),
        ({}, "::1", {"Host": "[::1]:8000"}, None),
        ({}, "192.0.2.7", {}, "loopback_only"),
        ({}, "127.0.0.1", {"Host": "localhost.other.test"}, "host_not_allowed"),
        ({}, "127.0.0.1", {"Host": "[broken"}, "host_not_allowed"),
        ({}, "127.0.0.1", {"Origin": "https://other.test"}, "origin_not_allowed"),
        ({}, "127.0.0.1", {"Origin": "null"}, "origin_not_allowed"),
        (NAMED, "127.0.0.1", {"Host": "memory.test:8000", "Origin": "https://memory.test"}, None),
        (EXPOSED, "192.0.2.7", {"Host": "192.0.2.1:8000", "Origin": "http://192.0.2.1:8000"}, None),
        (EXPOSED, "192.0.2.7", {"Host": "other.test"}, "host_not_allowed"),
        (EXPOSED, "192.0.2.7", {"Origin": "http://192.0.2.99"}, "origin_not_allowed"),
    ],
)
def test_without_keys_only_this_machine_and_its_own_pages_are_served(settings, peer, headers, code):
    with app_client(**settings) as local:
        client = TestClient(local.app, base_url="http://127.0.0.1", client=(peer, 50000))
        assert client.get("/v1/spaces", headers=headers).json().get("error", {}).get("code") == code


def test_with_a_key_any_peer_and_host_is_served(client, key):
    remote = TestClient(client.app, base_url="http://memory.test", client=("192.0.2.7", 50000))
    assert remote.get("/v1/spaces", headers=key("read")).status_code == 200
