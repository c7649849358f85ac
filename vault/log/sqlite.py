"""The log's database as one SQLite file, or in memory."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from vault.errors import StorageError
from vault.log.connection import BUSY_SECONDS, WRITER_PRAGMAS, Connection, translate
from vault.log.database import Row, Sql, Transaction
from vault.log.reserve import Reserve
from vault.log.sweep import ALL
from vault.log.wal import Wal

_ANY_SIZE = 2**32 - 2


class SqliteDatabase:
    """One writing connection, and a pool of readers that never wait for it."""

    def __init__(self, path: Path | None, *, read_only: bool = False, reserve: Reserve | None = None) -> None:
        if sqlite3.sqlite_version_info < (3, 35):
            raise StorageError(f"this Python has SQLite {sqlite3.sqlite_version}; 3.35 or later is needed")
        self.types = {"name": "TEXT", "bytes": "BLOB"}
        self._path = path
        self._writing = threading.RLock()
        self._readers: list[Connection] = []
        self._closed = False
        self._target = ":memory:" if path is None else _uri(path, read_only)
        self._writer = Connection(self._target, *(("query_only = ON",) if read_only else WRITER_PRAGMAS))
        self._reserve = reserve
        self._short_of_room = reserve is not None
        self._wal = None if path is None or read_only else Wal(path, self._writer)

    def run(self, statement: str, *params: Any) -> list[Row]:
        if self._path is None or self._closed:
            with self._writing:
                return self._writer.run(statement, *params)
        try:
            reader = self._readers.pop()
        except IndexError:
            reader = Connection(self._target, "query_only = ON")
        try:
            return reader.run(statement, *params)
        finally:
            self._readers.append(reader)

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        with self._writing:
            if self._short_of_room:
                self._refill_reserve()
            try:
                with self._writer.transaction():
                    yield self._writer
            except StorageError as error:
                if self._wal and error.code == "disk_full":
                    self._wal.checkpoint_if_possible()  # which lets the next write start the file over
                raise
            if self._wal and self._wal.is_long():
                self._wal.checkpoint_if_possible()

    def has_schema(self, sql: Sql) -> bool:
        return bool(sql.run("SELECT 1 FROM sqlite_master WHERE name = 'meta'"))

    def lock_store(self, transaction: Transaction) -> None:
        """A SQLite transaction already excludes every other writer."""

    def purge(self) -> None:
        """Other writes get their turn between its steps."""
        deadline = time.monotonic() + BUSY_SECONDS
        while self._wal:
            with self._writing:
                progress = self._wal.checkpoint()
                if progress == ALL and self._wal.truncate():
                    return
            if progress not in (None, ALL):
                deadline = time.monotonic() + BUSY_SECONDS
            elif time.monotonic() > deadline:
                raise StorageError("another process, such as a backup, is still reading the log")
            time.sleep(0.005)

    @contextmanager
    def spending_reserve(self) -> Iterator[None]:
        with self._writing:
            if self._reserve:
                self._reserve.release()
            self._short_of_room = False
            self._writer.run(f"PRAGMA max_page_count = {_ANY_SIZE}")
            try:
                if self._wal and self._wal.checkpoint_if_possible():
                    self._wal.truncate()
                yield
            finally:
                self._refill_reserve()

    def _refill_reserve(self) -> None:
        """While the reserve is short, the file may not grow: writes must make do with its free pages."""
        self._short_of_room = self._reserve is not None and not self._reserve.refill()
        self._writer.run(f"PRAGMA max_page_count = {1 if self._short_of_room else _ANY_SIZE}")

    def copy_to(self, target: Path) -> None:
        """Write one consistent snapshot, holding live rows only. Writers carry on meanwhile."""
        with closing(Connection(self._target).raw) as source:
            try:
                source.execute("VACUUM INTO ?", (str(target),))
            except sqlite3.Error as error:
                raise translate(error) from error

    def close(self) -> None:
        with self._writing:
            self._closed = True
            while self._readers:
                self._readers.pop().raw.close()
            wal, self._wal = self._wal, None
            if wal:
                wal.checkpoint_if_possible()  # before SQLite makes one that is not swept
            self._writer.raw.close()
            if wal:
                wal.close()


def _uri(path: Path, read_only: bool) -> str:
    uri = path.resolve().as_uri()
    if not read_only:
        return uri
    if Path(f"{path}-wal").exists():
        return f"{uri}?mode=ro"
    # With no server about, `mode=ro` would leave empty -wal and -shm files behind.
    return f"{uri}?mode=rw" if os.access(path.parent, os.W_OK) else f"{uri}?immutable=1"
