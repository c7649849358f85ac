"""The messages that stand for a document's sections, pages and rows."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import PurePosixPath
from typing import Any

from api.importers.decoding import storable
from api.importers.links import link
from api.importers.parcel import Entry
from api.importers.reading import Options
from fieldwalk.values import Message
from runtime.retrieve.blocks import open_fence
from runtime.retrieve.units import unit_spans

# A few printed pages. Ingestion chunks further; this keeps a source readable, and an edit cheap.
_PASSAGE_CHARS = 8000
_BREAKS = ("\n\n", ".\n", ". ", "。", "\n", " ")
_PLACEHOLDER = re.compile(
    r"untitled.*|word document|powerpoint presentation|about:blank|.*\.(?:docx?|html?|pdf|tex|dvi|odt)", re.I
)


@dataclass(frozen=True, slots=True)
class Section:
    """`anchor` ends the passage's `ref`, and `fragment` its link."""

    text: str
    title: str | None = None
    anchor: str = ""
    fragment: str = ""
    metadata: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Document:
    """What every reader of documents gives. `metadata` may hold its `url`."""

    sections: Iterable[Section]
    title: str | None = None
    at: datetime | None = None
    metadata: Mapping[str, Any] = field(default_factory=dict)
    notes: Sequence[str] = ()


def passages(document: Document, name: str, options: Options) -> Iterator[Entry]:
    path, basename, file_title = options.path or name, PurePosixPath(name).name, title_of(name)
    shared = {**document.metadata, "title": storable(document.title or file_title), "file": name}
    for section in document.sections:
        ref = storable(f"{name}#{section.anchor}" if section.anchor else name)
        title = storable(section.title or "") or shared["title"] or None
        own = {**document.metadata, **section.metadata}
        if url := link(own.pop("url", None), options.base_url, path, section.fragment):
            own["url"] = url
        metadata = {key: value for key, value in {**own, **shared}.items() if key != "url"}
        metadata |= {"url": url} if url else {}
        # Whatever a citation shows belongs to the identity, or it would go stale.
        shown = json.dumps([own, document.title, str(document.at)], sort_keys=True)
        for part in _parts(storable(section.text)):
            message = Message(part, ref=ref, role="document", at=document.at, title=title, metadata=metadata)
            first = None if own else (basename, section.anchor, title, part)
            yield Entry(message, (path, section.anchor, title, part, shown), first)


def stated_title(value: object) -> str | None:
    """A title from a file's properties, unless the program that wrote the file made it up."""
    title = " ".join(value.split())[:200] if isinstance(value, str) else ""
    return title if title and not _PLACEHOLDER.fullmatch(title) else None


def _parts(text: str) -> Iterator[str]:
    """Whole units, as many as fit. Code that is longer than a passage gets a fence in each part."""
    start = end = 0
    for low, high in unit_spans(text) if len(text) > _PASSAGE_CHARS else ():
        if high - start > _PASSAGE_CHARS and end > start:
            yield from _fenced(cut(text[start:end], _PASSAGE_CHARS))
            start = low
        end = high
    yield from _fenced(cut(text[start:], _PASSAGE_CHARS))


def _fenced(parts: Iterable[str]) -> Iterator[str]:
    before = ""
    for part in parts:
        fence = open_fence(before)
        before = f"{fence}\n{part}" if fence else part
        yield before


def title_of(name: str) -> str:
    return PurePosixPath(name).stem.replace("_", " ").replace("-", " ").strip()


def cut(text: str, limit: int) -> Iterator[str]:
    """Parts of at most `limit` characters, each ending at the strongest break in its second half."""
    start = 0
    while start < len(text):
        end = start + limit
        if end < len(text):
            found = ((text.rfind(mark, start + limit // 2, end), mark) for mark in _BREAKS)
            end = next((at + len(mark) for at, mark in found if at >= 0), end)
        if part := text[start:end].strip():
            yield part
        start = end
