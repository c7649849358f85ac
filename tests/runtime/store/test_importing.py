from concurrent.futures import ThreadPoolExecutor

import pytest

from fieldwalk.values import Message
from runtime.store import Imported, KeyedMessage
from tests.support.stores import recalled, texts
from vault.errors import InvalidInputError, NotFoundError


def passages(*lines):
    return [KeyedMessage(line, Message(line, role="document")) for line in lines]


def test_importing_again_adds_only_what_is_new(store):
    journal, steps = store.runtime().journal, []
    assert journal.import_file("default", passages("one", "two")) == Imported(2, 0, 0)
    assert journal.import_file("default", passages("two", "three"), progress=steps.append) == Imported(
        1, 1, 0
    )
    assert texts(journal) == ["one", "two", "three"] and sum(steps) == 2


def test_a_changed_document_replaces_its_old_passages(store):
    runtime = store.runtime()
    runtime.journal.import_file("default", passages("Leave is 25 days.", "Lunch is free."), source="handbook")
    assert "Leave is 25 days." in recalled(runtime, "leave days")
    changed = passages("Leave is 30 days.", "Lunch is free.")
    assert runtime.journal.import_file("default", changed, source="handbook") == Imported(1, 1, 1)
    assert "Leave is 25 days." not in recalled(runtime, "leave days") + texts(runtime.journal)
    assert runtime.journal.spaces()[0].memories == 2
    runtime.journal.forget("default", runtime.recall(["leave 30 days"])[0][0].memory_id)
    assert not store.holds("25 days")


def test_a_passage_stays_while_any_document_holds_it(store):
    journal = store.runtime().journal
    journal.import_file("default", passages("shared"), source="a")
    assert journal.import_file("default", passages("shared"), source="b") == Imported(0, 1, 0)
    assert journal.import_file("default", [], source="a") == Imported(0, 0, 0)
    assert journal.import_file("default", [], source="b") == Imported(0, 0, 1)


def test_one_bad_message_stores_none(store):
    journal = store.runtime().journal
    with pytest.raises(InvalidInputError):
        journal.import_file(
            "default", [*passages("fine"), KeyedMessage("bad", Message("x", metadata={"a": {1}}))]
        )
    assert journal.spaces() == []


def test_racing_imports_of_one_file_store_it_once(store):
    journals = [store.runtime().journal for _ in range(3)]
    with ThreadPoolExecutor(3) as pool:
        done = pool.map(lambda journal: journal.import_file("default", passages("one", "two")), journals)
        assert sorted(each.added for each in done) == [0, 0, 2]


def test_a_new_value_replaces_a_fact_and_deleting_erases_both(store):
    runtime = store.runtime()
    journal = runtime.journal
    old = journal.put_fact("default", "wifi password", "quokka-1", idempotency_key="k")
    assert recalled(runtime, "wifi password") == ["quokka-1"]
    new = journal.put_fact("default", "wifi password", "quokka-2", {"reserved_token": "quokka-2"})
    assert journal.put_fact("default", "wifi password", "quokka-1", idempotency_key="k") == old
    assert journal.facts("default") == [new] == [journal.fact("default", "wifi password")]
    assert recalled(runtime, "wifi password") == ["quokka-2"]
    journal.delete_fact("default", "wifi password")
    assert not store.holds("quokka") and not store.holds("wifi")
    with pytest.raises(NotFoundError):
        journal.delete_fact("default", "wifi password")
