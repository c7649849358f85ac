"""Zero the unallocated middle of SQLite's b-tree pages.

`secure_delete` wipes a row where it stands, but rebalancing a tree can leave an earlier copy of the row in
the gap between a page's cell pointers and its cells. SQLite's own cure is VACUUM, which rewrites the whole
file and needs as much free disk again. SQLite never reads the gap, so zeroing it changes no content, and
a crash half way is harmless. Layout: https://www.sqlite.org/fileformat2.html

Pages reach the file only through the write-ahead log, so sweeping those of each checkpoint keeps all of it
clean. A stamp, `log.sqlite-swept`, holds the file's size and time after the last sweep. If they differ, as
after a crash or another program's checkpoint, the whole file is swept again, a step at each checkpoint.
"""

import os
import struct
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from vault.errors import StorageError

ALL = 2**32
"""The progress of a file that has been swept from end to end."""

_HEADER_BYTES = {0x02: 12, 0x05: 12, 0x0A: 8, 0x0D: 8}
# Overflow and freelist pages start with a page number, whose first byte is 0 or 1 below this count.
_MAX_PAGES = 0x02 << 24
_PAGES_PER_STEP = 2048
_WAL_HEADER, _FRAME_HEADER = 32, 24


class Sweeper:
    """Call it only while holding SQLite's write lock."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._stamp_path = path.with_name(f"{path.name}-swept")
        self._stamp = ""
        self._file: BinaryIO | None = None

    def progress(self) -> int:
        """How many pages, from the first, are known to be clean."""
        stamps = [self._stamp]
        with suppress(FileNotFoundError):
            stamps.append(self._stamp_path.read_text("ascii", "replace"))
        state = self._state()
        found = (stamp.removeprefix(state).strip() for stamp in stamps if stamp.startswith(state))
        return max((int(pages) for pages in found if pages.isdigit()), default=0)

    def stamp(self, progress: int) -> None:
        """Written in place, so that it needs no room. If it is lost, the file is only swept again."""
        self._stamp = f"{self._state()}{progress}".ljust(63) + "\n"
        with (
            suppress(OSError),
            os.fdopen(os.open(self._stamp_path, os.O_WRONLY | os.O_CREAT, 0o600), "w") as file,
        ):
            file.write(self._stamp)

    def sweep(self, frames: int, progress: int) -> int:
        """Sweep the pages of the write-ahead log's `frames`, all of which are in the file, and one more step
        of the file from `progress`. Returns the new progress."""
        # Kept open: closing any handle on a file drops all of this process's POSIX locks on it.
        file = self._file = self._file or self._path.open("r+b", buffering=0)
        file.seek(0)
        header = file.read(100)
        stated = int.from_bytes(header[16:18])
        page_size = 65536 if stated == 1 else stated
        pages = os.fstat(file.fileno()).st_size // page_size
        if any(header[52:56]) or pages >= _MAX_PAGES:
            raise StorageError("the file uses auto_vacuum or is over 128 GiB; run SQLite's VACUUM on it")
        step = range(progress, min(progress + _PAGES_PER_STEP, pages))
        changed = False
        # The first page holds only the schema.
        for page in sorted({*self._written(frames, page_size), *step} - {0}):
            file.seek(page * page_size)
            if gap := _dirty_gap(file.read(page_size)):
                file.seek(page * page_size + gap.start)
                changed = bool(file.write(bytes(len(gap))))
        if changed:
            os.fsync(file.fileno())
        return ALL if step.stop >= pages else step.stop

    def close(self) -> None:
        if self._file:
            self._file.close()

    def _written(self, frames: int, page_size: int) -> set[int]:
        pages = set()
        with Path(f"{self._path}-wal").open("rb", buffering=0) as wal:
            for frame in range(frames):
                wal.seek(_WAL_HEADER + frame * (_FRAME_HEADER + page_size))
                pages.add(int.from_bytes(wal.read(4)) - 1)
        return pages

    def _state(self) -> str:
        status = self._path.stat()
        return f"{status.st_size} {status.st_mtime_ns} "


def _dirty_gap(page: bytes) -> range | None:
    if not page or not (header_bytes := _HEADER_BYTES.get(page[0])):
        return None
    cells, content = struct.unpack_from(">HH", page, 3)
    gap = range(header_bytes + 2 * cells, min(content or 65536, len(page)))
    return None if page.startswith(bytes(len(gap)), gap.start) else gap
