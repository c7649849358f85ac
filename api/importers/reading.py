"""What a reader is told besides the bytes, and the limits that bound an import's memory."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from api.importers.parcel import BrokenFileError, Entry
from runtime.config import RuntimeConfig

DateOrder = Literal["dmy", "mdy"]

_CHARS_PER_PASSAGE = 500  # about one chunk, whose vector outweighs its text
_LIGHT_PER_ELEMENT = 8


@dataclass(frozen=True, slots=True)
class Options:
    """`path` is the file's place in its folder or under `base_url`. `progress` is told the share read."""

    path: str | None = None
    base_url: str | None = None
    date_order: DateOrder | None = None
    progress: Callable[[float], None] = lambda share: None


class Allowance:
    """What one file may still take. The files of a zip share one."""

    def __init__(self, config: RuntimeConfig) -> None:
        self.config = config
        self._passages = self._chars = 0

    def check_unpacked(self, size: int) -> None:
        if size > (limit := self.config.max_unpacked_bytes):
            raise BrokenFileError(f"unpacks to {size:,} bytes, more than {limit:,} (max_unpacked_bytes)")

    def check_bytes(self, size: int) -> None:
        if size > (limit := self.config.max_file_bytes):
            raise BrokenFileError(f"{size:,} bytes to read at once, more than {limit:,} (max_file_bytes)")

    def check_elements(self, count: int, kind: str, *, light: bool = False) -> None:
        """Parsing makes an object of each line or tag. A `light` one, such as a cell, takes far less."""
        if count > (limit := self.config.max_file_elements * (_LIGHT_PER_ELEMENT if light else 1)):
            raise BrokenFileError(f"more than {limit:,} {kind} (max_file_elements); split the file")

    def take(self, entries: Iterable[Entry]) -> list[Entry]:
        """Stops at a limit, before the rest is made. A table repeats its header, so it can grow hugely."""
        kept = []
        for entry in entries:
            message = entry.message
            size = len(message.text) + len(message.title or "")
            self._chars += size
            self._passages += 1 + (size + len(str(message.metadata))) // _CHARS_PER_PASSAGE
            if self._chars > (limit := self.config.max_unpacked_bytes):
                raise BrokenFileError(
                    f"written out, the text is over {limit:,} characters (max_unpacked_bytes)"
                )
            self.check_passages(self._passages)
            kept.append(entry)
        return kept

    def check_passages(self, count: int) -> None:
        if count > (limit := self.config.max_import_passages):
            raise BrokenFileError(f"more than {limit:,} passages (max_import_passages); import it in parts")
