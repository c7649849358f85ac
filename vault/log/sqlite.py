"""The log's database as one SQLite file, or in memory."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from vault.errors import FieldwalkError, InvalidInputError, StorageError
from vault.log.database import Row, Sql, Transaction
from vault.log.sweep import sweep

_BUSY_SECONDS = 60.0
_WRITER_PRAGMAS = (
    "journal_mode = WAL",
    "synchronous = FULL",
    "fullfsync = ON",
    "secure_delete = ON",
    f"journal_size_limit = {64 * 2**20}",
)
_DISK_FULL = {"SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE"}
_DRIVER_ERRORS = (sqlite3.Error, UnicodeEncodeError)


class _Connection:
    def __init__(self, target: str, *pragmas: str) -> None:
        try:
            self.raw = sqlite3.connect(
                target, uri=True, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
        except sqlite3.Error as error:
            raise _translate(error) from error
        for pragma in ("temp_store = MEMORY", *pragmas):
            self.run(f"PRAGMA {pragma}")

    def run(self, statement: str, *params: Any) -> list[Row]:
        try:
            return self.raw.execute(statement, params).fetchall()
        except _DRIVER_ERRORS as error:
            raise _translate(error) from error

    def run_many(self, statement: str, rows: Sequence[Row]) -> None:
        try:
            self.raw.executemany(statement, rows)
        except _DRIVER_ERRORS as error:
            raise _translate(error) from error


class SqliteDatabase:
    """One writing connection, and a pool of readers that never wait for it."""

    def __init__(self, path: Path | None, *, read_only: bool = False) -> None:
        if sqlite3.sqlite_version_info < (3, 35):
            raise StorageError(f"this Python has SQLite {sqlite3.sqlite_version}; 3.35 or later is needed")
        self.types = {"name": "TEXT", "bytes": "BLOB"}
        self._path = path
        self._writing = threading.RLock()
        self._readers: list[_Connection] = []
        self._file: BinaryIO | None = None
        self._closed = False
        self._target = ":memory:" if path is None else _uri(path, read_only)
        self._writer = _Connection(self._target, *(("query_only = ON",) if read_only else _WRITER_PRAGMAS))

    def run(self, statement: str, *params: Any) -> list[Row]:
        if self._path is None or self._closed:
            with self._writing:
                return self._writer.run(statement, *params)
        try:
            reader = self._readers.pop()
        except IndexError:
            reader = _Connection(self._target, "query_only = ON")
        try:
            return reader.run(statement, *params)
        finally:
            self._readers.append(reader)

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        with self._writing:
            self._writer.run("BEGIN IMMEDIATE")
            try:
                yield self._writer
                self._writer.run("COMMIT")
            finally:
                if self._writer.raw.in_transaction:
                    self._writer.run("ROLLBACK")

    def has_schema(self, sql: Sql) -> bool:
        return bool(sql.run("SELECT 1 FROM sqlite_master WHERE name = 'meta'"))

    def lock_store(self, transaction: Transaction) -> None:
        """A SQLite transaction already excludes every other writer."""

    def purge(self) -> None:
        if self._path is None:
            return
        deadline = time.monotonic() + _BUSY_SECONDS
        with self._writing:
            try:
                while not self._try_purge(self._path):
                    if time.monotonic() > deadline:
                        raise StorageError("another process, such as a backup, is still reading the log")
                    time.sleep(0.02)
            except OSError as error:
                raise StorageError(f"cannot rewrite the log: {error.strerror}") from error

    def _try_purge(self, path: Path) -> bool:
        self._writer.run("PRAGMA wal_checkpoint(TRUNCATE)")
        with self.transaction():
            if Path(f"{path}-wal").stat().st_size:
                return False
            # Kept open: closing any handle on a file drops all of this process's POSIX locks on it.
            self._file = self._file or path.open("r+b", buffering=0)
            sweep(self._file)
        self._writer.run("PRAGMA shrink_memory")  # or cached pages would bring the old gaps back
        return True

    def copy_to(self, target: Path) -> None:
        """Write one consistent snapshot, holding live rows only. Writers carry on meanwhile."""
        with closing(_Connection(self._target).raw) as source:
            try:
                source.execute("VACUUM INTO ?", (str(target),))
            except sqlite3.Error as error:
                raise _translate(error) from error

    def close(self) -> None:
        with self._writing, ExitStack() as stack:
            self._closed = True
            if self._file:
                stack.callback(self._file.close)
            while self._readers:
                self._readers.pop().raw.close()
            self._writer.raw.close()


def _uri(path: Path, read_only: bool) -> str:
    uri = path.resolve().as_uri()
    if not read_only:
        return uri
    if Path(f"{path}-wal").exists():
        return f"{uri}?mode=ro"
    # With no server about, `mode=ro` would leave empty -wal and -shm files behind.
    return f"{uri}?mode=rw" if os.access(path.parent, os.W_OK) else f"{uri}?immutable=1"


def _translate(error: Exception) -> FieldwalkError:
    if isinstance(error, UnicodeEncodeError):
        return InvalidInputError("a name or id holds a lone surrogate")
    if getattr(error, "sqlite_errorname", None) in _DISK_FULL:
        return StorageError(
            f"the disk that holds the log is full or cannot be written ({error}). Nothing was stored; "
            "free some space and send the request again",
            code="disk_full",
        )
    return StorageError(f"SQLite could not use the log: {error}")
