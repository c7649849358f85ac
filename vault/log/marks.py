"""Marks: a space's notes from a hash to a short value. They hold no text, and outlive every erasure."""

from collections.abc import Mapping, Sequence

from vault.log.database import Database, in_groups, slots


class Marks:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, space: str, keys: Sequence[str]) -> dict[str, str]:
        found: dict[str, str] = {}
        for group in in_groups(keys):
            statement = f"SELECT key, value FROM marks WHERE space = ? AND key IN ({slots(group)})"
            found.update(self._database.run(statement, space, *group))
        return found

    def put(self, space: str, marks: Mapping[str, str]) -> None:
        if marks:
            with self._database.transaction() as transaction:
                transaction.run_many(
                    "INSERT INTO marks VALUES (?, ?, ?) "
                    "ON CONFLICT (space, key) DO UPDATE SET value = excluded.value",
                    [(space, *mark) for mark in sorted(marks.items())],
                )
