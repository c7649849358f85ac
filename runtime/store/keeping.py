"""`ChatRuntime`'s methods that take no turn. They have the names and arguments of the client's."""

import builtins
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, Literal, TypeVar

from fieldwalk.errors import InvalidInputError
from fieldwalk.reports import ErasurePreview, Page, SessionSummary, SpaceSummary, StoredDocument, TurnSummary
from fieldwalk.values import Filter, Memory, Message, StoredFact, Version
from runtime.store import Journal
from runtime.store.arguments import as_messages, check_metadata, check_type

T = TypeVar("T")


class Keeping:
    journal: Journal

    def remember(
        self,
        messages: Sequence[Message],
        *,
        space: str = "default",
        idempotency_key: str | None = None,
        replace: bool = False,
    ) -> builtins.list[str]:
        """Store messages in spoken order, all or none, and return their ids. With `replace`, each updates
        the memory that has its `ref`."""
        store = self.journal.replace if replace else self.journal.remember
        return store(space, as_messages(messages), idempotency_key)

    def list(
        self,
        *,
        space: str = "default",
        filter: Filter | None = None,
        search: str | None = None,
        order: Literal["oldest", "newest"] = "oldest",
        page_size: int = 100,
    ) -> Iterator[Memory]:
        if order not in ("oldest", "newest"):
            raise InvalidInputError("order: expected 'oldest' or 'newest'", param="order")
        page = partial(self.journal.memories, space, limit=page_size, search=search, filter=filter)
        return _items(partial(page, newest_first=order == "newest"))

    def get(self, memory_id: str, *, space: str = "default") -> Memory:
        return self.journal.memory(space, memory_id)

    def update(
        self,
        memory_id: str,
        text: str | None = None,
        *,
        metadata: Mapping[str, Any] | None = None,
        space: str = "default",
        idempotency_key: str | None = None,
    ) -> Memory:
        check_type(text, str | None, "text", "a string")
        check_metadata(metadata)
        return self.journal.update(space, memory_id, text, metadata, idempotency_key)

    def history(self, memory_id: str, *, space: str = "default") -> builtins.list[Version]:
        return self.journal.history(space, memory_id)

    def delete(self, memory_id: str, *, space: str = "default", idempotency_key: str | None = None) -> None:
        self.journal.forget(space, memory_id, idempotency_key)

    def put_fact(
        self,
        key: str,
        value: str,
        *,
        metadata: Mapping[str, Any] | None = None,
        space: str = "default",
        idempotency_key: str | None = None,
    ) -> StoredFact:
        check_type(value, str, "value", "a string")
        check_metadata(metadata)
        return _fact(self.journal.put_fact(space, key, value, metadata, idempotency_key=idempotency_key))

    def facts(self, *, space: str = "default") -> builtins.list[StoredFact]:
        return [_fact(memory) for memory in self.journal.facts(space)]

    def get_fact(self, key: str, *, space: str = "default") -> StoredFact:
        return _fact(self.journal.fact(space, key))

    def delete_fact(self, key: str, *, space: str = "default", idempotency_key: str | None = None) -> None:
        self.journal.delete_fact(space, key, idempotency_key)

    def documents(
        self, *, space: str = "default", name: str | None = None, page_size: int = 100
    ) -> Iterator[StoredDocument]:
        return _items(partial(self.journal.documents, space, name=name, limit=page_size))

    def delete_document(
        self, document_id: str, *, space: str = "default", idempotency_key: str | None = None
    ) -> None:
        self.journal.forget_document(space, document_id, idempotency_key)

    def sessions(self, *, space: str = "default", page_size: int = 100) -> Iterator[SessionSummary]:
        return _items(partial(self.journal.sessions, space, limit=page_size))

    def turns(
        self, *, space: str = "default", session: str | None = None, page_size: int = 100
    ) -> Iterator[TurnSummary]:
        return _items(partial(self.journal.turns, space, session=session, limit=page_size))

    def trace(self, turn_id: str, *, space: str = "default") -> dict[str, Any]:
        return self.journal.trace(space, turn_id)

    def spaces(self) -> builtins.list[SpaceSummary]:
        return self.journal.spaces()

    def preview_delete(
        self,
        memory_id: str | None = None,
        *,
        space: str = "default",
        fact: str | None = None,
        session: str | None = None,
        document_id: str | None = None,
    ) -> ErasurePreview:
        return self.journal.preview_forget(
            space, memory_id=memory_id, fact=fact, session=session, document_id=document_id
        )

    def delete_session(
        self, session: str, *, space: str = "default", idempotency_key: str | None = None
    ) -> None:
        self.journal.forget_session(space, session, idempotency_key)

    def delete_space(self, space: str, *, idempotency_key: str | None = None) -> None:
        self.journal.forget_space(space, idempotency_key)


def _items(read: Callable[..., Page[T]]) -> Iterator[T]:
    yield from (page := read()).items
    while page.next_cursor:
        yield from (page := read(cursor=page.next_cursor)).items


def _fact(memory: Memory) -> StoredFact:
    return StoredFact(memory.ref or "", memory.text, memory.metadata, memory.id, memory.at)
