"""Marks: a space's notes from a hash to a short value. They hold no text, and outlive every erasure."""

from collections.abc import Iterator, Mapping, Sequence

from vault.log.database import Database, Sql, in_groups, slots


class Marks:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, space: str, keys: Sequence[str]) -> dict[str, str]:
        return read_marks(self._database, space, keys)

    def all(self, space: str) -> Iterator[tuple[str, str]]:
        """By key, read a page at a time so that no read is held open."""
        statement = "SELECT key, value FROM marks WHERE space = ? AND key > ? ORDER BY key LIMIT 1000"
        last = ""
        while rows := self._database.run(statement, space, last):
            yield from rows
            last = rows[-1][0]

    def spaces(self) -> list[str]:
        return [name for (name,) in self._database.run("SELECT DISTINCT space FROM marks ORDER BY space")]

    def put(self, space: str, marks: Mapping[str, str]) -> None:
        if marks:
            with self._database.transaction() as transaction:
                transaction.run_many(
                    "INSERT INTO marks VALUES (?, ?, ?) "
                    "ON CONFLICT (space, key) DO UPDATE SET value = excluded.value",
                    [(space, *mark) for mark in sorted(marks.items())],
                )


def read_marks(sql: Sql, space: str, keys: Sequence[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for group in in_groups(keys):
        statement = f"SELECT key, value FROM marks WHERE space = ? AND key IN ({slots(group)})"
        found.update(sql.run(statement, space, *group))
    return found
