"""PDF files, a page at a time."""

import io
import logging
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import groupby, pairwise
from typing import Any

from api.importers.parcel import BrokenFileError, UnsupportedFileError
from api.importers.passages import Document, Section, stated_title
from api.importers.pdf_tables import Grid, page_blocks, table_text
from api.importers.reading import Allowance

# Their warnings quote the file's bytes, which must not reach a log.
logging.getLogger("pypdf").setLevel(logging.CRITICAL)
logging.getLogger("pdfminer").setLevel(logging.CRITICAL)
logging.getLogger("pdfplumber").setLevel(logging.CRITICAL)

_LIGATURE = re.compile("[\ufb00-\ufb06]")
_LIST_ITEM = re.compile(r"[-•*▪–]\s|\(?\d{1,2}[.)]\s")
_SEARCHED_BYTES = 1_000_000  # of drawing commands. A page with more is a map or a chart


def read_pdf(data: bytes, allowance: Allowance, progress: Callable[[float], None]) -> Document:
    from pypdf import PdfReader  # slow to import, and most servers never see a PDF

    pages: list[list[str | Grid]] = []
    place = None
    try:
        reader = PdfReader(io.BytesIO(data))
        if reader.is_encrypted and not reader.decrypt(""):
            raise BrokenFileError("the PDF needs a password; save a copy without one")
        title, at = _properties(reader.metadata)
        place = "page 1"
        for blocks in _pages(data, reader, allowance):
            pages.append(blocks)
            place = f"page {len(pages) + 1}"
            progress(len(pages) / len(reader.pages))
    except BrokenFileError as error:
        raise BrokenFileError(error.cause, place) from error
    except Exception as error:  # on damaged input the parsers raise nearly every built-in type
        raise BrokenFileError(f"the PDF is damaged or cut short ({str(error)[:80]})", place) from error
    sections = [Section(text, None, f"page={n}", f"page={n}") for n, text in enumerate(_texts(pages), 1)]
    blank = [str(number) for number, section in enumerate(sections, 1) if not section.text.strip()]
    if len(blank) == len(sections):
        raise UnsupportedFileError("the PDF has no text; if it is a scan, run OCR on it first")
    return Document(sections, title, at, notes=[f"no text on page {', '.join(blank)}"] if blank else [])


def _pages(data: bytes, reader: Any, allowance: Allowance) -> Iterator[list[str | Grid]]:
    """pypdf reads first, as it bounds what a stream unpacks to. Its text stands where there is no table."""
    import pdfplumber

    size = 0
    with pdfplumber.open(io.BytesIO(data)) as layout:
        for number, page in enumerate(reader.pages):
            content = page.get_contents()
            drawing = len(content.get_data()) if content is not None else 0
            allowance.check_elements(drawing // 2, "drawing commands", light=True)
            text = page.extract_text()
            size += len(text)
            allowance.check_unpacked(size)
            allowance.check_bytes(size)
            blocks: list[str | Grid] = []
            if "\n" in text and drawing <= _SEARCHED_BYTES:
                blocks = page_blocks(layout.pages[number])
                layout.pages[number].close()
            yield blocks if any(isinstance(block, list) for block in blocks) else [text]


def _properties(stated: Any) -> tuple[str | None, datetime | None]:
    at = None
    with suppress(ValueError, TypeError):  # programs write dates in many ways, and the text is still sound
        at = stated and (stated.modification_date or stated.creation_date)
    return stated_title(stated and stated.title), at or None


def _texts(pages: Sequence[Sequence[str | Grid]]) -> Iterator[str]:
    words = {
        word
        for page in pages
        for block in page
        for word in re.findall(r"\w+", _plain(block if isinstance(block, str) else "").lower())
    }
    header: Sequence[str] = ()
    for page in pages:
        parts: list[str] = []
        for is_text, blocks in groupby(page, lambda block: isinstance(block, str)):
            if is_text:
                parts.append(_unwrap(_plain("\n".join(map(str, blocks))), words).strip())
                continue
            for grid in (block for block in blocks if isinstance(block, list)):
                opens_page = len(parts) < 2 and "\n" not in "".join(parts)  # but for a running head
                rows, header = table_text(grid, header if opens_page else ())
                parts.append(_plain(rows))
        header = header if any(isinstance(block, list) for block in page[-2:]) else ()
        yield "\n\n".join(parts)


def _plain(text: str) -> str:
    return _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)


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
