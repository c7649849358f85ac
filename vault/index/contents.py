"""All the indexes of one vault, and the changes that keep them in step."""

from collections.abc import Iterable, Sequence

from vault.field import Span
from vault.index.dense import DenseIndex
from vault.index.dumps import Dump, Parts
from vault.index.keywords import KeywordIndex
from vault.index.labels import LabelIndex
from vault.index.links import LinkIndex
from vault.index.memories import MemoryTable
from vault.index.rows import RowTable
from vault.index.speakers import Speakers
from vault.index.subjects import full_title, subject_keys
from vault.records import Episode, Link, Memory, Passage
from vault.terms import terms

_BYTES_WHEN_EMPTY = 6000
_ALLOCATED_PER_BYTE = 1.1


class Contents:
    """`version` counts the changes."""

    def __init__(self, space: str, dimension: int) -> None:
        self.space = space
        self.version = 0
        self._memories = MemoryTable()
        self._table = RowTable()
        self._speakers = Speakers()
        self._links = LinkIndex()
        self._keywords = KeywordIndex()
        self._dense = DenseIndex(dimension)
        self._labels = LabelIndex()
        searched = self._keywords, self._dense, self._labels
        self._indexes = self._memories, self._table, self._speakers, self._links, *searched

    def __len__(self) -> int:
        return len(self._memories)

    @property
    def added(self) -> int:
        """How many memories have taken up room. Removing one does not give it back."""
        return self._memories.added

    @property
    def nbytes(self) -> int:
        return _BYTES_WHEN_EMPTY + int(_ALLOCATED_PER_BYTE * sum(index.nbytes for index in self._indexes))

    def add(self, episodes: Sequence[Episode]) -> None:
        """Index episodes, in log order. A system prompt is kept but gets no row, so it is never recalled."""
        vectors = []
        for episode in episodes:
            memory = episode.memory
            speaker = self._speakers.add(memory)
            self._memories.add(memory)
            self._labels.add(memory)
            self._index_terms(memory, self._table.add(memory, speaker, passages := _indexed(episode)))
            vectors += [passage.vector for passage in passages]
        self._dense.add(vectors)
        self.version += 1

    def replace(self, episodes: Iterable[Episode], reworded: Iterable[str]) -> None:
        """Put new versions in their memories' places, as if those had been added. The `reworded` lose
        their links, which were found in other words. Unknown ids are ignored."""
        for episode in episodes:
            memory, passages = episode.memory, _indexed(episode)
            if (order := self._memories.find(memory.id)) is None:
                continue
            old = self._unindex(order)
            self._memories.replace(order, memory)
            self._labels.replace(order, memory)
            self._dense.replace(old, [passage.vector for passage in passages])
            self._keywords.shift(old.stop, len(passages) - len(old))
            speaker = self._speakers.add(memory)
            self._index_terms(memory, self._table.replace(order, memory, speaker, passages))
            self._refold(memory.id)
        for memory_id in reworded:
            self._unlink(memory_id)
        self._dense.encode()
        self.version += 1

    def remove(self, memory_ids: Iterable[str]) -> None:
        """Afterwards the store ranks exactly as if these had never been added. Unknown ids are ignored."""
        rows: list[int] = []
        for memory in filter(None, map(self.get, memory_ids)):
            order = self.order(memory.id)
            self._unlink(memory.id)
            rows += self._unindex(order)
            self._labels.remove(order)
            self._memories.remove(order)
        self._dense.remove(rows)
        self.version += 1

    def link(self, links: Sequence[Link]) -> None:
        """A repeated memory leaves recall to its repeat, unless a period is asked for. Neither end of a
        retraction is recalled at all."""
        for link in links:
            if link.newer != link.older and self.get(link.newer) and self.get(link.older):
                self._links.add(link)
                self._refold(link.older)
                self._refold(link.newer)
        self.version += 1

    def get(self, memory_id: str) -> Memory | None:
        order = self._memories.find(memory_id)
        return None if order is None else self._memories[order]

    def in_use(self, memory_id: str) -> bool:
        """False for a retracted memory, and for its retraction."""
        return not self._links.is_withdrawn(memory_id)

    def order(self, memory_id: str) -> int:
        """Rises with log order. Only comparisons mean anything."""
        if (order := self._memories.find(memory_id)) is None:
            raise KeyError(memory_id)
        return order

    def dump(self) -> Dump:
        return [part for index in self._indexes for part in index.dump()]

    def load(self, parts: Parts) -> None:
        """Fill an empty store with another's `dump`."""
        for index in self._indexes:
            index.load(parts)

    def _index_terms(self, memory: Memory, rows: range) -> None:
        for row in rows:
            indexed, length = _terms_of(memory, self._table.span(row))
            self._keywords.add(row, indexed, length)
            self._table.length[row] = length

    def _unindex(self, order: int) -> range:
        memory = self._memories[order]
        for row in (rows := self._table.rows(order)):
            self._keywords.remove(row, *_terms_of(memory, self._table.span(row)))
            self._table.drop(row, memory.session)
        self._speakers.remove(memory)
        return rows

    def _unlink(self, memory_id: str) -> None:
        for link in self._links.remove(memory_id):
            self._refold(link.older)
            self._refold(link.newer)

    def _refold(self, memory_id: str) -> None:
        rows, repeat = self._table.rows(self.order(memory_id)), self._links.repeat_of(memory_id)
        self._table.withdrawn[rows.start : rows.stop] = not self.in_use(memory_id)
        self._table.folded[rows.start : rows.stop] = repeat is not None
        self._table.repeat[rows.start : rows.stop] = self.order(repeat) if repeat else 0


def _indexed(episode: Episode) -> tuple[Passage, ...]:
    return () if episode.memory.role == "system" else episode.passages


def _terms_of(memory: Memory, span: Span) -> tuple[list[str], int]:
    """What a passage is indexed under, and how many of those are its words."""
    words = terms(f"{full_title(memory)} {memory.text[slice(*span)]}")
    keys = subject_keys(memory) if memory.title or span[0] == 0 else ()
    return [*words, *keys], len(words)
