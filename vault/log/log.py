"""`Log`: the tables, and the transactions that write and erase."""

from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, Self

from vault.errors import StorageError
from vault.log.database import Database
from vault.log.erasure import Erasure
from vault.log.flips import Flips
from vault.log.heads import Head, SpaceSummary, read_head, summaries
from vault.log.keys import Keys
from vault.log.memories import Memories
from vault.log.message_hashes import MessageHashes
from vault.log.receipts import Receipt, find_reply
from vault.log.schema import read_meta
from vault.log.setups import Setups
from vault.log.turns import Turns
from vault.log.vectors import Vectors
from vault.log.writes import Write


class Log:
    """Safe to share between threads. `folder` is the data folder, if the log lives in one.

    Only the holder of the folder's lock has a `cache_folder`: another process could save what was erased.
    `new` says that opening it made the store.
    """

    def __init__(
        self, database: Database, folder: Path | None, cleanup: ExitStack, *, locked: bool, new: bool = False
    ) -> None:
        self.database = database
        self.new = new
        self.folder = folder
        self.cache_folder = folder / "index" if folder and locked else None
        self.memories = Memories(database)
        self.turns = Turns(database)
        self.vectors = Vectors(database)
        self.setups = Setups(database)
        self.message_hashes = MessageHashes(database)
        self.flips = Flips(database)
        self.keys = Keys(database)
        self._cleanup = cleanup

    def head(self, space: str) -> Head:
        return read_head(self.database, space)

    def spaces(self) -> list[SpaceSummary]:
        """The spaces that hold a memory or a turn, by name."""
        return summaries(self.database)

    def earlier_reply(self, space: str, receipt: Receipt | None) -> Any:
        return None if receipt is None else find_reply(self.database, space, receipt)

    @contextmanager
    def write(self, space: str, *, reading: Collection[str] = ()) -> Iterator[Write]:
        """All of the block is durable when it ends, or none of it is stored."""
        with self.database.transaction() as transaction:
            yield Write(transaction, space, reading)

    @contextmanager
    def erase(self) -> Iterator[Erasure]:
        """When the block ends, what it erased is in none of the log's files."""
        with self.database.transaction() as transaction:
            erasure = Erasure(transaction)
            yield erasure
        self.purge()

    def purge(self) -> None:
        """Clear the files of erased text. What a crash or a failure leaves undone, the next call does."""
        if due := read_meta(self.database, "purge_due"):
            try:
                try:
                    self._purge(due)
                except StorageError as error:
                    if error.code != "disk_full":
                        raise
                    with self.database.spending_reserve():
                        self._purge(due)
            except StorageError as error:
                raise StorageError(
                    f"the deleted text can no longer be recalled, but may still be on disk: {error}. "
                    "Repeat the delete to finish",
                    code="purge_failed",
                ) from error

    def _purge(self, due: str) -> None:
        self.database.purge()
        with self.database.transaction() as transaction:
            transaction.run("DELETE FROM meta WHERE key = 'purge_due' AND value = ?", due)

    def on_close(self, callback: Callable[[], object]) -> None:
        """It runs while the log is still open."""
        self._cleanup.callback(callback)

    def ping(self) -> None:
        read_meta(self.database, "format")

    def close(self) -> None:
        self._cleanup.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
