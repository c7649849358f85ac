"""An incremental inverted index with BM25's term weights."""

import json
import math
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from vault.index import Dump, Parts
from vault.index.picking import NO_ROWS, Rows, Scores

_SATURATION = 0.9
_LENGTH_EFFECT = 0.4


class KeywordIndex:
    """Rows are added in rising order. Statistics count live rows only."""

    def __init__(self) -> None:
        self._postings: dict[str, tuple[array[int], bytearray]] = {}
        self._rows = 0
        self._length = 0
        self._entries = 0

    def add(self, row: int, terms: Iterable[str], length: int) -> None:
        counted = Counter(terms)
        for term, count in counted.items():
            if term not in self._postings:
                self._postings[term] = (array("i"), bytearray())
            rows, counts = self._postings[term]
            rows.append(row)
            counts.append(count if count < 255 else 255)
        self._entries += len(counted)
        self._rows += 1
        self._length += length

    def remove(self, row: int, terms: Iterable[str], length: int) -> None:
        for term in set(terms):
            rows, counts = self._postings[term]
            place = bisect_left(rows, row)
            del rows[place], counts[place]
            self._entries -= 1
            if not rows:
                del self._postings[term]
        self._rows -= 1
        self._length -= length

    def frequency(self, term: str) -> int:
        return len(self._postings[term][0]) if term in self._postings else 0

    def rarity(self, frequency: int) -> float:
        """Inverse document frequency, scaled so that a term in one row has 1.

        The store counts as a little larger than it is, or a word in two of three memories would seem common.
        """
        size = self._rows + 30
        return math.log(1 + size / max(frequency, 1)) / math.log(1 + size)

    def rows(self, term: str, newest: int | None = None) -> Rows:
        if term not in self._postings:
            return NO_ROWS
        rows = self._postings[term][0]
        return np.array(rows if newest is None else rows[max(len(rows) - newest, 0) :], np.int32)

    def matches(self, term: str, lengths: NDArray[np.int32]) -> tuple[Rows, Scores]:
        """The rows with a known term, and how strongly each has it: 1 is once in an average row."""
        rows = self.rows(term)
        counts = np.array(self._postings[term][1], np.float64)
        relative = lengths.take(rows) * (self._rows / max(self._length, 1))
        damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * relative)
        return rows, counts * (_SATURATION + 1) / (counts + damping)

    @property
    def nbytes(self) -> int:
        return 300 * len(self._postings) + 6 * self._entries

    def dump(self) -> Dump:
        frequencies = {term: len(rows) for term, (rows, _) in self._postings.items()}
        return [
            json.dumps([self._rows, self._length, frequencies]).encode(),
            b"".join(rows for rows, _ in self._postings.values()),
            b"".join(counts for _, counts in self._postings.values()),
        ]

    def load(self, parts: Parts) -> None:
        self._rows, self._length, frequencies = json.loads(next(parts))
        rows, counts = array("i", next(parts)), next(parts)
        for term, frequency in frequencies.items():
            run = slice(self._entries, self._entries + frequency)
            self._postings[term] = rows[run], counts[run]
            self._entries = run.stop
