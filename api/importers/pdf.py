"""PDF files, a page at a time."""

import io
import logging
import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

from api.importers.parcel import BrokenFileError, Parcel, UnsupportedFileError
from api.importers.passages import passages, title_of

# pypdf's warnings quote the file's bytes, which must not reach a log.
logging.getLogger("pypdf").setLevel(logging.CRITICAL)

_LIGATURE = re.compile("[\ufb00-\ufb06]")
_LIST_ITEM = re.compile(r"[-•*▪–]\s|\(?\d{1,2}[.)]\s")


def read_pdf(data: bytes, name: str, max_chars: int) -> Parcel:
    pages = []
    for number, text in enumerate(_pages(data), 1):
        max_chars -= len(text)
        if max_chars < 0:
            raise BrokenFileError("the text is longer than max_unpacked_bytes", f"page {number}")
        pages.append(_LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text))
    words = {word for text in pages for word in re.findall(r"\w+", text.lower())}
    entries, blank = [], []
    for number, text in enumerate(pages, 1):
        page = list(passages(_unwrap(text, words), name=name, title=title_of(name), anchor=f"page={number}"))
        entries += page
        if not page:
            blank.append(str(number))
    if not entries:
        raise UnsupportedFileError("the PDF has no text; if it is a scan, run OCR on it first")
    notes = [f"no text on page {', '.join(blank)}"] if blank else []
    return Parcel(name, entries, is_document=True, notes=notes)


def _pages(data: bytes) -> Iterator[str]:
    from pypdf import PdfReader  # slow to import, and most servers never see a PDF

    place = None
    try:
        reader = PdfReader(io.BytesIO(data))
        locked = reader.is_encrypted and not reader.decrypt("")
        for number, page in enumerate([] if locked else reader.pages, 1):
            place = f"page {number}"
            yield page.extract_text()
    except Exception as error:  # on damaged input pypdf raises nearly every built-in type
        raise BrokenFileError(f"the PDF is damaged or cut short ({str(error)[:80]})", place) from error
    if locked:
        raise BrokenFileError("the PDF needs a password; save a copy without one")


def _unwrap(text: str, words: set[str]) -> str:
    """Rejoin the lines that typesetting broke, so that a quote is a whole sentence."""
    lines = [" ".join(line.split()) for line in unicodedata.normalize("NFC", text).splitlines()]
    full = max(40, 0.75 * max(map(len, lines), default=0))
    parts = []
    for line, following in pairwise([*lines, ""]):
        runs_on = following[:1].islower() or len(line) >= full
        if not (line and following and runs_on) or _LIST_ITEM.match(following):
            parts.append(line + "\n")
        elif _splits_a_word(line, following, words):
            parts.append(line[:-1])
        else:
            parts.append(line if re.search(r"\w-$", line) else line + " ")
    return "".join(parts)


def _splits_a_word(line: str, following: str, words: set[str]) -> bool:
    """A hyphen may be part of a code, so it goes only if the document also has the word without it."""
    halves = re.search(r"(\w+)-\n(\w+)", f"{line[-40:]}\n{following[:40]}")
    return line.endswith("\xad") or (halves is not None and "".join(halves.groups()).lower() in words)
