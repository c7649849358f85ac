"""Where each space's log stands. Every write to a space takes its next sequence number here."""

from collections.abc import Collection
from dataclasses import dataclass

from fieldwalk.reports import SpaceSummary as SpaceSummary
from vault.log.database import Row, Sql, Transaction

_COLUMNS = "head, changed, erased, rebuilt, digestion, memories"


@dataclass(frozen=True, slots=True)
class Head:
    """`seq` numbers the latest write. The next three number the latest write that changed the vault, that
    erased something, and that made every earlier copy of the vault useless. `memories` counts the
    live ones."""

    seq: int = 0
    changed: int = 0
    erased: int = 0
    rebuilt: int = 0
    digestion: bytes | None = None
    memories: int = 0


def read_head(sql: Sql, space: str) -> Head:
    return _head(sql.run(f"SELECT {_COLUMNS} FROM spaces WHERE space = ?", space))


def advance(transaction: Transaction, space: str, *, holding: Collection[str] = ()) -> dict[str, Head]:
    """Take the space's next number, and hold its row and those of `holding` until the transaction ends.

    The row lock is what orders a space: writes commit in the order of their numbers. Rows are taken in
    name order, so that two writers cannot each wait for the other.
    """
    heads = {}
    for name in sorted({space, *holding}):
        if name == space:
            statement = (
                "INSERT INTO spaces (space, head) VALUES (?, 1) "
                "ON CONFLICT (space) DO UPDATE SET head = spaces.head + 1"
            )
        else:
            statement = "UPDATE spaces SET head = head WHERE space = ?"
        heads[name] = _head(transaction.run(f"{statement} RETURNING {_COLUMNS}", name))
    return heads


def summaries(sql: Sql) -> list[SpaceSummary]:
    rows = sql.run(
        "SELECT space, memories, (SELECT COUNT(*) FROM turns WHERE turns.space = spaces.space) "
        "FROM spaces ORDER BY space"
    )
    return [SpaceSummary(*row) for row in rows if row[1] or row[2]]


def _head(rows: list[Row]) -> Head:
    return Head(*rows[0]) if rows else Head()
