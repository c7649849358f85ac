"""Which reader a file goes to."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePosixPath

from api.importers.archive import unpack
from api.importers.chats import read_chats
from api.importers.decoding import decode, storable, tidy
from api.importers.jsontext import parse_values
from api.importers.parcel import BrokenFileError, Entry, Export, Parcel, UnsupportedFileError
from api.importers.pdf import read_pdf
from api.importers.prose import read_markdown, read_text
from api.importers.table import read_table
from runtime.config import RuntimeConfig
from runtime.journal.export_format import read_lines
from runtime.journal.exports import is_export
from vault.errors import InvalidInputError

_DOCUMENTS = {
    **dict.fromkeys((".txt", ".text", ".rst"), read_text),
    **dict.fromkeys((".md", ".markdown", ".mdx"), read_markdown),
    **dict.fromkeys((".csv", ".tsv"), read_table),
}
_JSON = (".json", ".jsonl", ".ndjson")
_MARKUP = (".html", ".htm", ".rtf", ".doc", ".xls", ".ppt")
SUFFIXES = frozenset({*_DOCUMENTS, *_JSON, ".pdf"})
"""What is picked from a folder or a zip."""


def read_file(data: bytes, name: str, config: RuntimeConfig) -> list[Parcel]:
    """A parcel for the file, or one for each file in a zip. Raises `BrokenFileError`."""
    name = storable(name)
    try:
        return _read_zip(data, config) if is_zip(data, name) else [_read(data, name, config)]
    except BrokenFileError as error:
        raise error.within(name) from error


def is_zip(data: bytes, name: str) -> bool:
    return data.startswith(b"PK\x03\x04") or name.lower().endswith(".zip")


def _read_zip(data: bytes, config: RuntimeConfig) -> list[Parcel]:
    parcels = []
    for member, content in unpack(data, SUFFIXES, config.max_unpacked_bytes).items():
        try:
            parcels.append(replace(_read(content, storable(member), config), member=member))
        except UnsupportedFileError as error:
            parcels.append(Parcel(storable(member), notes=[f"skipped: {error}"]))
        except BrokenFileError as error:
            raise error.within(storable(member)) from error
    if not any(parcel.size for parcel in parcels):
        raise UnsupportedFileError("the zip holds no conversations.json and no documents")
    return parcels


def _read(data: bytes, name: str, config: RuntimeConfig) -> Parcel:
    suffix = PurePosixPath(name).suffix.lower()
    if data.startswith(b"%PDF-") or (data and suffix == ".pdf"):
        return read_pdf(data, name, config.max_unpacked_bytes)
    if suffix in _MARKUP or (suffix not in SUFFIXES and _looks_binary(data)):
        raise UnsupportedFileError("this kind of file is not read; save it as PDF, Markdown, CSV or text")
    text = decode(data)
    if is_export(text[:4096].encode()):
        return _read_export(text, name, config.max_json_depth)
    text = tidy(text)
    if suffix in _JSON or (suffix not in _DOCUMENTS and _looks_like_json(text)):
        return Parcel(name, read_chats(parse_values(text, config.max_json_depth), config.max_text_chars))
    entries = _DOCUMENTS.get(suffix, read_text)(text, name)
    return Parcel(name, _bounded(entries, config.max_unpacked_bytes), is_document=True)


def _bounded(entries: Iterable[Entry], max_chars: int) -> list[Entry]:
    """A table repeats its header in every row, so a small file can stand for a huge text."""
    kept, size = [], 0
    for entry in entries:
        size += len(entry.message.text)
        if size > max_chars:
            raise BrokenFileError(
                f"written out, the text is over {max_chars:,} characters (max_unpacked_bytes)"
            )
        kept.append(entry)
    if not kept:
        raise UnsupportedFileError("the file holds no text")
    return kept


def _read_export(text: str, name: str, max_depth: int) -> Parcel:
    """Checked here and restored as it is: tidying would change the memories."""
    parse_values(text, max_depth)
    lines = text.split("\n")
    try:
        memories = sum(line.type == "memory" for _, line in read_lines(lines))
    except InvalidInputError as error:
        raise BrokenFileError(str(error)) from error
    return Parcel(name, export=Export(lines, memories))


def _looks_binary(data: bytes) -> bool:
    return b"\0\0\0" in data[:1024] or data.startswith((b"\xff\xd8\xff", b"GIF8", b"\x1f\x8b"))


def _looks_like_json(text: str) -> bool:
    return "".join(text[:200].split()).lstrip("[").startswith('{"')
