"""What the terms of one field add to the rows that hold them."""

from collections.abc import Sequence

import numpy as np

from vault.index.picking import Mask, Rows, Scores, best, distinct


class TermMatches:
    """All the terms' lists as one, so that each question costs a few passes over it and no sorting."""

    def __init__(self, rows: Rows, scores: Scores, lengths: Sequence[int], size: int) -> None:
        """`lengths` says how many of `rows` belong to each term. `size` counts the vault's rows."""
        self._rows, self._scores, self._lengths, self._size = rows, scores, lengths, size
        self._totals = np.bincount(self._rows, self._scores).astype(np.float64, copy=False)
        self._listed_totals = self._totals.take(self._rows)

    def best(self, count: int, within: Mask) -> Rows:
        """The rows with the highest sum over the terms."""
        inside = np.flatnonzero(within.take(self._rows) & (self._listed_totals > 0))
        enough = count * len(self._lengths)  # a row is listed at most once for each term
        if len(inside) > enough:
            totals = self._listed_totals.take(inside)
            inside = inside[totals >= np.partition(totals, -enough)[-enough]]
        rows = distinct(self._rows.take(inside))
        return best(rows, self._totals.take(rows), count)

    def at(self, rows: Rows) -> Scores:
        """For each term, its scores in the shape of `rows`. Row -1 scores 0."""
        slots = np.zeros(self._size + 1, np.int32)
        slots[rows] = np.arange(1, rows.size + 1).reshape(rows.shape)
        listed = slots.take(self._rows)
        wanted = np.flatnonzero(listed)
        terms = np.cumsum(self._lengths).searchsorted(wanted, "right")
        table = np.zeros((len(self._lengths), rows.size + 1))
        table[terms, listed.take(wanted)] = self._scores.take(wanted)
        return table.take(slots[rows], axis=1)
