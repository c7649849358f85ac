"""Byte strings of any length, end to end in one buffer."""

from array import array

import numpy as np
from numpy.typing import NDArray

from vault.index.dumps import Dump, Parts


class Packed:
    def __init__(self) -> None:
        self.buffer = bytearray()
        self._bounds = array("q", [0])

    def __getitem__(self, number: int) -> bytearray:
        return self.buffer[self._bounds[number] : self._bounds[number + 1]]

    def __setitem__(self, number: int, value: bytes) -> None:
        start, end = self._bounds[number : number + 2]
        self.buffer[start:end] = value
        if growth := len(value) - (end - start):
            np.frombuffer(self._bounds, np.int64)[number + 1 :] += growth

    def append(self, value: bytes) -> None:
        self.buffer += value
        self._bounds.append(len(self.buffer))

    def blank(self, number: int) -> None:
        """Overwrite with zeros, which moves nothing."""
        self[number] = bytes(len(self[number]))

    def owners(self, offsets: NDArray[np.intp]) -> NDArray[np.intp]:
        """The number of the string that lies at each offset of the buffer."""
        return np.frombuffer(self._bounds, np.int64).searchsorted(offsets, "right") - 1

    @property
    def nbytes(self) -> int:
        return len(self.buffer) + 8 * len(self._bounds)

    def dump(self) -> Dump:
        return [[self.buffer], [self._bounds]]

    def load(self, parts: Parts) -> None:
        self.buffer, self._bounds = next(parts), array("q", next(parts))
