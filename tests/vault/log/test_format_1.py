"""format-1/ was written by the first release. It is never made again: every version must open it."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from fieldwalk.values import Message
from runtime.replay import replay
from runtime.store import Imported, KeyedMessage
from runtime.store.viewer import Viewer, viewing_as
from tests.support import run_cli
from tests.support.stores import AT, new_store, said, texts
from vault.errors import StorageError
from vault.log import open_log
from vault.log.database import slots
from vault.log.postgres import PostgresDatabase
from vault.log.schema import read_meta, upgrade
from vault.log.sqlite import SqliteDatabase

NOTE = "My sister Ines keeps bees in Tromsø."


@pytest.fixture
def runtime(sqlite_store):
    shutil.copytree(Path(__file__).with_name("format-1"), sqlite_store.folder)
    return sqlite_store.runtime()


def test_everything_in_it_reads_back(runtime):
    journal = runtime.journal
    assert [(each.name, each.memories, each.turns) for each in journal.spaces()] == [
        ("handbook", 1, 0),
        ("noor", 4, 5),
    ]
    assert texts(journal, "noor") == [NOTE, "I like tea.", "I like tea."]
    note = journal.memories("noor").items[0]
    assert (note.ref, note.speaker, note.at, note.metadata) == ("note-1", "Noor", AT, {"kind": "note"})
    assert journal.fact("noor", "wifi password").text == "quokka-2"
    assert [link.kind for link in journal.links("noor")] == ["repeats"]
    assert [journal.trace("noor", turn.turn_id)["erased"] for turn in journal.turns("noor").items][-2:] == [
        False,
        True,
    ]
    assert journal.config.use_ingestion_pipeline
    assert journal.log.keys.find("fw_format-1-fixture").scope == {"access": "read", "spaces": ["noor"]}
    assert journal.log.message_hashes.get("noor", ["hash"]) == {"hash": "s"}


def test_its_retries_and_imports_are_still_recognised(runtime):
    note = said(NOTE, ref="note-1", speaker="Noor", at=AT, metadata={"kind": "note"})
    first = runtime.journal.memories("noor").items[0]
    assert runtime.remember(note, space="noor", idempotency_key="write-1") == [first.id]
    options = {"space": "noor", "session": "s", "speaker": "Noor", "at": AT, "idempotency_key": "turn-1"}
    assert runtime.chat("Where does Ines keep bees?", **options).surface == "In Tromsø."
    passage = KeyedMessage("leave", Message("Parental leave is 30 weeks long.", role="document"))
    assert runtime.journal.import_file("handbook", [passage], source="handbook.md") == Imported(0, 1, 0)
    assert runtime.journal.import_file("handbook", [], source="handbook.md") == Imported(0, 0, 1)


def test_its_session_carries_on_its_turns_replay_and_its_text_erases(runtime, sqlite_store):
    turn = runtime.chat("What does Ines keep?", space="noor", session="s", speaker="Noor")
    assert turn.citations[0].quote == NOTE
    assert runtime.journal.trace("noor", turn.turn_id)["dialogue"]["turn"] == 5
    report = replay(runtime.journal.log, runtime.config)
    assert report.passed and report.turns == 6
    runtime.journal.forget("noor", turn.citations[0].memory_id)
    assert not sqlite_store.holds("Tromsø")


@pytest.fixture
def unopened(store, tmp_path):
    """The store in either database, still at format 1."""
    shutil.copytree(Path(__file__).with_name("format-1"), store.folder)
    if store.url:
        source = SqliteDatabase(store.folder / "log.sqlite", read_only=True)
        with closing(source), closing(PostgresDatabase(store.url)) as target:
            upgrade(target, 1)
            with target.transaction() as transaction:
                for (table,) in source.run("SELECT name FROM sqlite_master WHERE type = 'table'"):
                    transaction.run(f"DELETE FROM {table}")
                    for row in source.run(f"SELECT * FROM {table}"):
                        transaction.run(f"INSERT INTO {table} VALUES ({slots(row)})", *row)
    return store


def format_of(folder, url=None):
    with open_log(folder, url, read_only=True, as_stored=True) as log:
        return read_meta(log.database, "format")


def test_commands_that_run_beside_a_server_leave_it_at_its_format(unopened):
    assert NOTE in run_cli("export", *unopened.options).out
    assert json.loads(run_cli("replay", "--json", *unopened.options).out)["turns"] == 5
    assert run_cli("keys", "create", "ops", "--admin", *unopened.options).code == 0
    assert run_cli("keys", "list", *unopened.options).out.count(" all ") == 2
    assert format_of(unopened.folder, unopened.url) == "1"


def test_it_is_backed_up_and_migrated_as_it_is_and_not_upgraded_under_its_server(sqlite_store, tmp_path):
    shutil.copytree(Path(__file__).with_name("format-1"), sqlite_store.folder)
    with open_log(sqlite_store.folder, as_stored=True):
        assert run_cli("backup", tmp_path / "copy", *sqlite_store.options).code == 0
        with pytest.raises(StorageError, match="in use"):
            sqlite_store.log()
    with new_store(tmp_path / "unused", "postgresql") as target:
        assert run_cli("migrate", *sqlite_store.options, *target.options).code == 0
        assert NOTE in texts(target.runtime().journal, "noor")
    assert format_of(tmp_path / "copy") == format_of(sqlite_store.folder) == "1"


def test_the_upgrade_finds_what_its_turns_quoted_and_which_spaces_they_read(unopened):
    journal = unopened.runtime().journal
    with viewing_as(Viewer(spaces=("noor",))):
        seen = [journal.trace("noor", turn.turn_id) for turn in journal.turns("noor").items]
    whole = [journal.trace("noor", turn.turn_id) for turn in journal.turns("noor").items]
    assert "weeks long" in str(whole) and "weeks long" not in str(seen)
    journal.forget("noor", journal.memories("noor").items[0].id)
    journal.forget_space("handbook")
    assert not unopened.holds("Tromsø") and not unopened.holds("weeks long")
