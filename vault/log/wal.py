"""Checkpoints of SQLite's write-ahead log, each followed by a sweep of the pages that it wrote."""

from pathlib import Path

from vault.errors import StorageError
from vault.log.connection import WRITER_PRAGMAS, Connection
from vault.log.reserve import Reserve
from vault.log.sweep import ALL, Sweeper


class Wal:
    """The caller keeps this process's other writers out."""

    def __init__(self, path: Path, writer: Connection) -> None:
        self._path = Path(f"{path}-wal")
        self._writer = writer
        self._sweeper = Sweeper(path)
        # A connection cannot checkpoint inside its own transaction, and the writer's holds the lock.
        self._checkpointer = Connection(path.resolve().as_uri(), *WRITER_PRAGMAS, "busy_timeout = 50")
        self._limit = Reserve(path.parent).wal_bytes
        writer.run(f"PRAGMA journal_size_limit = {self._limit}")

    def is_long(self) -> bool:
        """SQLite cuts the file back to the limit whenever it starts it over."""
        return self._path.stat().st_size > self._limit

    def checkpoint(self) -> int | None:
        """The sweep's progress through the file, or None if a reader still needs part of the log."""
        try:
            with self._writer.transaction():
                progress = self._sweeper.progress()
                try:
                    [(busy, frames, copied)] = self._checkpointer.run("PRAGMA wal_checkpoint(PASSIVE)")
                except StorageError:
                    self._sweeper.stamp(progress)  # the log keeps its frames, so the next try sweeps them
                    raise
                whole = not busy and frames == copied
                self._sweeper.stamp(progress := self._sweeper.sweep(frames, progress) if whole else progress)
        except OSError as error:
            raise StorageError(f"cannot rewrite the log: {error.strerror}") from error
        return progress if whole else None

    def checkpoint_if_possible(self) -> bool:
        """What is committed is safe in the log, so a failure loses nothing. A delete would report it."""
        try:
            return self.checkpoint() is not None
        except StorageError:
            return False

    def truncate(self) -> bool:
        """Empty the log's file after a checkpoint. Whether no file has a stale copy of anything."""
        [(busy, _, _)] = self._checkpointer.run("PRAGMA wal_checkpoint(TRUNCATE)")
        self._writer.run("PRAGMA shrink_memory")  # or cached pages would bring the old gaps back
        return not busy and self._sweeper.progress() == ALL

    def close(self) -> None:
        """After every other connection: closing the sweeper's handle drops this process's locks."""
        self._checkpointer.raw.close()
        self._sweeper.close()
