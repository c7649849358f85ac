import json

import pytest

from api.importers.archive import pack
from tests.api.importers.samples import HANDBOOK, chatgpt, export_zip
from tests.support import app_client, bearer
from vault.errors import StorageError

SPACE = "/v1/spaces/team"


@pytest.fixture
def client():
    with app_client() as client:
        yield client


def upload(client, name, content, *, params=None, headers=None, **form):
    return client.post(
        f"{SPACE}/imports", files={"file": (name, content)}, data=form, params=params, headers=headers
    )


def counts(response):
    return tuple(response.json()[count] for count in ("added", "unchanged", "removed"))


def stored(client):
    return [item["text"] for item in client.get(f"{SPACE}/memories").json()["items"]]


def test_a_changed_document_replaces_only_the_passages_that_changed(client):
    assert counts(upload(client, "handbook.md", HANDBOOK)) == (3, 0, 0)
    assert counts(upload(client, "handbook.md", HANDBOOK.replace("\n", "\r\n").encode("utf-16"))) == (0, 3, 0)
    assert counts(upload(client, "handbook.md", HANDBOOK.replace("4411", "5522"))) == (1, 2, 1)
    hits = client.post(f"{SPACE}/recall", json={"queries": ["gate code"]}).json()["results"][0]
    assert [hit["text"] for hit in hits if "gate" in hit["text"]] == ["The gate code is 5522."]


def test_documents_of_one_name_from_two_sources_both_stay(client):
    upload(client, "notes.txt", "The Oslo office opens at eight.", source="oslo")
    upload(client, "notes.txt", "The Bergen office opens at nine.", source="bergen")
    assert len(stored(client)) == 2


def test_a_later_export_adds_only_its_new_messages_with_their_times(client):
    assert counts(upload(client, "conversations.json", json.dumps(chatgpt()))) == (2, 0, 0)
    assert counts(upload(client, "march.zip", export_zip(chatgpt("One is called Fig.")))) == (1, 2, 0)
    assert client.get(f"{SPACE}/memories").json()["items"][-1]["at"] == "2023-11-14T22:14:20Z"


@pytest.mark.parametrize("params", [{}, {"progress": True}])
def test_a_broken_file_in_a_zip_stores_nothing(client, params):
    response = upload(client, "docs.zip", pack({"a.txt": b"Fine.", "b.csv": b'x,y\n"1,2'}), params=params)
    assert response.status_code == 400
    assert response.json()["error"]["message"].startswith("docs.zip, b.csv, line 2: a quote is not closed")
    assert stored(client) == []


def test_progress_comes_before_the_reply(client):
    table = "item,shelf\n" + "".join(f"part {number},top\n" for number in range(300))
    *steps, reply = map(
        json.loads, upload(client, "parts.csv", table, params={"progress": True}).iter_lines()
    )
    assert any(0 < step["done"] < 300 for step in steps)
    assert (steps[-1], reply["added"]) == ({"done": 300, "total": 300}, 300)


def test_a_write_that_fails_after_progress_began_ends_in_an_error(client, monkeypatch):
    def full(*args, **kwargs):
        raise StorageError("the disk is full", code="disk_full")

    monkeypatch.setattr(client.services.journal, "import_file", full)
    *_, last = upload(client, "a.txt", "Words.", params={"progress": True}).iter_lines()
    assert json.loads(last)["error"]["code"] == "disk_full"


def test_a_retry_with_its_key_gets_the_first_reply(client):
    key, archive = {"Idempotency-Key": "once"}, pack({"a.txt": b"One.", "b.txt": b"Two."})
    assert [counts(upload(client, "docs.zip", archive, headers=key)) for _ in range(2)] == [(2, 0, 0)] * 2
    assert upload(client, "c.txt", "Three.", headers=key).status_code == 409


def test_two_files_in_one_request_are_refused_rather_than_one_lost(client):
    files = [("file", ("a.txt", "One.")), ("file", ("b.txt", "Two."))]
    assert client.post(f"{SPACE}/imports", files=files).status_code == 400
    assert stored(client) == []


def test_a_key_that_only_reads_cannot_upload(client):
    key = bearer(client.services.journal.log, "read", "team")
    assert upload(client, "a.txt", "Words.", headers=key).status_code == 403
