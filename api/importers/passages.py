"""The messages that stand for a document's sections, pages and rows."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from api.importers.decoding import storable
from api.importers.parcel import Entry
from runtime.messages import Message

# A few printed pages. Ingestion chunks further; this keeps a source readable, and an edit cheap.
_PASSAGE_CHARS = 8000
_BREAKS = ("\n\n", ".\n", ". ", "。", "\n", " ")


def passages(text: str, *, name: str, title: str | None, anchor: str = "") -> Iterator[Entry]:
    """Entries for one unit of the document `name`. Their `ref` is `name#anchor`."""
    ref = storable(f"{name}#{anchor}" if anchor else name)
    title = storable(title) if title else None
    for part in cut(storable(text), _PASSAGE_CHARS):
        message = Message(part, ref=ref, role="document", title=title, metadata={"file": name})
        yield Entry(message, (PurePosixPath(name).name, anchor, title, part))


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
