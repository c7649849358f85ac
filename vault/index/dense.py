"""The vectors, searched with FAISS: all of them where they are few, else a shortlist from their codes."""

from collections.abc import Sequence
from dataclasses import dataclass

import faiss
import numpy as np

from vault.index.codes import Codes
from vault.index.dumps import Dump, Parts
from vault.index.picking import NO_ROWS, Mask, Rows, best
from vault.records import Vector

EXACT_ROWS = 30_000
"""A search among at most this many rows is exact."""

_SHORTLIST = 1400
# The last bits of FAISS's products depend on the CPU, so the order of near ties comes from `cosines`.
_ROUNDING = 1e-5


@dataclass(frozen=True, eq=False)
class Scan:
    """A query's products with every row that it may see, or else with a shortlist of `depth` rows."""

    query: Vector
    rows: Rows
    products: Vector
    depth: int | None = None

    @property
    def exact(self) -> bool:
        return self.depth is None

    def serves(self, count: int) -> bool:
        """Whether a scan for this many would be the same."""
        return self.depth in (None, _depth(count))


class DenseIndex:
    """The vectors lie in a bytearray, which grows in place. FAISS's flat index would copy them all."""

    def __init__(self, dimension: int) -> None:
        self.dimension = dimension
        self._floats = bytearray()
        self._held = bytearray()  # for each row, whether it is live and has a vector
        self._count = 0
        self._codes: Codes | None = None

    def add(self, vectors: Sequence[Vector | None]) -> None:
        """One row each."""
        matrix, held = self._lines(vectors)
        self._floats += matrix.tobytes()
        self._held += bytes(held)
        self._count += sum(held)
        if self._codes:
            self._codes.add(matrix)
        self.encode()

    def replace(self, rows: range, vectors: Sequence[Vector | None]) -> None:
        """Put any number of rows in place of these. If later rows move, `encode` makes all codes again."""
        matrix, held = self._lines(vectors)
        floats = slice(4 * self.dimension * rows.start, 4 * self.dimension * rows.stop)
        if self._floats[floats] != matrix.tobytes() or self._held[rows.start : rows.stop] != bytes(held):
            self._count += sum(held) - self._held.count(1, rows.start, rows.stop)
            self._floats[floats], self._held[rows.start : rows.stop] = matrix.tobytes(), bytes(held)
            if self._codes and len(rows) == len(held) and rows.start > self._codes.last_sampled:
                self._codes.rewrite(self._matrix(), rows)
            else:
                self._codes = None

    def remove(self, rows: Sequence[int]) -> None:
        for row in filter(self._held.__getitem__, rows):
            self._matrix()[row] = self._held[row] = 0
            self._count -= 1
            if self._codes and row <= self._codes.last_sampled:
                self._codes = None
        self.encode()

    def has_vector(self, rows: Rows) -> Mask:
        return self._mask()[rows]

    def vectors(self, rows: Rows) -> Vector:
        return self._matrix().take(rows, axis=0)

    def cosines(self, query: Vector, rows: Rows) -> Vector:
        """Bit for bit the same whichever rows are asked for together, which `@` is not."""
        products = self.vectors(rows)
        products *= query
        cosines: Vector = products.sum(axis=1)
        return cosines

    def scan(self, queries: Sequence[Vector], count: int, allowed: Mask) -> list[Scan]:
        """One pass for all the queries, deep enough to find the `count` nearest allowed rows of each."""
        allowed = allowed & self._mask()
        matrix = np.array(queries, np.float32)
        if self._codes is None or np.count_nonzero(allowed) <= EXACT_ROWS:
            rows = np.flatnonzero(allowed)
            return [Scan(query, rows, self._products(query, rows)) for query in matrix]
        shortlists = self._codes.search(matrix, _depth(count), allowed)
        return [
            Scan(query, rows, self._products(query, rows), _depth(count))
            for query, rows in zip(matrix, shortlists, strict=True)
        ]

    def nearest(self, scan: Scan, count: int, within: Mask | None = None) -> Rows:
        """The `count` nearest rows, or those `within` a part of the allowed. The earlier of equals wins."""
        rows, products = scan.rows, scan.products
        if within is not None:
            inside = np.flatnonzero(within[rows])
            if not scan.exact and len(inside) < max(2 * count, _SHORTLIST // 8):  # too thin to trust
                return self.nearest(self.scan([scan.query], count, within)[0], count)
            rows, products = rows[inside], products[inside]
        if len(rows) > count:
            rows = rows[products >= np.partition(products, -count)[-count] - _ROUNDING]
        return best(rows, self.cosines(scan.query, rows), count) if len(rows) else NO_ROWS

    @property
    def nbytes(self) -> int:
        return len(self._floats) + len(self._held) + (self._codes.nbytes if self._codes else 0)

    def dump(self) -> Dump:
        """Without the codes, which keep a trace of removed vectors."""
        return [[self._floats], [self._held]]

    def load(self, parts: Parts) -> None:
        self._floats, self._held = next(parts), next(parts)
        self._count = self._held.count(1)
        self.encode()

    def encode(self) -> None:
        if self._codes is None and self._count > EXACT_ROWS:
            self._codes = Codes(self._matrix(), np.flatnonzero(self._mask()))

    def _lines(self, vectors: Sequence[Vector | None]) -> tuple[Vector, list[bool]]:
        matrix = np.zeros((len(vectors), self.dimension), np.float32)
        held = [vector is not None and self.dimension > 0 for vector in vectors]
        for row in np.flatnonzero(held).tolist():
            matrix[row] = vectors[row]
        return matrix, held

    def _products(self, query: Vector, rows: Rows) -> Vector:
        products = np.empty(len(rows), np.float32)
        if len(rows):
            faiss.omp_set_num_threads(1)  # binds only the calling thread
            pointers = map(faiss.swig_ptr, (products, query, self._matrix(), rows))
            faiss.fvec_inner_products_by_idx(*pointers, self.dimension, 1, len(rows))  # type: ignore[attr-defined]
        return products

    def _matrix(self) -> Vector:
        """A view, like `_mask`. While one is kept, no row can be added."""
        return np.ndarray((len(self._held), self.dimension), np.float32, self._floats)

    def _mask(self) -> Mask:
        return np.frombuffer(self._held, np.bool_)


def _depth(count: int) -> int:
    return max(_SHORTLIST, 4 * count)
