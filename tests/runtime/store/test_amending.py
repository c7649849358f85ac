from concurrent.futures import ThreadPoolExecutor

import pytest

from fieldwalk.values import Message
from runtime import ChatRuntime, RuntimeConfig
from runtime.config import FLAGS
from runtime.replay import replay
from runtime.store.exports import export, restore
from tests.support import MODEL_FREE
from tests.support.stores import AT, recalled, said, texts
from vault import space

OLD, NEW = "My locker code is Quokka.", "My locker code is Wombat."


def test_every_replica_and_a_restart_see_the_update(store):
    first, second = store.runtime(), store.runtime()
    ids = first.remember(said(OLD, "I swim."))
    assert recalled(second, "locker")[0] == OLD
    first.journal.update("default", ids[0], NEW)
    for runtime in (first, second, store.runtime()):
        assert recalled(runtime, "locker Quokka") == [NEW, "I swim."]
        assert texts(runtime.journal) == [NEW, "I swim."]
        assert runtime.journal.spaces()[0].memories == 2


def test_replay_sees_each_version_in_its_time(store):
    runtime = store.runtime()
    told = runtime.chat(f"{OLD} What is my locker code?")
    for text in (NEW, "My locker code is Numbat."):
        runtime.chat("What is my locker code?")
        runtime.journal.update("default", told.memory_id, text)
    assert "Numbat" in runtime.chat("What is my locker code?").surface
    assert runtime.chat("What is my locker code?", filter={"until": AT}).outcome == "refused"
    report = replay(runtime.journal.log, runtime.config).as_json()
    assert (report["turns"], report["differences"]) == (5, [])


@pytest.mark.parametrize("delete", ["memory", "session", "space"])
def test_earlier_versions_are_erased_with_the_memory(store, delete):
    runtime = store.runtime()
    journal, memory_id = runtime.journal, runtime.chat(OLD, session="s").memory_id
    runtime.chat("What is my locker code?", session="other")
    runtime.chat("And the colour of it?", session="other")
    journal.update("default", memory_id, NEW, {"hint": "Marsupial"})
    journal.update("default", memory_id, "I have no locker.", {})
    assert journal.preview_forget("default", memory_id=memory_id).versions == 2
    assert all(map(store.holds, ("Quokka", "Wombat", "Marsupial")))
    {
        "memory": lambda: journal.forget("default", memory_id),
        "session": lambda: journal.forget_session("default", "s"),
        "space": lambda: journal.forget_space("default"),
    }[delete]()
    assert not any(map(store.holds, ("Quokka", "Wombat", "Marsupial")))


def test_erasing_a_session_takes_its_version_and_leaves_the_later_one(store):
    runtime = store.runtime()
    runtime.remember([Message(OLD, "code", session="monday")])
    runtime.chat("What is my locker code?")
    runtime.journal.replace("default", [Message(NEW, "code", session="tuesday")])
    runtime.journal.forget_session("default", "monday")
    assert not store.holds("Quokka")
    assert recalled(runtime, "locker") == [NEW]


def test_an_export_keeps_the_versions_apart(store):
    runtime = store.runtime()
    journal, ids = runtime.journal, runtime.remember(said("First.", "I swim."))
    for text in (OLD, NEW):
        journal.update("default", ids[0], text)
    lines = list(export(journal.log, ["default"]))
    assert [restore(journal, lines, "copy").added for _ in range(2)] == [2, 0]
    assert texts(journal, "copy") == recalled(runtime, "locker Quokka", "copy") == [NEW, "I swim."]
    assert journal.history("copy", ids[0]) == journal.history("default", ids[0])
    for name in ("default", "copy"):
        journal.forget(name, ids[0])
    assert not store.holds("Quokka")


def test_an_index_file_from_before_the_update_catches_up(tmp_path, monkeypatch):
    monkeypatch.setattr(space, "SAVED_FROM", 2)
    with ChatRuntime(RuntimeConfig(**MODEL_FREE), data=tmp_path) as runtime:
        ids = runtime.remember(said(OLD, "I swim."))
        recalled(runtime, "locker")
        runtime.journal.update("default", ids[0], NEW)
    [file] = (tmp_path / "index").iterdir()
    assert b"Quokka" in file.read_bytes()
    with ChatRuntime(RuntimeConfig(**MODEL_FREE), data=tmp_path) as runtime:
        assert recalled(runtime, "locker")[0] == NEW
        runtime.journal.forget("default", ids[0])
    assert b"quokka" not in file.read_bytes().lower()


def test_rewording_a_repeat_brings_back_what_it_repeated(sqlite_store):
    settings = dict.fromkeys(FLAGS, True) | {"consolidation_pressure": 0.01}
    runtime = sqlite_store.runtime(**settings)
    ids = [runtime.remember(said(OLD))[0] for _ in range(2)]
    runtime.journal.update("default", ids[1], metadata={"seen": True})
    assert recalled(runtime, "locker") == recalled(sqlite_store.runtime(), "locker") == [OLD]
    runtime.journal.update("default", ids[1], "I swim.")
    assert recalled(runtime, "locker") == recalled(sqlite_store.runtime(), "locker") == [OLD, "I swim."]
    assert runtime.journal.links("default") == []


def test_writing_the_same_again_makes_no_version(sqlite_store):
    journal = sqlite_store.runtime().journal
    ids = journal.replace("default", [Message(NEW, "code"), Message(OLD, "code")])
    assert journal.replace("default", [Message(OLD, "code")]) * 2 == ids
    journal.update("default", ids[0], OLD)
    assert (texts(journal), journal.history("default", ids[0])) == ([OLD], [])


def test_racing_replicas_make_one_memory_and_lose_no_change(store):
    journals = [store.runtime().journal for _ in range(3)]
    with ThreadPoolExecutor(3) as pool:
        ids = set(
            pool.map(lambda n: journals[n % 3].replace("default", [Message(f"N{n}", "r")])[0], range(9))
        )
        [memory_id] = ids
        changes = [{"text": NEW}, {"metadata": {"n": 1}}]
        list(pool.map(lambda n: journals[n].update("default", memory_id, **changes[n]), range(2)))
    history = journals[0].history("default", memory_id)
    assert (len(history), history[-1].text, history[-1].metadata) == (11, NEW, {"n": 1})
