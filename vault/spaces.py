"""The spaces held in memory: each a vault that follows the log, loaded on demand and evicted when idle."""

import threading
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from vault.locks import ReadWriteLock
from vault.log import Log
from vault.log.heads import Head
from vault.log.vectors import embedder_changed
from vault.records import Episode
from vault.store import VaultStore


@dataclass(frozen=True, slots=True)
class View:
    """A vault exactly as it stood after write `seq` of its space, and the space's digestive state."""

    vault: VaultStore
    seq: int
    digestion: bytes | None


class Space:
    """A vault changes only by catching up with the log, so the two cannot disagree after a failed write."""

    def __init__(self, name: str, log: Log, embedder: str, dimension: int) -> None:
        self.name = name
        self.lock = ReadWriteLock()
        self.users = 0
        self.counted_bytes = 0
        self._log = log
        self._embedder = embedder
        self._dimension = dimension
        self._start_afresh()

    def catch_up(self, head: Head) -> None:
        if self.seq >= head.changed:
            return
        with self.lock.writing():
            if self.seq >= head.changed:
                return
            if self.seq < head.rebuilt:
                self._start_afresh()
            try:
                self._apply(head.seq)
            except BaseException:
                self._start_afresh()
                raise

    def _start_afresh(self) -> None:
        self.vault = VaultStore(self.name, self._dimension)
        self.seq = 0

    def _apply(self, upto: int) -> None:
        removed, links = self._log.memories.events(self.name, self.seq, upto)
        self.vault.remove(removed)
        for page in self._log.memories.added(self.name, self.seq, upto):
            if foreign := {logged.embedder for logged in page} - {self._embedder}:
                raise embedder_changed(foreign.pop(), self._embedder)
            self.vault.add([logged.episode for logged in page])
        self.vault.link([link for batch in links.values() for link in batch])
        self.seq = upto


class Spaces:
    def __init__(self, log: Log, embedder: str, dimension: int, budget_bytes: int) -> None:
        self.nbytes = 0
        self._log = log
        self._embedder = embedder
        self._dimension = dimension
        self._budget = budget_bytes
        self._guard = threading.Lock()
        self._loaded: OrderedDict[str, Space] = OrderedDict()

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

    def erased(self, name: str) -> None:
        """Let go of erased text now, and not at the space's next use."""
        if name in self._loaded:
            with self.open([name]):
                pass

    @contextmanager
    def _use(self, name: str) -> Iterator[Space]:
        with self._guard:
            space = self._loaded.get(name) or Space(name, self._log, self._embedder, self._dimension)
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
