"""The log's database in PostgreSQL.

Nothing here outlives a transaction (no prepared statements, session locks or LISTEN), so it works behind a
pooler in transaction mode.
"""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

import psycopg
from psycopg import errors
from psycopg.conninfo import conninfo_to_dict
from psycopg_pool import ConnectionPool

from vault.errors import FieldwalkError, InvalidInputError, StorageError
from vault.log.database import Row, Sql, StaleWriteError, Transaction

_POOL_SIZE = 16
_WAIT_SECONDS = 5
_STORE_LOCK = int.from_bytes(b"fieldwk")


class _Connection:
    def __init__(self, raw: psycopg.Connection[Row]) -> None:
        self.raw = raw

    def run(self, statement: str, *params: Any) -> list[Row]:
        cursor = self.raw.execute(statement.replace("?", "%s"), params, binary=True)
        return cursor.fetchall() if cursor.rownumber is not None else []

    def run_many(self, statement: str, rows: Sequence[Row]) -> None:
        if len(rows) == 1:
            self.run(statement, *rows[0])
        elif rows:
            self.raw.cursor().executemany(statement.replace("?", "%s"), rows)


class PostgresDatabase:
    def __init__(self, url: str, *, read_only: bool = False) -> None:
        self.types = {"name": 'TEXT COLLATE "C"', "bytes": "BYTEA"}
        self._begin = "BEGIN ISOLATION LEVEL READ COMMITTED" + (" READ ONLY" if read_only else "")
        options: dict[str, Any] = {"autocommit": True, "prepare_threshold": None}
        options["client_encoding"] = "UTF8"  # or a SQL_ASCII database would give its text as bytes
        if "connect_timeout" not in _parse(url):
            options["connect_timeout"] = _WAIT_SECONDS
        with _translated():
            psycopg.connect(url, **options).close()  # a pool would report a wrong password as a timeout
        self._pool: ConnectionPool[psycopg.Connection[Row]] = ConnectionPool(
            url,
            kwargs=options,
            min_size=1,
            max_size=_POOL_SIZE,
            timeout=_WAIT_SECONDS,
            reconnect_timeout=_WAIT_SECONDS,
            open=True,
        )

    def run(self, statement: str, *params: Any) -> list[Row]:
        with self._started(statement, params) as (_, rows):
            return rows

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        with self._started(self._begin, ()) as (connection, _):
            try:
                yield connection
            except BaseException:
                if not connection.raw.closed:
                    connection.raw.rollback()
                raise
            connection.raw.commit()

    @contextmanager
    def _started(self, statement: str, params: Row) -> Iterator[tuple[_Connection, list[Row]]]:
        """Run a first statement that is safe to repeat, passing over connections that a restart killed."""
        with _translated():
            for attempts_left in range(_POOL_SIZE, -1, -1):
                connection = _Connection(self._pool.getconn())
                try:
                    try:
                        rows = connection.run(statement, *params)
                    except psycopg.OperationalError:
                        if connection.raw.closed and attempts_left:
                            continue
                        raise
                    yield connection, rows
                    return
                finally:
                    self._pool.putconn(connection.raw)

    def has_schema(self, sql: Sql) -> bool:
        found = sql.run("SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'meta'")
        return bool(found)

    def lock_store(self, transaction: Transaction) -> None:
        transaction.run(f"SELECT 1 FROM pg_advisory_xact_lock({_STORE_LOCK})")

    def purge(self) -> None:
        """Dead rows and WAL belong to the database server. docs/postgresql.md says what that leaves."""

    def spending_reserve(self) -> AbstractContextManager[None]:
        return nullcontext()

    def close(self) -> None:
        self._pool.close()


def _parse(url: str) -> dict[str, Any]:
    try:
        return dict(conninfo_to_dict(url))
    except psycopg.Error:
        # The driver's message would repeat the URL, password and all.
        raise InvalidInputError(
            "the database URL is malformed; write postgresql://user:password@host/database",
            param="database_url",
        ) from None


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except (psycopg.Error, UnicodeEncodeError) as error:
        raise _translate(error) from None


def _translate(error: Exception) -> FieldwalkError:
    if isinstance(error, errors.DeadlockDetected | errors.SerializationFailure):
        return StaleWriteError("two writes needed the same spaces at once; send the request again")
    if isinstance(error, errors.UntranslatableCharacter):
        return InvalidInputError(
            "a name holds a character that the database's encoding lacks; use a UTF8 one"
        )
    if isinstance(error, psycopg.DataError | UnicodeEncodeError):
        return InvalidInputError("a name or id holds NUL or a lone surrogate")
    # Only the first line: the detail below it can quote a row.
    cause = str(error).partition("\n")[0]
    if isinstance(error, errors.DiskFull):
        return StorageError(f"PostgreSQL's disk is full ({cause}). Nothing was stored", code="disk_full")
    return StorageError(f"PostgreSQL could not use the log: {cause}")
