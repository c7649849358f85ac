import pytest

from api.importers.parcel import fingerprint
from fieldwalk.values import Message
from runtime.store import KeyedMessage
from tests.api.http.test_imports import SPACE, counts, stored, upload
from tests.api.importers.samples import HANDBOOK, WHATSAPP
from tests.support import app_client, bearer


@pytest.fixture
def client(store):
    with app_client(store.folder, database_url=store.url) as client:
        yield client


def documents(client, **params):
    return client.get(f"{SPACE}/documents", params=params).json()


def test_deleting_a_document_erases_its_versions_and_spares_a_copy(client):
    upload(client, "handbook.md", HANDBOOK, source="copy")
    [copy] = documents(client)["items"]
    for code in ("5522", "6633"):
        upload(client, "handbook.md", HANDBOOK.replace("4411", code))
    [own] = [document for document in documents(client)["items"] if document["id"] != copy["id"]]
    assert (own["name"], own["title"], own["passages"]) == ("handbook.md", "Handbook", 3)
    assert [client.delete(f"{SPACE}/documents/{own['id']}").status_code for _ in range(2)] == [204, 404]
    assert (documents(client)["items"], stored(client)[-1]) == ([copy], "The gate code is 4411.")
    assert client.services.journal.log.database.run("SELECT COUNT(*) FROM memories")[0][0] == 3


def test_deleting_while_paging_skips_none(client):
    for name in "abc":
        upload(client, f"{name}.txt", f"Text {name}.")
    page = documents(client, limit=2)
    client.delete(f"{SPACE}/documents/{page['items'][1]['id']}")
    [last] = documents(client, cursor=page["next_cursor"])["items"]
    assert sorted(each["name"] for each in [*page["items"], last]) == ["a.txt", "b.txt", "c.txt"]


def test_a_key_that_only_reads_cannot_delete(client):
    key = bearer(client.services.journal.log, "read", "team")
    assert client.delete(f"{SPACE}/documents/any", headers=key).status_code == 403


def store_as_first_release(client, name, anchor, title, text):
    message = Message(text, ref=name, role="document", title=title, metadata={"file": name})
    entry = KeyedMessage(fingerprint([name, anchor, title, text, "1"]), message)
    client.services.journal.import_file("team", [entry], source=fingerprint([name, ""]))


def test_what_the_first_release_stored_is_kept_or_else_replaced(client):
    store_as_first_release(client, "a.md", "leave", "Leave", "27 days.")
    store_as_first_release(client, "chat.txt", "", "chat", WHATSAPP)
    assert counts(upload(client, "a.md", "# Handbook\n## Leave\n27 days.")) == (0, 1, 0)
    assert counts(upload(client, "chat.txt", WHATSAPP)) == (2, 0, 1)
    assert [document["name"] for document in documents(client)["items"]] == ["a.md"]


def test_a_base_url_must_be_a_web_address(client):
    assert upload(client, "a.md", "Text.", base_url="javascript:go()").json()["error"]["param"] == "base_url"
