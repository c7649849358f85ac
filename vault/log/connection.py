"""One SQLite connection, whose errors are Fieldwalk's."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from vault.errors import FieldwalkError, InvalidInputError, StorageError
from vault.log.database import Row

BUSY_SECONDS = 60.0
WRITER_PRAGMAS = (
    "journal_mode = WAL",
    "synchronous = FULL",
    "fullfsync = ON",
    "secure_delete = ON",
    "wal_autocheckpoint = 0",  # wal.py does it, since the pages must be swept
)
_DISK_FULL = {"SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE"}
_DRIVER_ERRORS = (sqlite3.Error, UnicodeEncodeError)


class Connection:
    def __init__(self, target: str, *pragmas: str) -> None:
        try:
            self.raw = sqlite3.connect(
                target, uri=True, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
        except sqlite3.Error as error:
            raise translate(error) from error
        for pragma in ("temp_store = MEMORY", *pragmas):
            self.run(f"PRAGMA {pragma}")

    def run(self, statement: str, *params: Any) -> list[Row]:
        try:
            return self.raw.execute(statement, params).fetchall()
        except _DRIVER_ERRORS as error:
            raise translate(error) from error

    def run_many(self, statement: str, rows: Sequence[Row]) -> None:
        try:
            self.raw.executemany(statement, rows)
        except _DRIVER_ERRORS as error:
            raise translate(error) from error

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.run("BEGIN IMMEDIATE")
        try:
            yield
            self.run("COMMIT")
        finally:
            if self.raw.in_transaction:
                self.run("ROLLBACK")


def translate(error: Exception) -> FieldwalkError:
    if isinstance(error, UnicodeEncodeError):
        return InvalidInputError("a name or id holds a lone surrogate")
    if getattr(error, "sqlite_errorname", None) in _DISK_FULL:
        return StorageError(
            f"the disk that holds the log is full or cannot be written ({error}). Nothing was stored; "
            "delete something or free some space, and send the request again",
            code="disk_full",
        )
    return StorageError(f"SQLite could not use the log: {error}")
