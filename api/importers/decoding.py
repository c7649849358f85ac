"""Bytes to text, however an editor or a spreadsheet saved them."""

import codecs
import re
import unicodedata

from api.importers.parcel import BrokenFileError, UnsupportedFileError

# UTF-32 comes first: its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_BINARY = re.compile(r"[\x01-\x06\x0e-\x19]|\x00{256}")
_NOISE = re.compile(r"\x00|\x1b\[[\d;]*m")  # padding from fixed-width exports, and terminal colours
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_FENCED = re.compile(r"\A(\s*)```\w*(\n.*\n)```\s*\Z", re.DOTALL)


def decode(data: bytes) -> str:
    """The file's text without its byte-order mark, and with `\\n` line ends."""
    encoding = _encoding(data)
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


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:4096].rstrip(b"\0")
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if abs(even - odd) > max(1, len(head) / 20):
        return "utf-16-le" if odd > even else "utf-16-be"
    return "cp1252" if _is_windows_1252(data) else "utf-8"


def _is_windows_1252(data: bytes) -> bool:
    """Any bytes decode as Windows-1252, so damaged UTF-8 and other code pages must be told apart first."""
    lenient = data.decode("utf-8", "surrogateescape")
    invalid = len(re.findall(r"[\udc80-\udcff]", lenient))
    if not invalid or len(re.findall(r"[^\x00-\x7f]", lenient)) - invalid > invalid / 2:
        return False
    # Western text has accents here and there. Cyrillic, Greek or CJK code pages give whole runs of them.
    runs = re.findall(rb"[\x80-\xff]+", data)
    in_long_runs = sum(len(run) for run in runs if len(run) > 3 and len(set(run)) > 2)
    return in_long_runs * 3 < sum(map(len, runs))
