import random
import re

import pytest

from tests.support import run_cli
from vault.errors import NotFoundError, StorageError
from vault.log import open_log
from vault.log.schema import FORMAT, write_meta
from vault.log.sqlite import SqliteDatabase


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_a_second_server_is_turned_away_until_the_first_has_gone(tmp_path):
    with open_log(tmp_path):
        second = run_cli("serve", "--data", tmp_path, "--port", 0)
        assert second.code == 1 and "in use by another Fieldwalk process" in second.err
    with open_log(tmp_path) as log:
        assert log.spaces() == []


def test_a_newer_format_is_left_untouched(tmp_path):
    with open_log(tmp_path, exclusive=False) as log, log.database.transaction() as transaction:
        write_meta(transaction, "format", str(FORMAT + 1))
    before = contents(tmp_path)
    with pytest.raises(StorageError, match=f"format {FORMAT + 1}"):
        open_log(tmp_path)
    assert contents(tmp_path) == before


def test_reading_creates_and_changes_no_file(tmp_path):
    with pytest.raises(NotFoundError):
        open_log(tmp_path / "missing", read_only=True)
    assert contents(tmp_path) == {}
    open_log(tmp_path).close()
    before = contents(tmp_path)
    with open_log(tmp_path, read_only=True) as log:
        log.spaces()
    assert contents(tmp_path) == before


def test_a_file_that_is_no_log_is_named_and_left_alone(tmp_path):
    (tmp_path / "log.sqlite").write_bytes(b"something else entirely" * 100)
    before = contents(tmp_path)
    with pytest.raises(StorageError, match="not a database"):
        open_log(tmp_path)
    with pytest.raises(StorageError, match="as a data folder"):
        open_log(tmp_path / "log.sqlite" / "below")
    assert contents(tmp_path) == before


def test_commits_are_synced_to_disk(tmp_path):
    with open_log(tmp_path) as log, log.database.transaction() as transaction:
        assert transaction.run("PRAGMA synchronous") == [(2,)]


def test_a_purge_clears_the_copies_that_secure_delete_misses(tmp_path):
    database, chance = SqliteDatabase(tmp_path / "log.sqlite"), random.Random(1)
    rows = {number: f"<{number}>" * chance.randint(5, 150) for number in range(2000)}
    rows |= {2000: "long " * 9000}
    gone = chance.sample(range(2000), 1500)
    with database.transaction() as transaction:
        transaction.run("CREATE TABLE notes (id INTEGER PRIMARY KEY, text TEXT)")
        transaction.run("CREATE INDEX by_text ON notes (text)")
        transaction.run_many("INSERT INTO notes VALUES (?, ?)", list(rows.items()))
        transaction.run_many("DELETE FROM notes WHERE id = ?", [(number,) for number in gone])

    def lingering():
        stored = b"".join(contents(tmp_path).values())
        return {int(number) for number in re.findall(rb"<(\d+)><", stored)} & {*gone}

    database.run("PRAGMA wal_checkpoint(TRUNCATE)")
    assert lingering()
    database.purge()
    assert not lingering()
    with database.transaction() as transaction:
        transaction.run("UPDATE notes SET text = text || '.'")
    assert not lingering()
    assert database.run("PRAGMA integrity_check") == [("ok",)]
    kept = {number: f"{text}." for number, text in rows.items() if number not in gone}
    assert dict(database.run("SELECT id, text FROM notes")) == kept
    database.close()
