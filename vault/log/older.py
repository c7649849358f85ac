"""A store of an older format is read through a copy, since an older server may still be running on it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from vault.log.database import Database, slots
from vault.log.schema import upgrade
from vault.log.sqlite import SqliteDatabase


@contextmanager
def temporary_copy(source: Database, stored_format: int) -> Iterator[SqliteDatabase]:
    """The store as it stood at one instant, in a folder that only this user can read."""
    with TemporaryDirectory(prefix="fieldwalk-") as folder:
        path = Path(folder) / "copy.sqlite"
        if isinstance(source, SqliteDatabase):
            source.copy_to(path)
        with closing(SqliteDatabase(path)) as copy:
            if not isinstance(source, SqliteDatabase):
                upgrade(copy, stored_format)
                _copy_from_postgres(source, copy)
            yield copy


def _copy_from_postgres(source: Database, copy: SqliteDatabase) -> None:
    with source.transaction() as reading, copy.transaction() as writing:
        reading.run("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        for (table,) in writing.run("SELECT name FROM sqlite_master WHERE type = 'table'"):
            writing.run(f"DELETE FROM {table}")
            reading.run(f"DECLARE of_{table} CURSOR FOR SELECT * FROM {table}")
            while rows := reading.run(f"FETCH 1000 FROM of_{table}"):
                writing.run_many(f"INSERT INTO {table} VALUES ({slots(rows[0])})", rows)
