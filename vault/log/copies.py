"""Copies of a whole SQLite log: into a backup folder, or into another database."""

import os
from collections.abc import Callable
from pathlib import Path

from vault.errors import ConflictError, InvalidInputError
from vault.log.database import Transaction, slots
from vault.log.folder import LOG_FILE, PARTIAL_FILE
from vault.log.log import Log
from vault.log.schema import TABLES
from vault.log.sqlite import SqliteDatabase

_ROWS_PER_STEP = 1000
_BOOKKEEPING = ("meta", "setups")


def back_up(log: Log, folder: Path) -> Path:
    """Make `folder` a data folder that holds the log as it stood at one instant."""
    source = _sqlite(log, "back up a PostgreSQL store with pg_dump or the server's own backups")
    partial = folder / PARTIAL_FILE
    leftovers = {partial, Path(f"{partial}-journal")}
    if folder.exists() and (not folder.is_dir() or set(folder.iterdir()) - leftovers):
        raise InvalidInputError(f"{folder} is not an empty folder; a backup never overwrites anything")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    # From here to the rename this file is there, however the backup ends, and no server takes the folder.
    partial.write_bytes(b"")
    Path(f"{partial}-journal").unlink(missing_ok=True)
    try:
        source.copy_to(partial)
        _flush(partial)
    except BaseException:
        partial.write_bytes(b"")
        raise
    file = partial.rename(folder / LOG_FILE)
    if os.name == "posix":
        _flush(folder)
    return file


def count_rows(log: Log) -> int:
    return sum(log.database.run(f"SELECT COUNT(*) FROM {table}")[0][0] for table in TABLES)


def copy_log(log: Log, target: Log, progress: Callable[[int], object]) -> None:
    """Copy every row into an unused store, in one transaction. Nobody may write to `log` meanwhile."""
    source = _sqlite(log, "only a SQLite store can be migrated")
    with target.database.transaction() as transaction:
        target.database.lock_store(transaction)
        for table in TABLES:
            if table in _BOOKKEEPING:
                transaction.run(f"DELETE FROM {table}")
            elif transaction.run(f"SELECT 1 FROM {table} LIMIT 1"):
                raise ConflictError("the database already holds Fieldwalk data; migrate into an empty one")
            _copy_table(source, transaction, table, progress)


def _copy_table(
    source: SqliteDatabase, transaction: Transaction, table: str, progress: Callable[[int], object]
) -> None:
    last = 0
    statement = f"SELECT rowid, * FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT {_ROWS_PER_STEP}"
    while rows := source.run(statement, last):
        transaction.run_many(f"INSERT INTO {table} VALUES ({slots(rows[0][1:])})", [row[1:] for row in rows])
        last = rows[-1][0]
        progress(len(rows))


def _sqlite(log: Log, otherwise: str) -> SqliteDatabase:
    if not isinstance(log.database, SqliteDatabase):
        raise InvalidInputError(otherwise, param="database_url")
    return log.database


def _flush(path: Path) -> None:
    handle = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)
