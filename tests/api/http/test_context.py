from api.http.routes.context import ContextOut
from tests.support import app_client, bearer, run_cli, serve

FIELDS = {
    "memory_id",
    "ref",
    "space",
    "quote",
    "speaker",
    "role",
    "at",
    "superseded",
    "title",
    "section",
    "url",
}


def test_the_route_keeps_to_its_contract_and_to_the_key():
    with app_client() as client:
        assert client.post("/v1/spaces/a/context", json={"text": "x"}).json() == {
            "text": "",
            "tokens": 0,
            "items": [],
        }
        client.post("/v1/spaces/a/memories", json={"items": [{"text": "The ferry sails at noon."}]})
        reader = bearer(client.services.journal.log, "read", "a")

        def post(route, **body):
            return client.post(f"/v1/spaces/a/{route}", json=body, headers=reader)

        client.services.keys.required = True
        [item] = post("context", text="ferry").json()["items"]
        assert set(item) == FIELDS
        assert post("context", text="ferry", max_tokens=1).json()["error"]["param"] == "max_tokens"
        assert post("context", text="ferry", also_read=["b"]).status_code == 403
        assert post("recall", queries=["ferry"], also_read=["b"]).status_code == 403
        assert post("chat", text="ferry", ask=True).json()["outcome"] == "answered"
        request = post("chat", text="What tyre pressure should I use on my Brompton?")
        assert (request.status_code, request.json()["memory_id"]) == (200, None)


def test_the_reply_is_what_its_schema_would_write():
    with app_client() as client:
        told = {"text": "Zoë's ferry sails at noon.", "speaker": "Ada", "at": "2025-03-09T14:30:00+02:00"}
        client.post("/v1/spaces/a/memories", json={"items": [told]})
        reply = client.post("/v1/spaces/a/context", json={"text": "ferry"})
    assert len(reply.json()["items"]) == 1
    assert reply.text == ContextOut.model_validate_json(reply.content).model_dump_json()


def test_the_command_prints_the_briefing():
    with serve() as server:
        server.remember("default", [{"text": "The ferry sails at noon."}])
        assert "] The ferry sails at noon.\n</memory>" in run_cli("context", "ferry", "--url", server.url).out
        assert "noon" in run_cli("chat", "--ask", "ferry", "--url", server.url).out
