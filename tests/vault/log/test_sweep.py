import random
import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from vault.log import sweep
from vault.log.sqlite import SqliteDatabase

CHANCE = random.Random(1)
ROWS = {number: f"<{number}>" * CHANCE.randint(5, 150) for number in range(2000)} | {2000: "long " * 9000}
GONE = CHANCE.sample(range(2000), 1500)


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(sweep, "_PAGES_PER_STEP", 50)
    return tmp_path / "log.sqlite"


@pytest.fixture
def looked_at(monkeypatch):
    pages, look = [], sweep._dirty_gap
    monkeypatch.setattr(sweep, "_dirty_gap", lambda page: pages.append(page) or look(page))
    return pages


def fill(database):
    with database.transaction() as transaction:
        transaction.run("CREATE TABLE notes (id INTEGER PRIMARY KEY, text TEXT)")
        transaction.run("CREATE INDEX by_text ON notes (text)")
        transaction.run_many("INSERT INTO notes VALUES (?, ?)", list(ROWS.items()))


def delete(database, numbers):
    with database.transaction() as transaction:
        transaction.run_many("DELETE FROM notes WHERE id = ?", [(number,) for number in numbers])


def lingering(path):
    stored = b"".join(file.read_bytes() for file in path.parent.iterdir())
    return {int(number) for number in re.findall(rb"<(\d+)><", stored)} & {*GONE}


def test_a_purge_clears_the_copies_that_secure_delete_misses(path):
    with closing(SqliteDatabase(path)) as database:
        fill(database)
        database.purge()
        delete(database, GONE)
        database.run("PRAGMA wal_checkpoint(TRUNCATE)")  # as another program might
        assert lingering(path)
        database.purge()
        assert not lingering(path)
        with database.transaction() as transaction:
            transaction.run("UPDATE notes SET text = text || '.'")
        assert not lingering(path)
        assert database.run("PRAGMA integrity_check") == [("ok",)]
        kept = {number: f"{text}." for number, text in ROWS.items() if number not in GONE}
        assert dict(database.run("SELECT id, text FROM notes")) == kept


def test_after_a_restart_a_purge_reads_only_the_pages_that_were_written(path, looked_at):
    with closing(SqliteDatabase(path)) as database:
        fill(database)
        database.purge()
        delete(database, GONE[1:])
    with closing(SqliteDatabase(path)) as database:
        looked_at.clear()
        delete(database, GONE[:1])
        database.purge()
        assert len(looked_at) < 12 and path.stat().st_size > 400 * 4096
        assert not lingering(path)


def test_writes_go_on_while_a_purge_waits_for_a_reader(path):
    with closing(SqliteDatabase(path)) as database, ThreadPoolExecutor(1) as pool:
        fill(database)
        with closing(sqlite3.connect(path, isolation_level=None)) as backup:
            backup.execute("BEGIN").execute("SELECT COUNT(*) FROM notes")
            delete(database, GONE)
            purging = pool.submit(database.purge)
            for number in range(20):
                with database.transaction() as transaction:
                    transaction.run("INSERT INTO notes VALUES (?, 'later')", 3000 + number)
            assert not purging.done()
        purging.result()
        assert not lingering(path)
