"""format-1/ was written by the first release. It is never made again: every version must open it."""

import shutil
from pathlib import Path

import pytest

from runtime.journal import Entry, Imported
from runtime.messages import Message
from runtime.replay import replay
from tests.support.stores import AT, said, texts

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
    assert journal.log.marks.get("noor", ["hash"]) == {"hash": "s"}


def test_its_retries_and_imports_are_still_recognised(runtime):
    note = said(NOTE, ref="note-1", speaker="Noor", at=AT, metadata={"kind": "note"})
    first = runtime.journal.memories("noor").items[0]
    assert runtime.remember(note, space="noor", idempotency_key="write-1") == [first.id]
    options = {"space": "noor", "session": "s", "speaker": "Noor", "at": AT, "idempotency_key": "turn-1"}
    assert runtime.chat("Where does Ines keep bees?", **options).surface == "In Tromsø."
    passage = Entry("leave", Message("Parental leave is 30 weeks long.", role="document"))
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
