"""The indexes under a `VaultStore`. Each is a cache of the log, with one row per passage.

Each can `dump` itself as flat buffers, which hold no word of a removed memory, and `load` them in that order.
"""

from collections.abc import Iterator

Dump = list[bytes | bytearray | memoryview]
Parts = Iterator[bytearray]
