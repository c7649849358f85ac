"""Zip files. Nothing is written to disk, and a member is unpacked only when it is read."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import IO

from api.importers.parcel import BrokenFileError

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError)


@dataclass(frozen=True, slots=True)
class Member:
    """`read` never gives more than `size` bytes."""

    path: str
    size: int
    read: Callable[[], bytes]


def members(file: IO[bytes]) -> list[Member]:
    try:
        archive = zipfile.ZipFile(file)
    except _DAMAGE as error:
        raise BrokenFileError("the zip is damaged or cut short; download it again") from error
    files = sorted(
        (info for info in archive.infolist() if not info.filename.endswith("/")),
        key=lambda info: info.filename,
    )
    return [Member(info.filename, info.file_size, partial(_read, archive, info)) for info in files]


def pack(files: Mapping[str, bytes] | Iterable[Member], method: int = zipfile.ZIP_DEFLATED) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for path, data in (
            files.items() if isinstance(files, Mapping) else ((m.path, m.read()) for m in files)
        ):
            archive.writestr(path, data)
    return buffer.getvalue()


def is_hidden(parts: Iterable[str]) -> bool:
    """Whether a path runs through what systems, tools and editors leave beside people's files."""
    return any(part.startswith((".", "~$")) or part in ("__MACOSX", "node_modules") for part in parts)


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.flag_bits & 1:
        raise BrokenFileError("needs a password; unpack the zip and import the folder", member.filename)
    # zipfile bounds only these two methods while unpacking, and only when told how much to read.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BrokenFileError("unusual compression; unpack the zip and import the folder", member.filename)
    try:
        with archive.open(member) as stream:
            return stream.read(member.file_size + 1)
    except _DAMAGE as error:
        raise BrokenFileError("the zip is damaged here; download it again", member.filename) from error
