"""Which documents a space holds."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from urllib.parse import urldefrag

from fieldwalk.reports import Page, StoredDocument
from runtime.retrieve.origin import origin
from vault.log import Log, documents


@dataclass(frozen=True)
class Documents:
    log: Log

    def documents(
        self, space: str, *, limit: int = 100, cursor: str | None = None, name: str | None = None
    ) -> Page[StoredDocument]:
        """In the order of their ids, so that deleting while paging skips none."""
        wanted = (
            each for each in stored_documents(self.log, space, cursor or "") if name in (None, each.name)
        )
        found = list(islice(wanted, limit + 1))
        return Page(found[:limit], found[limit - 1].id if len(found) > limit else None)


def stored_documents(log: Log, space: str, after: str = "") -> Iterator[StoredDocument]:
    for source, passages, memory_id in documents.listed(log.database, space, after):
        if memory := log.memories.get(space, memory_id):
            name, where = str(memory.metadata.get("file") or memory.ref), origin(memory)
            title = where.title if "title" in memory.metadata or memory.role != "document" else None
            yield StoredDocument(
                source, name, title, where.url and urldefrag(where.url).url, memory.at, passages
            )
