"""`VaultStore`: one space's memories under a FAISS index and a keyword index."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import accumulate, chain, islice, pairwise

import numpy as np

from vault.field import Field, Hit
from vault.index.contents import Contents
from vault.index.picking import Mask, Rows
from vault.ranking import HybridSearch, Ranked
from vault.records import Link, Memory

Searches = dict[tuple["VaultStore", int], dict[Field, HybridSearch]]
"""What recalls have worked out so far, by vault and version."""

_SHORTLIST = 48
_SPANS_PER_HIT = 16


class VaultStore(Contents):
    """Recalls may run together; a change needs the store to itself."""

    def recall(self, field: Field, top_k: int) -> list[Hit]:
        """The best memories for a field, each once."""
        return self.recall_batch([field], top_k)[0]

    def recall_batch(
        self, fields: Sequence[Field], top_k: int, searches: Searches | None = None
    ) -> list[list[Hit]]:
        """Exactly what `recall` gives for each field. Fields that may see the same rows share one scan.

        A caller that will recall a field again passes the same `searches` each time, and saves that work.
        """
        count, searches = max(_SHORTLIST, 2 * top_k), {} if searches is None else searches
        if not self._table.count:
            return [[] for _ in fields]
        begun = searches.setdefault((self, self.version), {})
        new = [field for field in fields if field not in begun or not begun[field].scan.serves(count)]
        for dated in {field.period is not None for field in new}:
            group = [field for field in new if (field.period is not None) == dated]
            allowed = self._recallable(dated)
            scans = self._dense.scan([field.F for field in group], count, allowed)
            for field, scan in zip(group, scans, strict=True):
                speakers = self._speakers.numbers(field.speakers)
                indexes = self._table, self._dense, self._keywords
                begun[field] = HybridSearch(field, scan, speakers, allowed, *indexes)
        return [self._hits(field, begun[field].rank(count), top_k) for field in fields]

    def newest(self) -> Memory | None:
        return next(self._neighbours(self.added, -1, True), None)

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
        return self._keywords.rarity(self._keywords.frequency(term))

    def holding(self, term: str, limit: int) -> list[tuple[Memory, int, int]]:
        """The newest passages with a term, newest first, as memory, start and end."""
        return self._passages(self._rows_with(term, limit)[::-1])

    def holding_all(self, terms: Sequence[str], ends: int) -> list[tuple[Memory, int, int]]:
        """Of the passages with all these terms, so many that were said first and so many said last."""
        rows = reduce(np.intersect1d, (self._rows_with(term, self._table.count) for term in terms))
        rows = rows[~self._table.withdrawn[rows]]
        rows = rows[np.argsort(self._table.at[rows], kind="stable")]
        return self._passages(rows if len(rows) <= 2 * ends else np.concatenate([rows[:ends], rows[-ends:]]))

    def following(self, memory_id: str, count: int, *, any_session: bool = False) -> list[Memory]:
        """The next memories of its session, or of the log, nearest first."""
        return list(islice(self._neighbours(self.order(memory_id), 1, any_session), count))

    def preceding(self, memory_id: str, count: int, *, any_session: bool = False) -> list[Memory]:
        return list(islice(self._neighbours(self.order(memory_id), -1, any_session), count))

    def _passages(self, rows: Rows) -> list[tuple[Memory, int, int]]:
        used = rows[~self._table.withdrawn[rows]].tolist()
        return [(self._memories[self._table.memory.item(row)], *self._table.span(row)) for row in used]

    def _neighbours(self, order: int, step: int, any_session: bool) -> Iterator[Memory]:
        memories = map(self._memories.__getitem__, self._beyond(order, step, any_session))
        return (memory for memory in memories if self.in_use(memory.id))

    def _beyond(self, order: int, step: int, any_session: bool) -> Iterator[int]:
        if any_session:
            yield from self._memories.beyond(order, step)
            return
        while (neighbour := self._table.neighbour(order, step)) is not None:
            yield (order := neighbour)

    def _rows_with(self, term: str, newest: int) -> Rows:
        return self._keywords.rows(term, newest)

    def _recallable(self, with_repeated: bool) -> Mask:
        table = self._table
        return (table.live & ~(table.withdrawn if with_repeated else table.withdrawn | table.folded))[
            : table.count
        ]

    def _hits(self, field: Field, ranked: Ranked, top_k: int) -> list[Hit]:
        places: dict[int, list[int]] = {}
        for place, order in enumerate(self._table.memory[ranked.rows].tolist()):
            if order in places:
                places[order].append(place)
            elif len(places) < top_k:
                places[order] = [place]
        runs = [found[:_SPANS_PER_HIT] for found in places.values()]
        kept = np.fromiter(chain.from_iterable(runs), np.intp)
        bounds = [0, *accumulate(map(len, runs))]
        rows, firsts = ranked.rows[kept], kept[bounds[:-1]]
        spans = tuple(zip(self._table.start[rows].tolist(), self._table.end[rows].tolist(), strict=True))
        figures = tuple(zip(ranked.scores[kept].tolist(), ranked.closeness[kept].tolist(), strict=True))
        leading = ranked.rows[firsts]
        vectors, embedded = self._dense.vectors(leading), self._dense.has_vector(leading).tolist()
        return [
            Hit(
                self.space,
                self._memories[order],
                spans[start:stop],
                *figures[start],
                order,
                field.names[name][0] if name >= 0 else None,
                vector if has_vector else None,
                figures[start + 1 : stop],
            )
            for order, (start, stop), name, vector, has_vector in zip(
                places, pairwise(bounds), ranked.name[firsts].tolist(), vectors, embedded, strict=True
            )
        ]
