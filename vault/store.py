"""`VaultStore`: one space's memories under a FAISS index and a keyword index."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from vault.field import Field, Hit, Span
from vault.index.dense import DenseIndex
from vault.index.keywords import KeywordIndex
from vault.index.rows import NONE, RowTable
from vault.index.subjects import subject_key, subject_keys
from vault.ranking import SHORTLIST, Ranked, Ranking
from vault.records import Episode, Link, Memory, Passage
from vault.terms import fold, terms

_SPANS_PER_HIT = 4
_BYTES_PER_MEMORY = 600


class VaultStore:
    """Recalls may run together; a change needs the store to itself. `version` counts the changes."""

    def __init__(self, space: str, dimension: int) -> None:
        self.space = space
        self.version = 0
        self._table = RowTable()
        self._dense = DenseIndex(dimension)
        self._keywords = KeywordIndex()
        self._memories: list[Memory | None] = []
        self._first_rows = [0]  # of each memory, and of the next to come
        self._orders: dict[str, int] = {}
        self._threads: dict[str, tuple[int, int]] = {}  # session -> its number and its last row
        self._speaker_numbers: dict[str, int] = {}
        self._speakers: Counter[str] = Counter()
        self._links: dict[str, list[Link]] = {}
        self._characters = 0

    def __len__(self) -> int:
        return len(self._orders)

    @property
    def nbytes(self) -> int:
        indexes = self._table.nbytes + self._dense.nbytes + self._keywords.nbytes
        return indexes + self._characters + _BYTES_PER_MEMORY * len(self)

    def add(self, episodes: Sequence[Episode]) -> None:
        """Index episodes, in log order. A system prompt is kept but gets no row, so it is never recalled."""
        vectors = []
        for episode in episodes:
            memory = episode.memory
            self._orders[memory.id] = len(self._memories)
            self._memories.append(memory)
            self._characters += len(memory.text)
            if memory.speaker:
                self._speakers[memory.speaker] += 1
            passages = () if memory.role == "system" else episode.passages
            self._add_rows(memory, passages)
            vectors += [passage.vector for passage in passages]
        self._dense.add(vectors)
        self.version += 1

    def remove(self, memory_ids: Iterable[str]) -> None:
        """Afterwards the store ranks exactly as if these had never been added. Unknown ids are passed over."""
        for memory in filter(None, map(self.get, memory_ids)):
            for link in self._links.pop(memory.id, []):
                self._links[link.older if link.newer == memory.id else link.newer].remove(link)
                self._refold(link.older)
            self._remove_rows(memory)
            self._memories[self._orders.pop(memory.id)] = None
            self._characters -= len(memory.text)
            if memory.speaker:
                self._speakers -= Counter([memory.speaker])
        self.version += 1

    def link(self, links: Sequence[Link]) -> None:
        """Record consolidation. A repeated memory leaves recall to its repeat, unless a period is asked for."""
        for link in links:
            if link.newer != link.older and self.get(link.newer) and self.get(link.older):
                for end in (link.newer, link.older):
                    self._links.setdefault(end, []).append(link)
                self._refold(link.older)
        self.version += 1

    def recall(self, field: Field, top_k: int) -> list[Hit]:
        """The best memories for a field, each once."""
        return self.recall_batch([field], top_k)[0]

    def recall_batch(self, fields: Sequence[Field], top_k: int) -> list[list[Hit]]:
        """Exactly what `recall` gives for each field. Fields that may see the same rows share one FAISS search."""
        if not self._table.count:
            return [[] for _ in fields]
        count = max(SHORTLIST, 2 * top_k)
        rankings = [self._ranking(field) for field in fields]
        hits: dict[int, list[Hit]] = {}
        for dated in {field.period is not None for field in fields}:
            group = [number for number, field in enumerate(fields) if (field.period is not None) == dated]
            allowed = rankings[group[0]].allowed & self._table.embedded[: self._table.count]
            shortlists = self._dense.nearest([fields[number].F for number in group], count, allowed)
            for number, nearest in zip(group, shortlists, strict=True):
                hits[number] = self._hits(fields[number], rankings[number].rank(nearest, count), top_k)
        return [hits[number] for number in range(len(fields))]

    def get(self, memory_id: str) -> Memory | None:
        return self._memories[self._orders[memory_id]] if memory_id in self._orders else None

    def order(self, memory_id: str) -> int:
        """Rises with log order. Only comparisons mean anything."""
        return self._orders[memory_id]

    def links(self, memory_id: str) -> list[Link]:
        return list(self._links.get(memory_id, ()))

    @property
    def speakers(self) -> list[str]:
        return sorted(self._speakers)

    def frequency(self, term: str) -> int:
        """How many passages hold a term."""
        return self._keywords.frequency(term)

    def rarity(self, term: str) -> float:
        """1 for a term in at most one passage, toward 0 for one in all."""
        return self._keywords.rarity(self.frequency(term))

    def has_subject(self, name: str) -> bool:
        """Whether some passage is titled with this name, or opens with it."""
        return self.frequency(subject_key(name)) > 0

    def holding(self, term: str, limit: int) -> list[tuple[Memory, int, int]]:
        """The newest passages with a term, newest first, as memory, start and end."""
        return [
            (self._memory_at(row), *self._span(row))
            for row in self._keywords.rows(term, limit)[::-1].tolist()
        ]

    def following(self, memory_id: str, count: int, *, any_session: bool = False) -> list[Memory]:
        """The next memories of its session, or of the log, nearest first."""
        return list(islice(self._neighbours(memory_id, 1, any_session), count))

    def preceding(self, memory_id: str, count: int, *, any_session: bool = False) -> list[Memory]:
        return list(islice(self._neighbours(memory_id, -1, any_session), count))

    def _neighbours(self, memory_id: str, step: int, any_session: bool) -> Iterator[Memory]:
        order = self._orders[memory_id]
        if any_session:
            orders = range(order + step, len(self._memories) if step > 0 else -1, step)
            yield from filter(None, map(self._memories.__getitem__, orders))
            return
        while rows := self._rows(order):
            row = self._table.next[rows[-1]] if step > 0 else self._table.previous[rows[0]]
            if row == NONE:
                return
            order = int(self._table.memory[row])
            yield self._memory_at(row)

    def _add_rows(self, memory: Memory, passages: Sequence[Passage]) -> None:
        table, order = self._table, self._orders[memory.id]
        thread, row = self._threads.get(memory.session or "", (order, NONE))
        speaker = fold(memory.speaker or "") + ("" if memory.role != "assistant" else "\0assistant")
        for passage in passages:
            row = table.append(memory.text[passage.start : passage.end], row)
            table.memory[row], table.start[row], table.end[row] = order, passage.start, passage.end
            table.thread[row], table.at[row] = thread, memory.at.timestamp()
            table.speaker[row] = self._speaker_numbers.setdefault(speaker, len(self._speaker_numbers))
            table.embedded[row] = passage.vector is not None and self._dense.dimension > 0
            table.assistant[row] = memory.role == "assistant"
            words, keys = self._indexed(memory, row)
            table.length[row] = len(words)
            self._keywords.add(row, [*words, *keys], len(words))
        if memory.session and passages:
            self._threads[memory.session] = (thread, row)
        self._first_rows.append(table.count)

    def _remove_rows(self, memory: Memory) -> None:
        for row in self._rows(self._orders[memory.id]):
            words, keys = self._indexed(memory, row)
            self._keywords.remove(row, [*words, *keys], len(words))
            self._table.drop(row)
            if memory.session and self._table.next[row] == NONE:
                thread, _ = self._threads.pop(memory.session)
                if self._table.previous[row] != NONE:
                    self._threads[memory.session] = (thread, int(self._table.previous[row]))

    def _indexed(self, memory: Memory, row: int) -> tuple[list[str], set[str]]:
        start, end = self._span(row)
        keys = subject_keys(memory) if memory.title or start == 0 else set()
        return terms(f"{memory.title or ''} {memory.text[start:end]}"), keys

    def _refold(self, memory_id: str) -> None:
        rows = self._rows(self._orders[memory_id])
        repeated = any(link.kind == "repeats" and link.older == memory_id for link in self.links(memory_id))
        self._table.folded[rows.start : rows.stop] = repeated

    def _ranking(self, field: Field) -> Ranking:
        speakers = [self._speaker_numbers.get(speaker, NONE) for speaker in field.speakers]
        return Ranking(field, speakers, self._table, self._dense, self._keywords)

    def _hits(self, field: Field, ranked: Ranked, top_k: int) -> list[Hit]:
        rows = ranked.rows.tolist()
        places: dict[int, list[int]] = {}
        for place, order in enumerate(self._table.memory[ranked.rows].tolist()):
            if order in places or len(places) < top_k:
                places.setdefault(order, []).append(place)
        vectors = self._dense.vectors(ranked.rows[[found[0] for found in places.values()]])
        return [
            Hit(
                space=self.space,
                memory=self._memory_at(rows[first]),
                spans=tuple(self._span(rows[place]) for place in (first, *others[: _SPANS_PER_HIT - 1])),
                score=float(ranked.scores[first]),
                closeness=float(ranked.closeness[first]),
                order=order,
                name=field.names[ranked.name[first]][0] if ranked.name[first] >= 0 else None,
                vector=vector if self._table.embedded[rows[first]] else None,
            )
            for (order, (first, *others)), vector in zip(places.items(), vectors, strict=True)
        ]

    def _rows(self, order: int) -> range:
        return range(self._first_rows[order], self._first_rows[order + 1])

    def _span(self, row: int) -> Span:
        return int(self._table.start[row]), int(self._table.end[row])

    def _memory_at(self, row: int) -> Memory:
        memory = self._memories[self._table.memory[row]]
        assert memory is not None  # only live rows are ever looked up
        return memory
