"""Vaults saved as files, so that a large space need not be indexed again after a restart."""

import hashlib
import json
import sys
import unicodedata
import zlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cache
from io import BufferedReader
from itertools import chain
from pathlib import Path

import Stemmer
import structlog

from vault.errors import StorageError
from vault.index.dumps import Piece
from vault.store import VaultStore

_UNREADABLE = (OSError, ValueError, TypeError)


@dataclass(frozen=True, slots=True)
class CacheLabel:
    """A file's first line: what it holds, and the size and CRC-32 of each part that follows."""

    space: str
    seq: int
    maker: str
    parts: list[tuple[int, int]]


class IndexCache:
    """A file is never needed. One that is damaged, or that other code or vectors made, counts as missing."""

    def __init__(self, folder: Path, embedder: str, dimension: int) -> None:
        self._folder = folder
        self._maker = f"{_code_version()}/{embedder}"
        self._dimension = dimension

    def load(self, space: str, wanted: range) -> tuple[VaultStore, int] | None:
        """The vault, and the number of the write after which it was saved, if that is a `wanted` one."""
        try:
            with self._path(space).open("rb") as file:
                label = _read_label(file)
                if (label.space, label.maker) != (space, self._maker) or label.seq not in wanted:
                    return None
                parts = [_read_part(file, size, checksum) for size, checksum in label.parts]
        except (FileNotFoundError, NotADirectoryError):
            return None
        except _UNREADABLE as error:
            structlog.get_logger().warning("an index file is damaged; rebuilding", cause=type(error).__name__)
            return None
        vault = VaultStore(space, self._dimension)
        vault.load(parts.pop(0) for _ in label.parts)
        return vault, label.seq

    def save(self, vault: VaultStore, seq: int) -> None:
        """The earlier file goes first, so that erased text is gone even if this one cannot be written."""
        self.drop(vault.space)
        parts = vault.dump()
        line = json.dumps(
            asdict(CacheLabel(vault.space, seq, self._maker, list(map(_sum_up, parts))))
        ).encode()
        try:
            self._folder.mkdir(mode=0o700, exist_ok=True)
            with self._path(vault.space).open("wb") as file:
                file.writelines(chain([b"%08x %s\n" % (zlib.crc32(line), line)], *parts))
        except OSError as error:
            structlog.get_logger().warning("an index file could not be written", cause=error.strerror)
            self.drop(vault.space)

    def drop(self, space: str) -> None:
        _unlink(self._path(space))

    def tidy(self) -> list[CacheLabel]:
        """Delete the files whose label cannot be read, and return the others' labels."""
        labels = []
        for path in self._folder.glob("*.index"):
            try:
                with path.open("rb") as file:
                    labels.append(_read_label(file))
            except _UNREADABLE:
                _unlink(path)
        return labels

    def _path(self, space: str) -> Path:
        name = hashlib.sha256(space.encode("utf-8", "surrogatepass")).hexdigest()[:32]
        return self._folder / f"{name}.index"


def _sum_up(part: Iterable[Piece]) -> tuple[int, int]:
    size = checksum = 0
    for piece in part:
        size, checksum = size + memoryview(piece).nbytes, zlib.crc32(piece, checksum)
    return size, checksum


def _read_label(file: BufferedReader) -> CacheLabel:
    checksum, line = file.readline(1 << 20).rstrip().split(b" ", 1)
    if int(checksum, 16) != zlib.crc32(line):
        raise ValueError("damaged")
    return CacheLabel(**json.loads(line))


def _read_part(file: BufferedReader, size: int, checksum: int) -> bytearray:
    part = bytearray(size)
    if file.readinto(part) != size or zlib.crc32(part) != checksum:
        raise ValueError("damaged")
    return part


def _unlink(path: Path) -> None:
    try:
        with suppress(FileNotFoundError, NotADirectoryError):
            path.unlink()
    except OSError as error:
        message = f"cannot delete the index file {path}, which may hold deleted text: {error.strerror}"
        raise StorageError(message, code="purge_failed") from error


@cache
def _code_version() -> str:
    """A digest of all that decides which terms a text has and how an index is laid out."""
    digest = hashlib.sha256(f"{sys.byteorder} {Stemmer.version()} {unicodedata.unidata_version}".encode())
    package = Path(__file__).parent
    for pattern in ("selection.py", "terms.py", "*.txt", "index/*.py"):
        for file in sorted(package.glob(pattern)):
            digest.update(file.read_bytes())
    return digest.hexdigest()[:16]
