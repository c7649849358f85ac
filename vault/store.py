"""`VaultStore`: one space's memories under a FAISS index and a keyword index."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from vault.field import Field, Hit, Span
from vault.index import Dump, Parts
from vault.index.dense import DenseIndex
from vault.index.keywords import KeywordIndex
from vault.index.links import LinkIndex
from vault.index.memories import MemoryTable
from vault.index.rows import RowTable
from vault.index.speakers import Speakers
from vault.index.subjects import subject_keys
from vault.ranking import Ranked, Ranking
from vault.records import Episode, Link, Memory
from vault.terms import terms

_SHORTLIST = 48
_SPANS_PER_HIT = 16
_BYTES_WHEN_EMPTY = 6000
_ALLOCATED_PER_BYTE = 1.1


class VaultStore:
    """Recalls may run together; a change needs the store to itself. `version` counts the changes."""

    def __init__(self, space: str, dimension: int) -> None:
        self.space = space
        self.version = 0
        self._memories = MemoryTable()
        self._table = RowTable()
        self._speakers = Speakers()
        self._links = LinkIndex()
        self._keywords = KeywordIndex()
        self._dense = DenseIndex(dimension)
        self._indexes = self._memories, self._table, self._speakers, self._links, self._keywords, self._dense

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
            speaker = self._speakers.add(memory, self._memories.add(memory))
            passages = () if memory.role == "system" else episode.passages
            for row in self._table.add(memory, speaker, passages):
                indexed, length = _terms_of(memory, self._table.span(row))
                self._keywords.add(row, indexed, length)
                self._table.length[row] = length
            vectors += [passage.vector for passage in passages]
        self._dense.add(vectors)
        self.version += 1

    def remove(self, memory_ids: Iterable[str]) -> None:
        """Afterwards the store ranks exactly as if these had never been added. Unknown ids are ignored."""
        rows: list[int] = []
        for memory in filter(None, map(self.get, memory_ids)):
            order = self.order(memory.id)
            for link in self._links.remove(memory.id):
                self._refold(link.older)
            for row in self._table.rows(order):
                self._keywords.remove(row, *_terms_of(memory, self._table.span(row)))
                self._table.drop(row, memory.session)
                rows.append(row)
            self._speakers.remove(memory)
            self._memories.remove(order)
        self._dense.remove(rows)
        self.version += 1

    def link(self, links: Sequence[Link]) -> None:
        """A repeated memory leaves recall to its repeat, unless a period is asked for."""
        for link in links:
            if link.newer != link.older and self.get(link.newer) and self.get(link.older):
                self._links.add(link)
                self._refold(link.older)
        self.version += 1

    def recall(self, field: Field, top_k: int) -> list[Hit]:
        """The best memories for a field, each once."""
        return self.recall_batch([field], top_k)[0]

    def recall_batch(self, fields: Sequence[Field], top_k: int) -> list[list[Hit]]:
        """Exactly what `recall` gives for each field. Fields that may see the same rows share one scan."""
        table, count = self._table, max(_SHORTLIST, 2 * top_k)
        if not table.count:
            return [[] for _ in fields]
        hits = {}
        for dated in {field.period is not None for field in fields}:
            group = [field for field in fields if (field.period is not None) == dated]
            allowed = (table.live if dated else table.live & ~table.folded)[: table.count]
            scans = self._dense.scan([field.F for field in group], count, allowed)
            for field, scan in zip(group, scans, strict=True):
                speakers = self._speakers.numbers(field.speakers)
                ranking = Ranking(field, speakers, allowed, table, self._dense, self._keywords)
                hits[field] = self._hits(field, ranking.rank(scan, count), top_k)
        return [hits[field] for field in fields]

    def get(self, memory_id: str) -> Memory | None:
        order = self._memories.find(memory_id)
        return None if order is None else self._memories[order]

    def order(self, memory_id: str) -> int:
        """Rises with log order. Only comparisons mean anything."""
        if (order := self._memories.find(memory_id)) is None:
            raise KeyError(memory_id)
        return order

    def newest(self) -> Memory | None:
        return next(self._memories.beyond(self.added, -1), None)

    def links(self, memory_id: str) -> list[Link]:
        return self._links.of(memory_id)

    @property
    def speakers(self) -> list[str]:
        return self._speakers.names()

    def frequency(self, term: str) -> int:
        """How many passages hold a term."""
        return self._keywords.frequency(term)

    def rarity(self, term: str) -> float:
        """1 for a term in at most one passage, toward 0 for one in all."""
        return self._keywords.rarity(self.frequency(term))

    def holding(self, term: str, limit: int) -> list[tuple[Memory, int, int]]:
        """The newest passages with a term, newest first, as memory, start and end."""
        rows = self._keywords.rows(term, limit)[::-1].tolist()
        return [(self._memories[self._table.memory.item(row)], *self._table.span(row)) for row in rows]

    def following(self, memory_id: str, count: int, *, any_session: bool = False) -> list[Memory]:
        """The next memories of its session, or of the log, nearest first."""
        return list(islice(self._neighbours(self.order(memory_id), 1, any_session), count))

    def preceding(self, memory_id: str, count: int, *, any_session: bool = False) -> list[Memory]:
        return list(islice(self._neighbours(self.order(memory_id), -1, any_session), count))

    def dump(self) -> Dump:
        return [part for index in self._indexes for part in index.dump()]

    def load(self, parts: Parts) -> None:
        """Fill an empty store with another's `dump`."""
        for index in self._indexes:
            index.load(parts)

    def _neighbours(self, order: int, step: int, any_session: bool) -> Iterator[Memory]:
        if any_session:
            yield from self._memories.beyond(order, step)
            return
        while (neighbour := self._table.neighbour(order, step)) is not None:
            yield self._memories[order := neighbour]

    def _refold(self, memory_id: str) -> None:
        rows = self._table.rows(self.order(memory_id))
        self._table.folded[rows.start : rows.stop] = self._links.is_repeated(memory_id)

    def _hits(self, field: Field, ranked: Ranked, top_k: int) -> list[Hit]:
        rows = ranked.rows.tolist()
        places: dict[int, list[int]] = {}
        for place, order in enumerate(self._table.memory[ranked.rows].tolist()):
            if order in places or len(places) < top_k:
                places.setdefault(order, []).append(place)
        leading = ranked.rows[[found[0] for found in places.values()]]
        vectors = zip(self._dense.vectors(leading), self._dense.has_vector(leading), strict=True)
        return [
            Hit(
                space=self.space,
                memory=self._memories[order],
                spans=tuple(self._table.span(rows[at]) for at in (first, *others[: _SPANS_PER_HIT - 1])),
                score=ranked.scores.item(first),
                closeness=ranked.closeness.item(first),
                order=order,
                name=field.names[ranked.name[first]][0] if ranked.name[first] >= 0 else None,
                vector=vector if embedded else None,
                further=tuple(
                    (ranked.scores.item(at), ranked.closeness.item(at)) for at in others[: _SPANS_PER_HIT - 1]
                ),
            )
            for (order, (first, *others)), (vector, embedded) in zip(places.items(), vectors, strict=True)
        ]


def _terms_of(memory: Memory, span: Span) -> tuple[list[str], int]:
    """What a passage is indexed under, and how many of those are its words."""
    words = terms(f"{memory.title or ''} {memory.text[slice(*span)]}")
    keys = subject_keys(memory) if memory.title or span[0] == 0 else ()
    return [*words, *keys], len(words)
