import pytest
from prometheus_client.parser import text_string_to_metric_families

from runtime import RuntimeConfig
from runtime.models import load_models
from tests.support import app_client, run_cli

FLAGS = "/v1/admin/flags"


def unified(reply):
    flag = reply.json()["flags"]["unified_ingest"]
    return flag["value"], flag["source"]


def ask(client, text="Where does Ines live?"):
    return client.post("/v1/spaces/s/chat", json={"text": text}).json()


def metrics(client):
    families = text_string_to_metric_families(client.get("/metrics").text)
    return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}


def test_a_flip_changes_the_next_turn_survives_a_restart_and_can_be_dropped(tmp_path):
    with app_client(tmp_path) as client:
        ask(client, "Ines lives in Porto.")
        calls_when_off = ask(client)["recall_calls"]
        assert unified(client.patch(FLAGS, json={"unified_ingest": True})) == (True, "live flip")
        assert ask(client)["recall_calls"] == calls_when_off - 1
        assert "live flip" in run_cli("config", "--data", tmp_path).out
    with app_client(tmp_path) as client:
        assert unified(client.get(FLAGS)) == (True, "live flip")
        assert metrics(client)["fieldwalk_flag", "unified_ingest"] == 1
        assert unified(client.patch(FLAGS, json={"unified_ingest": None})) == (False, "default")
        assert ask(client)["recall_calls"] == calls_when_off


@pytest.mark.parametrize(
    ("flips", "status", "words"),
    [
        ({"unified_ingest": True, "use_hippocampus_prefix": True}, 409, "--set"),
        ({"unified_ingest": True, "unifed_ingest": True}, 400, "did you mean unified_ingest"),
        ({"allow_unauthenticated": True}, 400, "cannot be flipped"),
        ({"unified_ingest": "yes"}, 400, "boolean"),
    ],
)
def test_a_refused_flip_changes_nothing(flips, status, words):
    with app_client(pinned=["use_hippocampus_prefix"]) as client:
        response = client.patch(FLAGS, json=flips)
        assert response.status_code == status
        assert words in response.json()["error"]["message"]
        assert unified(client.get(FLAGS)) == (False, "default")


def test_a_preview_replays_without_flipping(client):
    ask(client, "Ines lives in Porto.")
    ask(client)
    report = client.post("/v1/admin/replay", json={"set": {"unified_ingest": True}, "space": "s"}).json()
    assert (report["turns"], report["null_lift_violations"]) == (2, 0)
    assert report["recall_calls"]["after"] < report["recall_calls"]["before"]
    assert unified(client.get(FLAGS)) == (False, "default")
    assert client.post("/v1/admin/replay", json={"set": {"model_threads": 9}}).status_code == 400


def test_metrics_count_what_happened(client):
    replies = [ask(client), ask(client, "Ines lives in Porto."), ask(client)]
    samples = metrics(client)
    assert [samples["fieldwalk_turns_total", outcome] for outcome in ("refused", "noted", "answered")] == [
        1,
        1,
        1,
    ]
    assert samples["fieldwalk_gate_reasons_total", "true", replies[0]["gate"]["reason"]] == 1
    assert samples["fieldwalk_recall_calls_total",] == sum(reply["recall_calls"] for reply in replies)
    assert samples["fieldwalk_requests_total", "POST", "/v1/spaces/{space}/chat", "200"] == 3
    assert samples["fieldwalk_stage_seconds_sum", "walk"] > 0
    assert samples["fieldwalk_stage_seconds_count", "understand"] == 3


def test_metrics_count_each_call_of_a_model(client):
    embedder = load_models(RuntimeConfig(reranker="none", reader="none")).embedder
    before = metrics(client)["fieldwalk_model_seconds_count",]
    embedder.embed_passages(["Ines lives in Porto.", "She keeps bees."])
    assert metrics(client)["fieldwalk_model_seconds_count",] == before + 1
