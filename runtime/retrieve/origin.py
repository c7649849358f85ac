"""Where a memory stands in its document."""

import re
from dataclasses import dataclass

from fieldwalk.values import Citation
from vault.records import Memory

_WEB_ADDRESS = re.compile(r"https?://[\w.:@-]+(?:[/?#][^\s<>\"\x00-\x1f]{0,2000})?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Origin:
    """The document's title, the headings under it, and the link to them."""

    title: str | None
    section: str | None
    url: str | None


def cite(memory: Memory, quote: str, space: str) -> Citation:
    where = origin(memory)
    said = memory.id, memory.ref, quote, memory.speaker, memory.at, space, memory.local.date()
    return Citation(*said, where.title, where.section, where.url)


def headings(source: Origin | Citation) -> str:
    """As `Staff handbook: Leave`."""
    return ": ".join(filter(None, (source.title, source.section)))


def origin(memory: Memory) -> Origin:
    title, url = memory.metadata.get("title"), web_address(memory.metadata.get("url"))
    if not isinstance(title, str) or not title or memory.role != "document":
        return Origin(memory.title, None, url)
    section = (memory.title or title).removeprefix(f"{title}: ")
    return Origin(title, None if section == title else section, url)


def web_address(value: object) -> str | None:
    """Metadata is anyone's to write, and only these are safe to show as a link."""
    return value if isinstance(value, str) and _WEB_ADDRESS.fullmatch(value) else None
