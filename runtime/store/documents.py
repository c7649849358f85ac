"""Whole documents: which a space holds, and erasing one."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from urllib.parse import urldefrag

from fieldwalk.reports import Page, StoredDocument
from runtime.retrieve.origin import origin
from runtime.store.forgetting import Forgetting, no_such_document
from runtime.store.inputs import receipt_for
from vault.log import Log, documents, targets


class Documents(Forgetting):
    def documents(
        self, space: str, *, limit: int = 100, cursor: str | None = None, name: str | None = None
    ) -> Page[StoredDocument]:
        """In the order of their ids, so that deleting while paging skips none."""
        wanted = (
            each for each in stored_documents(self.log, space, cursor or "") if name in (None, each.name)
        )
        found = list(islice(wanted, limit + 1))
        return Page(found[:limit], found[limit - 1].id if len(found) > limit else None)

    def forget_document(self, space: str, document_id: str, idempotency_key: str | None = None) -> None:
        """A passage that a copy of the document also holds stays."""
        receipt = receipt_for(idempotency_key, "forget document", document_id)
        if not self._erase(space, receipt, partial(targets.document, space, document_id)):
            raise no_such_document()


def stored_documents(log: Log, space: str, after: str = "") -> Iterator[StoredDocument]:
    for source, passages, memory_id in documents.listed(log.database, space, after):
        if memory := log.memories.get(space, memory_id):
            name, where = str(memory.metadata.get("file") or memory.ref), origin(memory)
            title = where.title if "title" in memory.metadata or memory.role != "document" else None
            yield StoredDocument(
                source, name, title, where.url and urldefrag(where.url).url, memory.at, passages
            )
