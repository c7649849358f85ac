"""Room for deletes, held by a file of zeros: they are writes too, and must work on a full disk."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

_BYTES = 16 * 2**20


class Reserve:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "reserve"
        self._bytes = min(_BYTES, shutil.disk_usage(folder).total // 8)
        self.wal_bytes = self._bytes // 4
        """How long the write-ahead log may get. Emptying it can take as much room again."""

    def refill(self) -> bool:
        """Whether the disk has room for the whole reserve, and for the write-ahead log beside it.

        Short of that, the first half of the reserve comes before the log, and the second half after it.
        """
        held = self._path.stat().st_size if self._path.exists() else 0
        room = held + self._free()
        spare = room - self.wal_bytes * 3 // 2
        wanted = min(max(spare, min(room, self._bytes // 2)), self._bytes)
        if wanted > held:
            # Without a reserve the store still works, and only a delete on a full disk is refused.
            with suppress(OSError), self._path.open("ab") as file:
                if hasattr(os, "posix_fallocate"):
                    os.posix_fallocate(file.fileno(), 0, wanted)
                else:
                    file.write(bytes(wanted - held))
        return spare >= self._bytes

    def release(self) -> None:
        with suppress(FileNotFoundError):
            os.truncate(self._path, 0)

    def release_if_full(self) -> None:
        if self._free() < self.wal_bytes // 4:
            self.release()

    def _free(self) -> int:
        return shutil.disk_usage(self._path.parent).free
