"""A vault as a filter shows it."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from vault.index.picking import Mask, Rows, distinct
from vault.records import Link, Memory
from vault.selection import Selection
from vault.store import VaultStore

_STEPS = 32


def filtered(vault: VaultStore, selection: Selection) -> VaultStore:
    return FilteredVault(vault, selection) if selection else vault


class FilteredVault(VaultStore):
    """Hands out selected memories only, so that what reads a vault need not know of filters.

    It shares the vault's indexes, and is good for reading until that changes. A memory's score, a term's
    rarity and the list of speakers still draw on the whole space.
    """

    def __init__(self, vault: VaultStore, selection: Selection) -> None:
        vars(self).update(vars(vault))
        table = self._table
        self._selected = self._labels.select(selection)
        self._orders: Rows = np.flatnonzero(self._selected)
        self._selected_rows: Mask = self._selected.take(table.memory[: table.count])
        self._rows = np.flatnonzero(self._selected_rows)
        self._postings: dict[str, Rows] = {}

    def __len__(self) -> int:
        return len(self._orders)

    def get(self, memory_id: str) -> Memory | None:
        order = self._memories.find(memory_id)
        return self._memories[order] if order is not None and self._selected[order] else None

    def links(self, memory_id: str) -> list[Link]:
        return [link for link in super().links(memory_id) if self.get(link.newer) and self.get(link.older)]

    def frequency(self, term: str) -> int:
        return len(self._rows_with(term, self._table.count))

    def onward(self, memory_id: str | None, *, back: bool = False) -> Iterator[Memory]:
        """The selected memories in log order from this one, selected or not, or else from an end."""
        step = -1 if back else 1
        before = (self.added if back else -1) if memory_id is None else self.order(memory_id) - step
        return map(self._memories.__getitem__, self._beyond(before, step, True))

    def _beyond(self, order: int, step: int, any_session: bool) -> Iterator[int]:
        """The nearest are tried one by one, which is cheap. The rest are searched all at once."""
        for near in islice(super()._beyond(order, step, any_session), _STEPS):
            if self._selected[order := near]:
                yield near
        table = self._table
        if any_session:
            orders = self._orders
        elif own := table.rows(order):
            orders = distinct(table.memory[self._rows[table.thread[self._rows] == table.thread[own.start]]])
        else:
            return
        yield from map(int, orders[orders > order] if step > 0 else orders[orders < order][::-1])

    def _rows_with(self, term: str, newest: int) -> Rows:
        if term not in self._postings:
            rows = self._keywords.rows(term)
            self._postings[term] = rows[self._selected_rows[rows]]
        rows = self._postings[term]
        return rows[max(len(rows) - newest, 0) :]

    def _recallable(self, with_repeated: bool) -> Mask:
        """A memory leaves recall to its repeat only if that is selected too."""
        allowed = self._selected_rows & ~self._table.withdrawn[: self._table.count]
        if not with_repeated:
            folded = self._rows[self._table.folded[self._rows]]
            allowed[folded] &= ~self._selected[self._table.repeat[folded]]
        return allowed
