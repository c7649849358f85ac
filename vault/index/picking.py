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
    places = keys.searchsorted(wanted.astype(keys.dtype, copy=False))  # or NumPy would convert all the keys
    found: Mask = keys.take(places, mode="clip") == wanted
    return found


def lookup(keys: Rows, values: Scores, wanted: Rows) -> Scores:
    """The value of each wanted key among the rising `keys`; 0 where it is not one."""
    if not len(keys):
        return np.zeros(wanted.shape)
    places = keys.searchsorted(wanted)
    return np.where(keys.take(places, mode="clip") == wanted, values.take(places, mode="clip"), 0.0)


def distinct(rows: Rows) -> Rows:
    """`np.unique`, which is several times slower on a few hundred."""
    rows = np.sort(rows)
    return np.concatenate([rows[:1], rows[1:][rows[1:] != rows[:-1]]])
