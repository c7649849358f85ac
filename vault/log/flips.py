"""Live flips of the behaviour flags, kept as their history."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from vault.log.database import Database


@dataclass(frozen=True, slots=True)
class Flip:
    """A `value` of None drops the flip, and the flag goes back to its configured value."""

    flag: str
    value: bool | None
    at: datetime
    by: str | None


class Flips:
    def __init__(self, database: Database) -> None:
        self._database = database

    def current(self) -> dict[str, bool]:
        latest = "SELECT MAX(seq) FROM flips GROUP BY flag"
        rows = self._database.run(f"SELECT flag, value FROM flips WHERE seq IN ({latest})")
        return {flag: bool(value) for flag, value in rows if value is not None}

    def history(self) -> list[Flip]:
        return [
            Flip(flag, None if value is None else bool(value), datetime.fromisoformat(at), by)
            for flag, value, at, by in self._database.run(
                "SELECT flag, value, at, author FROM flips ORDER BY seq"
            )
        ]

    def record(self, values: Mapping[str, bool | None], by: str | None) -> None:
        now = datetime.now(UTC).isoformat()
        with self._database.transaction() as transaction:
            self._database.lock_store(transaction)
            transaction.run_many(
                "INSERT INTO flips VALUES ((SELECT COALESCE(MAX(seq), 0) + 1 FROM flips), ?, ?, ?, ?)",
                [(flag, None if value is None else int(value), now, by) for flag, value in values.items()],
            )
