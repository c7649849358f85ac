"""An incremental inverted index with BM25's term weights."""

import json
import math
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from vault.index.dumps import Dump, Parts
from vault.index.picking import NO_ROWS, Rows, Scores

_SATURATION = 0.9
_LENGTH_EFFECT = 0.4


class KeywordIndex:
    """Each term's rows rise. Statistics count live rows only."""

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
            place = bisect_left(rows, row) if rows and rows[-1] > row else len(rows)
            rows.insert(place, row)
            counts.insert(place, count if count < 255 else 255)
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

    def shift(self, start: int, by: int) -> None:
        """Renumber the rows from `start` on."""
        for rows, _ in self._postings.values() if by else ():
            if rows[-1] >= start:
                np.frombuffer(rows, np.int32)[bisect_left(rows, start) :] += by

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

    def matches(self, terms: Sequence[str], lengths: NDArray[np.int32]) -> tuple[Rows, Scores]:
        """The rows of each known term in turn, and how strongly they have it: 1 is once in an average row."""
        postings = [self._postings[term] for term in terms]
        rows = np.frombuffer(b"".join(rows for rows, _ in postings), np.int32).astype(np.intp)
        counts = np.frombuffer(b"".join(counts for _, counts in postings), np.uint8).astype(np.float64)
        damping = lengths.take(rows) * (self._rows / max(self._length, 1))
        # In place: with a million rows, fresh arrays cost more than the arithmetic.
        damping *= _LENGTH_EFFECT
        damping += 1 - _LENGTH_EFFECT
        damping *= _SATURATION
        damping += counts
        counts *= _SATURATION + 1
        counts /= damping
        return rows, counts

    @property
    def nbytes(self) -> int:
        return 300 * len(self._postings) + 6 * self._entries

    def dump(self) -> Dump:
        frequencies = {term: len(rows) for term, (rows, _) in self._postings.items()}
        return [
            [json.dumps([self._rows, self._length, frequencies]).encode()],
            [rows for rows, _ in self._postings.values()],
            [counts for _, counts in self._postings.values()],
        ]

    def load(self, parts: Parts) -> None:
        self._rows, self._length, frequencies = json.loads(next(parts))
        rows, counts = array("i", next(parts)), next(parts)
        for term, frequency in frequencies.items():
            run = slice(self._entries, self._entries + frequency)
            self._postings[term] = rows[run], counts[run]
            self._entries = run.stop
