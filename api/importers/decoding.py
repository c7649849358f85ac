"""Bytes to text, however an editor or a spreadsheet saved them."""

import re
import unicodedata

import chardet

from api.importers.parcel import BrokenFileError, UnsupportedFileError

# One code page for each script. Among the many Latin ones, a short Western file would be misjudged.
_ENCODINGS = (
    "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp1251", "cp1253",
    "cp1255", "cp1256", "cp932", "cp949", "gb18030", "big5",
)  # fmt: skip
_BINARY = re.compile(r"[\x01-\x06\x0e-\x19]|\x00{256}")
_NOISE = re.compile(r"\x00|\x1b\[[\d;]*m")  # padding from fixed-width exports, and terminal colours
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_FENCED = re.compile(r"\A(\s*)```\w*(\n.*\n)```\s*\Z", re.DOTALL)


def decode(data: bytes) -> str:
    """The file's text without its byte-order mark, and with `\\n` line ends."""
    encoding = (
        chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"] or "utf-8"
    )
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding).count("\n") + 1
        cause = f"byte 0x{data[error.start]:02X} is not valid {encoding.upper()}; save the file as UTF-8"
        raise BrokenFileError(cause, f"line {line}") from error
    return re.sub(r"\r\r?\n|\r", "\n", text.lstrip("\ufeff"))


def tidy(text: str) -> str:
    """Composed (NFC), and without what editors and terminals leave behind."""
    text = text.replace("\ufeff", "").rstrip("\x00\x1a")
    if binary := _BINARY.search(text):
        raise BrokenFileError("holds binary data, not text", f"line {line_at(text, binary.start())}")
    text = storable(text)
    if not text.strip():
        raise UnsupportedFileError("the file is empty")
    return unicodedata.normalize("NFC", text)


def storable(text: str) -> str:
    """Without the NULs and lone surrogates that JSON escapes, PDF fonts and file names can carry."""
    return _SURROGATE.sub("\ufffd", _NOISE.sub("", text))


def unfenced(text: str) -> str:
    """Without the code fence that data keeps when it is copied from a chat. Lines keep their numbers."""
    return _FENCED.sub(r"\1\2", text)


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1
