"""The routes for asking and for memories. Each is described once, for `Client` and `AsyncClient` both."""

import builtins
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, Literal

from fieldwalk.calls import HttpCall, once, space_path, to_json
from fieldwalk.reports import Page
from fieldwalk.transport import paged, route
from fieldwalk.values import (
    Context,
    Filter,
    Memory,
    Message,
    Recalled,
    TurnResult,
    Version,
)


class AskingRoutes:
    @route
    def chat(
        self,
        text: str,
        *,
        space: str = "default",
        session: str | None = None,
        speaker: str | None = None,
        at: datetime | None = None,
        remember: bool = True,
        also_read: Sequence[str] = (),
        idempotency_key: str | None = None,
        ask: bool = False,
        filter: Filter | None = None,
    ) -> HttpCall[TurnResult]:
        """Take one turn: tell, ask or both."""
        body = _asked(session, speaker, at, also_read, filter) | {
            "text": text,
            "remember": remember,
            "ask": ask,
        }
        return HttpCall("POST", space_path(space, "chat"), TurnResult, body=body, key=once(idempotency_key))

    @route
    def context(
        self,
        text: str,
        *,
        space: str = "default",
        session: str | None = None,
        speaker: str | None = None,
        at: datetime | None = None,
        also_read: Sequence[str] = (),
        max_tokens: int = 2000,
        filter: Filter | None = None,
    ) -> HttpCall[Context]:
        """The memories that bear on a text, ready for a prompt. Nothing is stored."""
        body = _asked(session, speaker, at, also_read, filter) | {"text": text, "max_tokens": max_tokens}
        return HttpCall("POST", space_path(space, "context"), Context, body=body)

    @route
    def recall(
        self,
        queries: Sequence[str],
        *,
        space: str = "default",
        k: int = 10,
        walk: bool = True,
        session: str | None = None,
        speaker: str | None = None,
        at: datetime | None = None,
        also_read: Sequence[str] = (),
        filter: Filter | None = None,
    ) -> HttpCall[list[list[Recalled]]]:
        """The best `k` memories for each query. Nothing is stored."""
        body = _asked(session, speaker, at, also_read, filter) | {"queries": queries, "k": k, "walk": walk}
        return HttpCall("POST", space_path(space, "recall"), list[list[Recalled]], "results", body)


class MemoryRoutes:
    @route
    def remember(
        self,
        messages: Sequence[Message],
        *,
        space: str = "default",
        idempotency_key: str | None = None,
        replace: bool = False,
    ) -> HttpCall[builtins.list[str]]:
        """Store messages, all or none, and return their ids. With `replace`, each updates the memory that
        has its `ref`."""
        # An iterator would be used up by the first attempt.
        body = {"items": [*messages] if isinstance(messages, Iterator) else messages, "replace": replace}
        return HttpCall(
            "POST", space_path(space, "memories"), list[str], "ids", body, key=once(idempotency_key)
        )

    @paged
    def list(
        self,
        *,
        space: str = "default",
        filter: Filter | None = None,
        search: str | None = None,
        order: Literal["oldest", "newest"] = "oldest",
        page_size: int = 100,
    ) -> HttpCall[Page[Memory]]:
        """Every memory but the facts, in the order of storing. `search` keeps those with all its words."""
        query = {"filter": to_json(filter) if filter else None, "search": search, "order": order}
        return HttpCall(
            "GET", space_path(space, "memories"), Page[Memory], query=query | {"limit": page_size}
        )

    @route
    def get(self, memory_id: str, *, space: str = "default") -> HttpCall[Memory]:
        return HttpCall("GET", space_path(space, "memories", memory_id), Memory)

    @route
    def update(
        self,
        memory_id: str,
        text: str | None = None,
        *,
        metadata: Mapping[str, Any] | None = None,
        space: str = "default",
        idempotency_key: str | None = None,
    ) -> HttpCall[Memory]:
        """Replace a memory's text, its whole metadata, or both. It keeps its id, time and place."""
        path, body = space_path(space, "memories", memory_id), {"text": text, "metadata": metadata}
        return HttpCall("PATCH", path, Memory, body=body, key=once(idempotency_key))

    @route
    def history(self, memory_id: str, *, space: str = "default") -> HttpCall[builtins.list[Version]]:
        """How a memory, or what it says, has changed, oldest first. Empty if nothing has."""
        return HttpCall("GET", space_path(space, "memories", memory_id, "history"), list[Version], "items")

    @route
    def delete(
        self, memory_id: str, *, space: str = "default", idempotency_key: str | None = None
    ) -> HttpCall[None]:
        """Erase a memory with its earlier versions."""
        return HttpCall("DELETE", space_path(space, "memories", memory_id), key=once(idempotency_key))


def _asked(
    session: str | None,
    speaker: str | None,
    at: datetime | None,
    also_read: Sequence[str],
    filter: Filter | None,
) -> dict[str, Any]:
    return {"session": session, "speaker": speaker, "at": at, "also_read": also_read, "filter": filter}
