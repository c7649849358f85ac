"""The seam between the log and a SQL database. Statements are written once, with `?` parameters."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol, TypeVar

from vault.errors import ConflictError

Row = tuple[Any, ...]
T = TypeVar("T")


class StaleWriteError(ConflictError):
    """Another writer changed what this write was based on. Nothing was stored, and a retry is safe."""

    code = "contended"


class Sql(Protocol):
    def run(self, statement: str, *params: Any) -> list[Row]: ...


class Transaction(Sql, Protocol):
    def run_many(self, statement: str, rows: Sequence[Row]) -> None: ...


class Database(Sql, Protocol):
    """`run` reads outside any transaction. Driver errors surface as `vault.errors`."""

    types: dict[str, str]
    """The dialect's names for the column types that the schema leaves open."""

    def transaction(self) -> AbstractContextManager[Transaction]:
        """Atomic, and durable once the block ends."""

    def has_schema(self, sql: Sql) -> bool: ...

    def lock_store(self, transaction: Transaction) -> None:
        """Keep out every other transaction that calls this, until this one ends."""

    def purge(self) -> None:
        """Remove what deleted rows left in the database's files, as far as a client can."""

    def spending_reserve(self) -> AbstractContextManager[None]:
        """Let this thread's writes use the room that is kept for deletes on a full disk, if any is."""

    def close(self) -> None: ...


def slots(values: Sequence[object]) -> str:
    return ", ".join("?" * len(values))


def in_groups(values: Sequence[T], size: int = 500) -> Iterator[Sequence[T]]:
    """Slices short enough to be the parameters of one statement."""
    for start in range(0, len(values), size):
        yield values[start : start + size]
