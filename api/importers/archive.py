"""Zip files: a chat service's export, or a zipped folder."""

import io
import re
import zipfile
import zlib
from collections.abc import Collection, Iterable
from pathlib import PurePosixPath

from api.importers.parcel import BrokenFileError, UnsupportedFileError

_CONVERSATIONS = re.compile(r"conversations(-\d+)?\.json")
_OFFICE_PARTS = {"[Content_Types].xml", "mimetype"}
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError)


def unpack(data: bytes, suffixes: Collection[str], max_bytes: int) -> dict[str, bytes]:
    """The members worth reading, by path. Nothing is written to disk."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except _DAMAGE as error:
        raise BrokenFileError("the zip is damaged or cut short; download it again") from error
    if _OFFICE_PARTS.intersection(archive.namelist()):
        raise UnsupportedFileError("office documents are not read; save it as PDF, CSV or text")
    members = _chosen(archive.infolist(), suffixes)
    if (size := sum(member.file_size for member in members)) > max_bytes:
        raise BrokenFileError(f"unpacks to {size:,} bytes, more than {max_bytes:,} (max_unpacked_bytes)")
    return {member.filename: _read(archive, member) for member in members}


def pack(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, data in files.items():
            archive.writestr(path, data)
    return buffer.getvalue()


def is_hidden(parts: Iterable[str]) -> bool:
    """Whether a path runs through what systems, tools and editors leave beside people's files."""
    return any(part.startswith((".", "~$")) or part in ("__MACOSX", "node_modules") for part in parts)


def _chosen(members: list[zipfile.ZipInfo], suffixes: Collection[str]) -> list[zipfile.ZipInfo]:
    paths = {member: PurePosixPath(member.filename) for member in members}
    known = [
        member
        for member, path in paths.items()
        if path.suffix.lower() in suffixes and not member.is_dir() and not is_hidden(path.parts)
    ]
    # Beside its conversations an export holds account details and feedback, which nobody means to import.
    if any(_CONVERSATIONS.fullmatch(paths[member].name) for member in known):
        known = [member for member in known if _CONVERSATIONS.fullmatch(paths[member].name)]
    return sorted(known, key=lambda member: member.filename)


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
