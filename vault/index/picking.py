"""Small operations on arrays of row numbers."""

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.integer]
Mask = NDArray[np.bool_]
Scores = NDArray[np.float64]

NO_ROWS: Rows = np.zeros(0, np.int32)


def best(rows: Rows, scores: NDArray[np.floating], count: int) -> Rows:
    """The `count` of the rising `rows` that score highest, in order. The earlier of equals wins."""
    if len(rows) > 4 * count:
        contenders = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
        rows, scores = rows[contenders], scores[contenders]
    return rows[np.argsort(-scores, kind="stable")[:count]]


def among(keys: Rows, wanted: Rows) -> Mask:
    """Which of `wanted` are among the rising `keys`."""
    if not len(keys):
        return np.zeros(wanted.shape, np.bool_)
    found: Mask = keys.take(keys.searchsorted(wanted), mode="clip") == wanted
    return found


def lookup(keys: Rows, values: Scores, wanted: Rows) -> Scores:
    """The value of each wanted key among the rising `keys`; 0 where it is not one."""
    if not len(keys):
        return np.zeros(wanted.shape)
    places = keys.searchsorted(wanted)
    return np.where(keys.take(places, mode="clip") == wanted, values.take(places, mode="clip"), 0.0)


def add_up(lists: list[tuple[Rows, Scores]]) -> tuple[Rows, Scores]:
    """Each row of the lists once, rising, with the sum of its scores. The cost follows the lists' lengths."""
    if len(lists) < 2:
        return lists[0] if lists else (NO_ROWS, np.zeros(0))
    rows, scores = (np.concatenate(column) for column in zip(*lists, strict=True))

    order = np.argsort(rows, kind="stable")  # merges the rising runs
    rows = rows[order]
    first = np.concatenate([[True], rows[1:] != rows[:-1]])
    return rows[first], np.bincount(np.cumsum(first), scores[order])[1:].astype(np.float64, copy=False)
