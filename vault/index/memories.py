"""The memories themselves, packed: as Python objects a million would take a gigabyte."""

import json
import zlib
from array import array
from collections.abc import Iterator
from datetime import datetime

from vault.index.dumps import Dump, Parts
from vault.index.packed import Packed
from vault.records import Memory

_BUCKETS = 1 << 16
_KEPT_UNPACKED = 4096
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=dict).encode


class MemoryTable:
    """Memories are numbered in the order of their adding, and a number is never used again."""

    def __init__(self) -> None:
        self._records = Packed()
        self._hashes = array("q")  # of each id; -1 once removed
        self._buckets: dict[int, array[int]] = {}
        self._unpacked: dict[int, Memory] = {}
        self._unpacked_bytes = 0
        self._live = 0

    def __len__(self) -> int:
        return self._live

    def __getitem__(self, order: int) -> Memory:
        """A turn asks for the same few memories many times, so the latest stay unpacked."""
        if memory := self._unpacked.get(order):
            return memory
        record = self._records[order]
        memory_id, text, at, *details = json.loads(record.decode("utf-8", "surrogatepass"))
        if len(self._unpacked) >= _KEPT_UNPACKED:
            self._unpacked, self._unpacked_bytes = {}, 0
        self._unpacked[order] = memory = Memory(memory_id, text, datetime.fromisoformat(at), *details)
        self._unpacked_bytes += len(record) + 600
        return memory

    def add(self, memory: Memory) -> int:
        self._records.append(_record(memory))
        self._hashes.append(zlib.crc32(_bytes(memory.id)))
        self._file(len(self._hashes) - 1)
        return len(self._hashes) - 1

    def replace(self, order: int, memory: Memory) -> None:
        """With another version under the same id."""
        self._records[order] = _record(memory)
        self._unpacked.pop(order, None)

    def remove(self, order: int) -> None:
        self._records.blank(order)
        self._buckets[self._hashes[order] % _BUCKETS].remove(order)
        self._hashes[order] = -1
        self._unpacked.pop(order, None)
        self._live -= 1

    def find(self, memory_id: str) -> int | None:
        hashed = zlib.crc32(_bytes(memory_id))
        for order in self._buckets.get(hashed % _BUCKETS, ()):
            if self._hashes[order] == hashed and self[order].id == memory_id:
                return order
        return None

    def beyond(self, order: int, step: int) -> Iterator[int]:
        """The numbers of the live memories after `order` or, with a step of -1, before it."""
        orders = range(order + step, self.added if step > 0 else -1, step)
        return (each for each in orders if self._hashes[each] >= 0)

    @property
    def added(self) -> int:
        return len(self._hashes)

    @property
    def nbytes(self) -> int:
        return self._records.nbytes + 12 * self.added + 180 * len(self._buckets) + self._unpacked_bytes

    def dump(self) -> Dump:
        return [*self._records.dump(), [self._hashes]]

    def load(self, parts: Parts) -> None:
        self._records.load(parts)
        self._hashes = array("q", next(parts))
        for order, hashed in enumerate(self._hashes):
            if hashed >= 0:
                self._file(order)

    def _file(self, order: int) -> None:
        self._buckets.setdefault(self._hashes[order] % _BUCKETS, array("i")).append(order)
        self._live += 1


def _record(memory: Memory) -> bytes:
    details = memory.speaker, memory.role, memory.session, memory.ref, memory.title, memory.metadata
    return _bytes(_encode([memory.id, memory.text, memory.at.isoformat(), *details, memory.offset]))


def _bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")
