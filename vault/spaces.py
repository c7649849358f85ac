"""The spaces held in memory: each a vault that follows the log, loaded on demand and evicted when idle."""

import threading
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass

from vault.cache import IndexCache
from vault.errors import StorageError
from vault.log import Log
from vault.records import Episode
from vault.space import Space
from vault.store import VaultStore

SAVE_AFTER_SECONDS = 60.0
"""How long after an erasure an index file is written again, so that a run of deletes pays for one."""


@dataclass(frozen=True, slots=True)
class View:
    """A vault exactly as it stood after write `seq` of its space, and the space's digestive state."""

    vault: VaultStore
    seq: int
    digestion: bytes | None


class Spaces:
    def __init__(self, log: Log, embedder: str, dimension: int, budget_bytes: int) -> None:
        self.nbytes = 0
        self._log = log
        self._embedder = embedder
        self._dimension = dimension
        self._budget = budget_bytes
        self._files = IndexCache(log.cache_folder, embedder, dimension) if log.cache_folder else None
        self._guard = threading.Lock()
        self._loaded: OrderedDict[str, Space] = OrderedDict()
        self._saving = threading.Lock()
        self._timer: threading.Timer | None = None
        log.on_close(self._save_missing_files)

    def __len__(self) -> int:
        return len(self._loaded)

    @contextmanager
    def open(self, names: Sequence[str], *, changing: str | None = None) -> Iterator[list[View]]:
        """Up-to-date views of distinct spaces, which stand still until the block ends.

        The vault of `changing` is held alone. The caller may change it, and must put it back as it was.
        """
        with ExitStack() as stack:
            held = [stack.enter_context(self._use(name)) for name in names]
            heads = [self._log.head(name) for name in names]
            for space, head in zip(held, heads, strict=True):
                space.catch_up(head)
            for space in sorted(held, key=lambda space: space.name):
                stack.enter_context(space.lock.writing() if space.name == changing else space.lock.reading())
            if all(space.seq >= head.changed for space, head in zip(held, heads, strict=True)):
                yield [
                    View(s.vault, max(s.seq, h.seq), h.digestion) for s, h in zip(held, heads, strict=True)
                ]
                return
        # Another thread's catch-up failed, and emptied a vault before it could be locked.
        with self.open(names, changing=changing) as views:
            yield views

    def purge(self, erased: Iterable[str] = ()) -> None:
        """Let go of erased text now, not at a space's next use: in these spaces and in every index file."""
        due = {name for name in erased if name in self._loaded}
        if self._files:
            for label in self._files.tidy():
                head = self._log.head(label.space)
                if not head.rebuilt <= label.seq <= head.seq:
                    self._files.drop(label.space)
                elif label.seq < min(head.erased, head.changed):
                    due.add(label.space)
        for name in sorted(due):
            with self.open([name]):
                pass
        with self._guard:
            if self._timer is None and any(
                self._loaded[name].lacks_file for name in due & self._loaded.keys()
            ):
                self._timer = threading.Timer(SAVE_AFTER_SECONDS, self._save_missing_files)
                self._timer.daemon = True
                self._timer.start()

    def _save_missing_files(self) -> None:
        """Write the index files that erasures have deleted."""
        with self._saving:
            with self._guard:
                if self._timer:
                    self._timer.cancel()
                self._timer = None
                names = [name for name, space in self._loaded.items() if space.lacks_file]
            for name in names:
                # A missing file only slows the next start.
                with suppress(StorageError), self._use(name) as space, self.open([name]):
                    space.save()

    @contextmanager
    def _use(self, name: str) -> Iterator[Space]:
        with self._guard:
            space = self._loaded.get(name) or Space(
                name, self._log, self._embedder, self._dimension, self._files
            )
            self._loaded[name] = space
            self._loaded.move_to_end(name)
            space.users += 1
        try:
            yield space
        finally:
            with self._guard:
                space.users -= 1
                if not space.users:
                    self._settle(space)

    def _settle(self, space: Space) -> None:
        """Count an idle space's size, and evict others until the rest fit. The latest one always stays."""
        size = space.vault.nbytes
        self.nbytes += size - space.counted_bytes
        space.counted_bytes = size
        if not len(space.vault):
            self._evict(space)
        while self.nbytes > self._budget:
            idle = next(
                (each for each in self._loaded.values() if not each.users and each is not space), None
            )
            if idle is None:
                return
            self._evict(idle)

    def _evict(self, space: Space) -> None:
        del self._loaded[space.name]
        self.nbytes -= space.counted_bytes


@contextmanager
def staged(vault: VaultStore, episode: Episode) -> Iterator[None]:
    """Let a turn read its own statement before that is committed."""
    vault.add([episode])
    try:
        yield
    finally:
        vault.remove([episode.memory.id])
