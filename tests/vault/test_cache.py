import shutil

import pytest

from runtime import ChatRuntime, RuntimeConfig
from tests.support import MODEL_FREE, wait_until
from tests.support.stores import AT, said
from vault import space
from vault.index import dense
from vault.log.memories import Memories

QUESTIONS = ["Where is crate 7?", "What about the quokka?", "Who keeps crate 31?"]


@pytest.fixture(autouse=True)
def low_limits(monkeypatch):
    monkeypatch.setattr(space, "SAVED_FROM", 40)
    monkeypatch.setattr(dense, "EXACT_ROWS", 40)


@pytest.fixture
def read(monkeypatch):
    """The texts that have been indexed from the log."""
    texts, added = [], Memories.added

    def watched(*arguments):
        for page in added(*arguments):
            texts.extend(logged.episode.memory.text for logged in page)
            yield page

    monkeypatch.setattr(Memories, "added", watched)
    return texts


@pytest.fixture
def data(sqlite_store):
    """A folder whose one space has an index file, and one memory more than the file."""
    with start(sqlite_store.folder) as runtime:
        fill(runtime, "shed")
        runtime.remember(said("The quokka sleeps in Zanzibar.", speaker="Quillon", at=AT))
        runtime.recall(QUESTIONS)
        runtime.remember(said("Crate 7 has moved to the attic.", at=AT))
    return sqlite_store.folder


def start(folder, **settings):
    return ChatRuntime(RuntimeConfig(**MODEL_FREE | settings), data=folder)


def fill(runtime, place):
    runtime.remember(said(*(f"Crate {number} is in the {place}." for number in range(60)), at=AT))


def answers(folder):
    with start(folder) as runtime:
        return runtime.recall(QUESTIONS)


def answers_from_the_log(folder):
    shutil.rmtree(folder / "index", ignore_errors=True)
    return answers(folder)


def index_file(folder):
    (file,) = (folder / "index").iterdir()
    return file


def quokka(runtime):
    return runtime.journal.memories("default", search="quokka").items[0].id


def test_a_restart_reads_only_what_the_file_lacks(data, read):
    read.clear()
    resumed = answers(data)
    assert read == ["Crate 7 has moved to the attic."]
    assert resumed == answers_from_the_log(data)


@pytest.mark.parametrize("place", [0, 30, 0.1, 0.5, -1, "cut", "empty"])
def test_a_damaged_file_is_rebuilt(data, read, place):
    expected, content = answers(data), bytearray(index_file(data).read_bytes())
    if isinstance(place, str):
        del content[-10 if place == "cut" else 0 :]
    else:
        content[place if isinstance(place, int) else int(place * len(content))] ^= 1
    index_file(data).write_bytes(content)
    read.clear()
    assert answers(data) == answers(data) == expected
    assert len(read) == 62


def test_a_file_made_by_other_code_is_rebuilt(data, read, monkeypatch):
    monkeypatch.setattr("vault.cache._code_version", lambda: "next release")
    read.clear()
    answers(data)
    assert len(read) == 62


@pytest.mark.parametrize("writes", [0, 1, 3])
def test_the_file_of_another_log_is_not_used(data, tmp_path, writes):
    other = tmp_path / "other"
    with start(other) as runtime:
        fill(runtime, "barn")
        for number in range(writes):
            runtime.remember(said(f"Note {number}.", at=AT))
    shutil.copytree(data / "index", other / "index")
    found = answers(other)
    assert "barn" in found[0][0].text
    assert found == answers_from_the_log(other)


@pytest.mark.parametrize("loaded", [True, False])
def test_a_delete_clears_the_file_and_keeps_it_usable(data, sqlite_store, read, loaded):
    assert b"zanzibar" in index_file(data).read_bytes()
    read.clear()
    with start(data) as runtime:
        if loaded:
            runtime.recall(QUESTIONS)
        runtime.journal.forget("default", quokka(runtime))
        assert not any(map(sqlite_store.holds, ["quokka", "zanzibar", "quillon"]))
    resumed = answers(data)
    assert len(read) == 1
    assert resumed == answers_from_the_log(data)


def test_a_delete_writes_no_file_and_one_follows_by_itself(data, sqlite_store, monkeypatch):
    with start(data) as runtime:
        runtime.journal.forget("default", quokka(runtime))
        assert not any((data / "index").iterdir())
    monkeypatch.setattr("vault.spaces.SAVE_AFTER_SECONDS", 0)
    with start(data) as runtime:
        runtime.journal.forget("default", runtime.journal.memories("default", search="attic").items[0].id)
        wait_until(lambda: sqlite_store.holds('"maker"'))
    assert not sqlite_store.holds("attic")


def test_deleting_the_space_deletes_its_file(data):
    with start(data) as runtime:
        runtime.journal.forget_space("default")
        assert not any((data / "index").iterdir())


def test_a_start_finishes_a_delete_that_never_reached_the_file(data, sqlite_store):
    beside = sqlite_store.runtime()
    beside.journal.forget("default", quokka(beside))
    assert sqlite_store.holds("quokka")
    with start(data):
        assert not sqlite_store.holds("quokka")


def test_a_space_works_where_no_file_can_be_written(data):
    expected = answers_from_the_log(data)
    shutil.rmtree(data / "index")
    (data / "index").touch()
    assert answers(data) == expected


def test_only_the_holder_of_the_folder_writes_files(sqlite_store):
    runtime = sqlite_store.runtime()
    fill(runtime, "shed")
    assert runtime.recall(QUESTIONS)[0]
    assert not (sqlite_store.folder / "index").exists()
