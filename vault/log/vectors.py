"""Which embedder the stored vectors belong to, and replacing them with another's."""

from collections.abc import Iterator, Sequence

from vault.errors import StorageError
from vault.log.codec import MEMORY_COLUMNS, pack_passages, unpack_memory
from vault.log.database import Database, Transaction
from vault.log.schema import read_meta, write_meta
from vault.records import Episode, Memory

_BATCH = 64


class Vectors:
    def __init__(self, database: Database) -> None:
        self._database = database

    def embedder(self) -> str | None:
        return read_meta(self._database, "embedder")

    def claim(self, embedder: str) -> None:
        """Make sure that this embedder can use the store. A store with no memories takes any."""
        with self._database.transaction() as transaction:
            self._database.lock_store(transaction)
            stored = read_meta(transaction, "embedder")
            if read_meta(transaction, "reindexing"):
                raise StorageError(
                    f"a reindex to the embedder {stored} was interrupted; run `fieldwalk reindex` to finish",
                    code="embedder_changed",
                )
            if stored != embedder:
                if transaction.run("SELECT 1 FROM memories LIMIT 1"):
                    raise embedder_changed(str(stored), embedder)
                _switch(transaction, embedder)

    def begin(self, embedder: str) -> None:
        """Close the store to servers until `finish`."""
        with self._database.transaction() as transaction:
            self._database.lock_store(transaction)
            if read_meta(transaction, "embedder") != embedder:
                _switch(transaction, embedder)
                write_meta(transaction, "reindexing", "yes")

    def count_foreign(self, embedder: str) -> int:
        return int(self._database.run("SELECT COUNT(*) FROM memories WHERE embedder <> ?", embedder)[0][0])

    def foreign(self, embedder: str) -> Iterator[tuple[str, str, list[Memory]]]:
        """(space, setup, memories) in batches, for the memories that another embedder embedded."""
        for (space,) in self._database.run("SELECT space FROM spaces ORDER BY space"):
            position = (0, 0)
            while rows := self._database.run(
                f"SELECT seq, part, setup, {MEMORY_COLUMNS} FROM memories WHERE space = ? "
                f"AND (seq, part) > (?, ?) AND embedder <> ? ORDER BY seq, part LIMIT {_BATCH}",
                *(space, *position, embedder),
            ):
                for setup in {row[2] for row in rows}:
                    yield space, setup, [unpack_memory(row[3:]) for row in rows if row[2] == setup]
                position = rows[-1][:2]

    def replace(self, space: str, episodes: Sequence[Episode], embedder: str) -> None:
        with self._database.transaction() as transaction:
            transaction.run(
                "UPDATE spaces SET head = head + 1, changed = head + 1, rebuilt = head + 1 WHERE space = ?",
                space,
            )
            transaction.run_many(
                "UPDATE memories SET spans = ?, vectors = ?, embedder = ? WHERE space = ? AND id = ?",
                [(*pack_passages(each.passages), embedder, space, each.memory.id) for each in episodes],
            )

    def finish(self) -> None:
        with self._database.transaction() as transaction:
            transaction.run("DELETE FROM meta WHERE key = 'reindexing'")


def _switch(transaction: Transaction, embedder: str) -> None:
    """Sessions restart, since their fields lie in the old vector space."""
    write_meta(transaction, "embedder", embedder)
    transaction.run("UPDATE sessions SET state = NULL, epoch = epoch + 1")


def embedder_changed(stored: str, configured: str) -> StorageError:
    return StorageError(
        f"the stored vectors were made by the embedder {stored!r}, but the settings name {configured!r}. "
        "Go back to the earlier one, or run `fieldwalk reindex` with the new settings to embed them again",
        code="embedder_changed",
    )
