"""An index as it is saved.

Each can `dump` itself as parts, which hold no word of a removed memory, and `load` them in that order. A part
is dumped in pieces, so that a large index is never copied, and loaded as one buffer.
"""

from array import array
from collections.abc import Iterator, Sequence
from typing import TypeAlias

Piece: TypeAlias = "bytes | bytearray | memoryview | array[int] | array[float]"
Dump = list[Sequence[Piece]]
Parts = Iterator[bytearray]
