"""What a memory can be selected by: its time, and a 64-bit hash of each field and metadata value."""

import json
import math
from array import array
from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b

import numpy as np

from vault.index.dumps import Dump, Parts
from vault.index.packed import Packed
from vault.index.picking import Mask
from vault.records import Memory
from vault.selection import FIELDS, Scalar, Selection

_HASH_BYTES = 8


class LabelIndex:
    """One entry for each memory, in their order. Scanning the hashes costs far less than a recall does,
    so there are no postings to keep."""

    def __init__(self) -> None:
        self._hashes = Packed()
        self._times = array("d")  # NaN once removed

    def add(self, memory: Memory) -> None:
        self._hashes.append(_labels(memory))
        self._times.append(memory.at.timestamp())

    def replace(self, order: int, memory: Memory) -> None:
        self._hashes[order], self._times[order] = _labels(memory), memory.at.timestamp()

    def remove(self, order: int) -> None:
        self._hashes.blank(order)
        self._times[order] = math.nan

    def select(self, selection: Selection) -> Mask:
        """For each memory ever added, whether it is live and selected."""
        times, since, until = np.frombuffer(self._times), selection.since, selection.until
        selected: Mask = times >= (since.timestamp() if since else -math.inf)
        if until:
            selected &= times < until.timestamp()
        for name, values in selection.fields.items():
            selected &= self._labelled(_hashed(name, values))
        for key, accepted in selection.metadata.items():
            if selected.any():
                selected &= self._labelled(_hashed(f".{key}", accepted))
        return selected

    @property
    def nbytes(self) -> int:
        return self._hashes.nbytes + 8 * len(self._times)

    def dump(self) -> Dump:
        return [*self._hashes.dump(), [self._times]]

    def load(self, parts: Parts) -> None:
        self._hashes.load(parts)
        self._times = array("d", next(parts))

    def _labelled(self, wanted: bytes) -> Mask:
        held = np.isin(np.frombuffer(self._hashes.buffer, np.int64), np.frombuffer(wanted, np.int64))
        labelled = np.zeros(len(self._times), np.bool_)
        labelled[self._hashes.owners(np.flatnonzero(held) * _HASH_BYTES)] = True
        return labelled


def _labels(memory: Memory) -> bytes:
    labels = [_hashed(name, [value]) for name in FIELDS if (value := getattr(memory, name)) is not None]
    for key, value in memory.metadata.items():
        values = value if isinstance(value, list | tuple) else [value]
        labels.append(_hashed(f".{key}", (each for each in values if isinstance(each, Scalar))))
    return b"".join(labels)


def _hashed(name: str, values: Iterable[Scalar]) -> bytes:
    return b"".join(_hash(name, value) for value in values)


@lru_cache(maxsize=1024, typed=True)
def _hash(name: str, value: Scalar) -> bytes:
    """As in JSON, 1 and 1.0 are one value, and "1" and true are two others."""
    plain = int(value) if isinstance(value, float) and value.is_integer() else value
    return blake2b(json.dumps([name, plain]).encode(), digest_size=_HASH_BYTES).digest()
