"""Zero the unallocated middle of SQLite's b-tree pages.

`secure_delete` wipes a row where it stands, but rebalancing a tree can leave an earlier copy of the row in
the gap between a page's cell pointers and its cells. SQLite's own cure is VACUUM, which rewrites the whole
file and needs as much free disk again. SQLite never reads the gap, so zeroing it changes no content, and
a crash half way is harmless. Layout: https://www.sqlite.org/fileformat2.html#b_tree_pages
"""

import os
import struct
from typing import BinaryIO

from vault.errors import StorageError

_HEADER_BYTES = {0x02: 12, 0x05: 12, 0x0A: 8, 0x0D: 8}
# Overflow and freelist pages start with a page number, whose first byte is 0 or 1 below this count.
_MAX_PAGES = 0x02 << 24
_PAGES_PER_READ = 256


def sweep(file: BinaryIO) -> None:
    """The caller holds the write lock, and has moved the whole write-ahead log into the file."""
    file.seek(0)
    header = file.read(100)
    stated = int.from_bytes(header[16:18])
    page_size = 65536 if stated == 1 else stated
    size = os.fstat(file.fileno()).st_size
    if any(header[52:56]) or size // page_size >= _MAX_PAGES:
        raise StorageError("the file uses auto_vacuum or is over 128 GiB; run SQLite's VACUUM on it")
    step = page_size * _PAGES_PER_READ
    # The first page holds only the schema.
    for offset in range(page_size, size, step):
        file.seek(offset)
        for start, end in _dirty_gaps(file.read(step), page_size):
            file.seek(offset + start)
            file.write(bytes(end - start))
    os.fsync(file.fileno())


def _dirty_gaps(block: bytes, page_size: int) -> list[tuple[int, int]]:
    gaps = []
    for page in range(0, len(block), page_size):
        if header_bytes := _HEADER_BYTES.get(block[page]):
            cells, content = struct.unpack_from(">HH", block, page + 3)
            start, end = page + header_bytes + 2 * cells, page + min(content or 65536, page_size)
            if start < end and not block.startswith(bytes(end - start), start):
                gaps.append((start, end))
    return gaps
