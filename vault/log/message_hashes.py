"""The hashes by which a space knows messages that clients send again, each with a short value.

They hold no text, and outlive every erasure. Their table is `marks`.
"""

from collections.abc import Iterator, Mapping, Sequence

from vault.log.database import Database, Sql, in_groups, slots


class MessageHashes:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, space: str, keys: Sequence[str]) -> dict[str, str]:
        return read_hashes(self._database, space, keys)

    def all(self, space: str) -> Iterator[tuple[str, str]]:
        """By key, read a page at a time so that no read is held open."""
        statement = "SELECT key, value FROM marks WHERE space = ? AND key > ? ORDER BY key LIMIT 1000"
        last = ""
        while rows := self._database.run(statement, space, last):
            yield from rows
            last = rows[-1][0]

    def spaces(self) -> list[str]:
        return [name for (name,) in self._database.run("SELECT DISTINCT space FROM marks ORDER BY space")]

    def put(self, space: str, hashes: Mapping[str, str]) -> None:
        if hashes:
            with self._database.transaction() as transaction:
                transaction.run_many(
                    "INSERT INTO marks VALUES (?, ?, ?) "
                    "ON CONFLICT (space, key) DO UPDATE SET value = excluded.value",
                    [(space, *pair) for pair in sorted(hashes.items())],
                )


def read_hashes(sql: Sql, space: str, keys: Sequence[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for group in in_groups(keys):
        statement = f"SELECT key, value FROM marks WHERE space = ? AND key IN ({slots(group)})"
        found.update(sql.run(statement, space, *group))
    return found
