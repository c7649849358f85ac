from tests.support import app_client


def test_a_changed_fact_lists_its_statements_by_when_they_were_said():
    items = [
        {"text": "I live in Oslo.", "at": "2024-06-01T00:00:00Z"},
        {"text": "I live in Lisbon.", "at": "2023-06-01T00:00:00Z"},
        {"text": "I keep bees."},
    ]
    with app_client() as client:
        oslo, lisbon, bees = client.post("/v1/spaces/ada/memories", json={"items": items}).json()["ids"]

        def history(memory_id):
            return client.get(f"/v1/spaces/ada/memories/{memory_id}/history")

        steps = [(memory["id"], memory["superseded_by"]) for memory in history(oslo).json()["items"]]
        assert steps == [(lisbon, oslo), (oslo, None)]
        assert history(lisbon).json() == history(oslo).json()
        assert history(bees).json() == {"items": []}
        assert history("unknown").status_code == 404
