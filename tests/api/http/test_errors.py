import pytest

from tests.support import app_client
from vault.errors import StorageError

CHAT, MEMORIES, RECALL = (f"/v1/spaces/s/{route}" for route in ("chat", "memories", "recall"))
JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def client():
    with app_client() as client:
        yield client


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "param", "words"),
    [
        ("POST", CHAT, "{}", 400, "text", "required"),
        ("POST", CHAT, '{"text": 5}', 400, "text", "string"),
        ("POST", CHAT, '{"text": " "}', 400, "text", "empty"),
        ("POST", CHAT, '{"text": "Hi", "remeber": false}', 400, "remeber", "did you mean remember?"),
        ("POST", CHAT, '{"text": "Hi", "at": "last week"}', 400, "at", "ISO 8601"),
        ("POST", CHAT, '{"text": "Hi", "at": "0001-01-01T00:00+05:00"}', 400, "at", "ISO 8601"),
        ("POST", CHAT, '{"text": "Hi"', 400, None, "not valid JSON"),
        ("POST", CHAT, "[]", 400, None, "JSON object"),
        ("POST", CHAT, "", 400, None, "JSON object"),
        ("POST", CHAT, b'{"text": "caf\xe9"}', 400, None, "UTF-8"),
        ("POST", CHAT, '{"text": "Hi"}'.encode("utf-16-le"), 400, None, "UTF-8"),
        (
            "POST",
            MEMORIES,
            '{"items": [{"text": "a"}, {"text": "b", "role": "x"}]}',
            400,
            "items[1].role",
            "user",
        ),
        (
            "POST",
            MEMORIES,
            '{"items": [{"text": "a", "metadata": {"n": 1e999}}]}',
            400,
            "items[0].metadata",
            "NaN",
        ),
        ("POST", RECALL, '{"queries": ["a"], "k": 0}', 400, "k", "greater"),
        ("POST", "/v1/spaces/a%00b/chat", '{"text": "Hi"}', 400, "space", "control"),
        ("GET", f"{MEMORIES}?cursor=nonsense", None, 400, "cursor", "cursor"),
        ("GET", "/v1/nothing", None, 404, None, "/docs"),
        ("PUT", MEMORIES, None, 405, None, "GET, POST"),
    ],
)
def test_a_mistake_gets_the_error_shape_and_names_its_cause(client, method, path, body, status, param, words):
    response = client.request(method, path, content=body, headers=JSON)
    error = response.json()["error"]
    assert (response.status_code, error["param"]) == (status, param)
    assert error.keys() == {"message", "type", "param", "code"}
    assert words in error["message"]
    assert client.get(MEMORIES).json()["items"] == []


@pytest.mark.parametrize(
    ("method", "path"), [("GET", "turns/x"), ("GET", "memories/x"), ("DELETE", "memories/x")]
)
def test_an_unknown_id_is_404(client, method, path):
    response = client.request(method, f"/v1/spaces/s/{path}")
    assert (response.status_code, response.json()["error"]["type"]) == (404, "not_found_error")


def test_a_form_post_is_told_to_send_json(client):
    assert "Content-Type" in client.post(CHAT, data={"text": "Hi"}).json()["error"]["message"]


@pytest.mark.parametrize(
    ("failure", "status"),
    [(StorageError("full", code="disk_full"), 507), (StorageError("away"), 503), (KeyError("private"), 500)],
)
def test_a_failure_of_the_server_is_never_reported_as_done(client, monkeypatch, failure, status):
    def fail(*args, **kwargs):
        raise failure

    monkeypatch.setattr(client.services.runtime, "remember", fail)
    response = client.post(MEMORIES, json={"items": [{"text": "a"}]})
    assert (response.status_code, response.json()["error"]["type"]) == (status, "server_error")
    assert "private" not in response.text
