"""One bit for each dimension of each vector (FAISS's RaBitQ): enough to shortlist a large space."""

from typing import Any

import faiss
import numpy as np

from vault.index.picking import Mask, Rows
from vault.records import Vector

_SAMPLE = 1024  # fewer than any space that gets codes holds, so later rows never join it
_ROWS_PER_STEP = 16_384


class Codes:
    """The bits are taken around the mean of the first live vectors, and nothing else is trained. So the codes
    depend only on which memories are live, and never on when they were made."""

    def __init__(self, vectors: Vector, held: Rows) -> None:
        """`vectors` has a line for every row, and `held` are the rows whose line counts."""
        self.last_sampled = int(held[:_SAMPLE][-1])
        self._index = faiss.IndexRaBitQFastScan(vectors.shape[1], faiss.METRIC_INNER_PRODUCT)
        self._index.train(vectors[held[:_SAMPLE]])
        self.add(vectors)

    def add(self, vectors: Vector) -> None:
        faiss.omp_set_num_threads(1)  # binds only the calling thread
        for start in range(0, len(vectors), _ROWS_PER_STEP):
            self._index.add(vectors[start : start + _ROWS_PER_STEP])

    def rewrite(self, vectors: Vector, rows: range) -> None:
        """Encode these rows again. FAISS cannot change a code, but its blocks can be copied over."""
        index, size = self._index, self._index.bbs
        first, last = rows.start // size, (rows.stop - 1) // size
        patch = faiss.IndexRaBitQFastScan(index.d, index.metric_type)
        patch.center, patch.is_trained = index.center, True
        patch.add(vectors[first * size : (last + 1) * size])
        blocks, start = _blocks(patch), first * index.get_block_stride()  # type: ignore[attr-defined]
        _blocks(index)[start : start + len(blocks)] = blocks

    def search(self, queries: Vector, count: int, allowed: Mask) -> list[Rows]:
        """For each query the `count` allowed rows that seem nearest, rising."""
        faiss.omp_set_num_threads(1)
        bits = np.packbits(allowed, bitorder="little")
        selector = faiss.IDSelectorBitmap(len(bits), faiss.swig_ptr(bits))
        parameters = faiss.SearchParameters()
        parameters.sel = None if allowed.all() else selector
        _, found = self._index.search(queries, count, params=parameters)
        return [np.sort(rows[rows >= 0]) for rows in found]

    @property
    def nbytes(self) -> int:
        return self._index.ntotal * (self._index.d // 8 + 8)


def _blocks(index: Any) -> Any:
    """A view of the index's own bytes."""
    return faiss.rev_swig_ptr(index.codes.data(), index.codes.size())
