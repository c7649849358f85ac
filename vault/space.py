"""One loaded space: a vault that follows the log, starting from its index file if it has one."""

import threading
from collections.abc import Sequence

from vault.cache import IndexCache
from vault.locks import ReadWriteLock
from vault.log import Log
from vault.log.heads import Head
from vault.log.memories import Logged
from vault.log.vectors import embedder_changed
from vault.records import Episode
from vault.store import VaultStore
from vault.text_caches import clear_text_caches

SAVED_FROM = 20_000
"""A space with fewer memories is quick enough to index from the log."""

_TOLERATED_GAPS = 1000


class Space:
    """A vault changes only by catching up with the log, so the two cannot disagree after a failed write."""

    def __init__(self, name: str, log: Log, embedder: str, dimension: int, files: IndexCache | None) -> None:
        self.name = name
        self.lock = ReadWriteLock()
        self.users = 0
        self.counted_bytes = 0
        self._catching_up = threading.Lock()
        self._log = log
        self._embedder = embedder
        self._dimension = dimension
        self._files = files
        self._start_afresh()

    def catch_up(self, head: Head) -> None:
        """Of several threads that find it behind, only the first waits for the vault's readers to leave."""
        if self.seq >= head.changed:
            return
        with self._catching_up:
            if self.seq >= head.changed:
                return
            with self.lock.writing():
                try:
                    erased = 0 < self.seq < head.erased
                    self._follow(head)
                    self._save_if_due(head)
                except BaseException:
                    self._start_afresh()
                    raise
            if erased:  # perhaps by another replica
                clear_text_caches()

    def save(self) -> None:
        """The caller holds `lock`."""
        if self._files:
            self._files.save(self.vault, self.seq)
            self._saved_seq, self._saved_count, self.lacks_file = self.seq, self.vault.added, False

    def _start_afresh(self) -> None:
        self.vault = VaultStore(self.name, self._dimension)
        self.seq = 0
        self._saved_seq = self._saved_count = 0
        self.lacks_file = False

    def _follow(self, head: Head) -> None:
        if self.seq and self.seq >= head.rebuilt:
            self._apply(head.seq)
            usable = True
        else:
            usable = self._resume(head)
        # A removed memory leaves a gap, which only a rebuild closes.
        if not usable or self.vault.added > 2 * len(self.vault) + _TOLERATED_GAPS:
            self._start_afresh()
            if self._files:
                self._files.drop(self.name)
            self._apply(head.seq)

    def _resume(self, head: Head) -> bool:
        """Catch up from the space's file. False if there is none, or it is not of this log's history."""
        self._start_afresh()
        saved = self._files and self._files.load(self.name, range(head.rebuilt, head.seq + 1))
        if not saved:
            return False
        self.vault, self.seq = saved
        self._saved_seq, self._saved_count = self.seq, self.vault.added
        newest = self.vault.newest()
        self._apply(head.seq)
        if newest and self.vault.get(newest.id) and not self._log.memories.get(self.name, newest.id):
            return False
        return len(self.vault) == head.memories

    def _apply(self, upto: int) -> None:
        memories = self._log.memories
        events = memories.events(self.name, self.seq, upto)
        self.vault.remove(events.removed)
        amended = memories.episodes(self.name, list(filter(self.vault.get, events.amended)), upto)
        self.vault.replace(self._usable(amended), events.reworded)
        for page in memories.added(self.name, self.seq, upto):
            self.vault.add(self._usable(page))
        self.vault.link([link for batch in events.links.values() for link in batch])
        self.seq = upto

    def _usable(self, page: Sequence[Logged]) -> list[Episode]:
        if foreign := {logged.embedder for logged in page} - {self._embedder}:
            raise embedder_changed(foreign.pop(), self._embedder)
        return [logged.episode for logged in page]

    def _save_if_due(self, head: Head) -> None:
        """Each time the space grows by a tenth, so that a write's share stays flat. An erasure only deletes
        the file, since writing it costs as much as the space is large."""
        grown = self.vault.added - self._saved_count >= max(SAVED_FROM, self._saved_count // 10)
        if grown:
            self.save()
        elif self._files and 0 < self._saved_seq < head.erased:
            self._files.drop(self.name)
            self._saved_seq, self.lacks_file = 0, True
