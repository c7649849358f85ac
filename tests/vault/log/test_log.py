"""One suite, on SQLite and on PostgreSQL."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import numpy as np
import pytest

from vault.errors import NotFoundError, StorageError
from vault.log import open_log, targets
from vault.log.codec import new_id
from vault.log.schema import FORMAT, TABLES, write_meta
from vault.log.writes import Addition
from vault.records import Episode, Memory, Passage

AT = datetime(2024, 3, 9, 12, 30, 15, 250, tzinfo=UTC)


def addition(text, *passages, **details):
    return Addition(Episode(Memory(new_id("mem"), text, AT, **details), passages), "setup", "embedder")


def test_an_episode_comes_back_exactly(store):
    vector = np.random.default_rng(0).normal(size=8).astype(np.float32)
    odd = "nul \0, lone \ud800, emoji 🦦, quote ' and %s ?"
    new = addition(
        odd, Passage(0, 4, None), Passage(4, 9, vector), speaker=odd, ref="", metadata={odd: [1.5]}
    )
    with store.log().write("s") as write:
        write.add([new], [], None)
    ((logged,),) = store.log().memories.added("s", 0, write.seq)
    assert logged.episode.memory == new.episode.memory
    first, second = logged.episode.passages
    assert (first.start, first.end, first.vector, second.start, second.end) == (0, 4, None, 4, 9)
    assert second.vector.tobytes() == vector.tobytes()


def test_a_write_that_fails_leaves_nothing(store):
    log = store.log()
    with pytest.raises(ZeroDivisionError), log.write("s") as write:
        write.add([addition("half done")], [], None)
        raise ZeroDivisionError
    assert (log.head("s").seq, log.spaces()) == (0, [])


def test_writers_on_many_connections_number_a_space_without_gaps(store):
    logs = [store.log() for _ in range(3)]

    def write_one(number):
        with logs[number % 3].write("s") as write:
            write.add([addition(str(number))], [], None)
        return write.seq

    with ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(write_one, range(60))) == list(range(1, 61))
    assert logs[0].spaces()[0].memories == 60


def test_a_write_longer_than_a_page_is_read_whole(store):
    log = store.log()
    with log.write("s") as write:
        write.add([addition(str(number)) for number in range(2100)], [], None)
    read = [logged.episode.memory.text for page in log.memories.added("s", 0, 1) for logged in page]
    assert read == [str(number) for number in range(2100)]


def test_keys_are_stored_hashed_and_can_be_revoked(store):
    keys, elsewhere = store.log().keys, store.log().keys
    assert not keys.exist()
    key, secret = keys.create("ci", {"access": "read"})
    assert elsewhere.find(secret) == key
    assert elsewhere.find(secret + "x") is None
    assert not store.holds(secret[3:])
    keys.revoke(key.id)
    assert elsewhere.find(secret) is None
    assert elsewhere.exist() and elsewhere.all()[0].revoked
    with pytest.raises(NotFoundError):
        keys.revoke("key_unknown")


def test_message_hashes_belong_to_a_space_and_outlive_it(store):
    log = store.log()
    with log.write("s"):
        pass
    log.message_hashes.put("s", {"a": "1", "b": "2"})
    log.message_hashes.put("s", {"a": "3"})
    with log.erase() as erasure:
        assert erasure.erase(lambda sql: targets.space("s", sql))
    assert log.message_hashes.get("s", ["a", "b", "c"]) == {"a": "3", "b": "2"}
    assert log.message_hashes.get("other", ["a"]) == {}


def test_a_read_only_log_cannot_write(store):
    store.log()
    with pytest.raises(StorageError), store.log(read_only=True).write("s"):
        pass
    assert store.log().head("s").seq == 0


def test_a_newer_format_is_refused(store):
    with open_log(store.folder, store.url) as log, log.database.transaction() as transaction:
        write_meta(transaction, "format", str(FORMAT + 1))
    for read_only in (False, True):
        with pytest.raises(StorageError, match="Upgrade Fieldwalk") as refusal:
            open_log(store.folder, store.url, read_only=read_only)
        assert refusal.value.code == "newer_format"


def test_replicas_that_start_together_set_up_one_schema(store):
    with ThreadPoolExecutor(4) as pool:
        logs = list(pool.map(lambda _: store.log(), range(4)))
    assert [log.spaces() for log in logs] == [[]] * 4


def test_every_index_on_user_data_starts_with_the_space():
    with open_log(None) as log:
        run = log.database.run
        assert {name for (name,) in run("SELECT name FROM sqlite_master WHERE type = 'table'")} == set(TABLES)
        for table in set(TABLES) - {"meta", "setups", "flips", "api_keys"}:
            indexes = [row[1] for row in run(f"PRAGMA index_list({table})")]
            assert {run(f"PRAGMA index_info({index})")[0][2] for index in indexes} == {"space"}, table
