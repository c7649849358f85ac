"""The FAISS index."""

from collections.abc import Sequence

import faiss
import numpy as np
from numpy.typing import NDArray

from vault.records import Vector

Rows = NDArray[np.int64]
Mask = NDArray[np.bool_]

# FAISS's scores differ in the last bit between single and batched search. So it only shortlists, with
# room to spare, and the order comes from `cosines`.
_SPARE = 16


class DenseIndex:
    def __init__(self, dimension: int) -> None:
        self.dimension = dimension
        self._index = faiss.IndexFlatIP(max(dimension, 1))

    def add(self, vectors: Sequence[Vector | None]) -> None:
        """One row each. A row without a vector holds zeros and must be masked out of searches."""
        matrix = np.zeros((len(vectors), self._index.d), np.float32)
        for row, vector in enumerate(vectors):
            if vector is not None and self.dimension:
                matrix[row] = vector
        self._index.add(matrix)

    def vectors(self, rows: Rows) -> Vector:
        vectors: Vector = self._index.reconstruct_batch(rows)[:, : self.dimension]
        return vectors

    def cosines(self, query: Vector, rows: Rows) -> Vector:
        """Bit for bit the same whichever rows are asked for together, which `@` is not."""
        cosines: Vector = (self.vectors(rows) * query).sum(axis=1)
        return cosines

    def nearest(self, queries: Sequence[Vector], count: int, allowed: Mask) -> list[Rows]:
        """For each query the `count` nearest allowed rows. Among equals the earlier row wins."""
        if not self.dimension or not allowed.any():
            return [np.zeros(0, np.int64) for _ in queries]
        faiss.omp_set_num_threads(1)  # binds only the calling thread
        bits = np.packbits(allowed, bitorder="little")
        selector = None if allowed.all() else faiss.IDSelectorBitmap(bits)
        _, found = self._index.search(
            np.stack(queries), count + _SPARE, params=faiss.SearchParameters(sel=selector)
        )
        shortlists = [rows[rows >= 0] for rows in found]
        return [
            best(rows, self.cosines(query, rows), count)
            for query, rows in zip(queries, shortlists, strict=True)
        ]

    @property
    def nbytes(self) -> int:
        return int(self._index.ntotal * self._index.d * 4)


def best(rows: Rows, scores: NDArray[np.floating], count: int) -> Rows:
    """The `count` rows with the highest scores, in order. Among equals the earlier row wins."""
    if len(rows) > 4 * count:
        contenders = scores >= np.partition(scores, -count)[-count]
        rows, scores = rows[contenders], scores[contenders]
    return rows[np.lexsort((rows, -scores))[:count]]
