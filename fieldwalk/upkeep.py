"""The routes for facts, documents, past turns and whole spaces."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from fieldwalk.calls import HttpCall, once, space_path
from fieldwalk.errors import InvalidInputError
from fieldwalk.reports import (
    ErasurePreview,
    ImportReport,
    Page,
    SessionSummary,
    SpaceSummary,
    StoredDocument,
    TurnSummary,
)
from fieldwalk.transport import paged, route
from fieldwalk.values import StoredFact


class FactRoutes:
    @route
    def put_fact(
        self,
        key: str,
        value: str,
        *,
        metadata: Mapping[str, Any] | None = None,
        space: str = "default",
        idempotency_key: str | None = None,
    ) -> HttpCall[StoredFact]:
        body = {"value": value, "metadata": metadata}
        return HttpCall(
            "PUT", space_path(space, "facts", key), StoredFact, body=body, key=once(idempotency_key)
        )

    @route
    def facts(self, *, space: str = "default") -> HttpCall[list[StoredFact]]:
        return HttpCall("GET", space_path(space, "facts"), list[StoredFact], "items")

    @route
    def get_fact(self, key: str, *, space: str = "default") -> HttpCall[StoredFact]:
        return HttpCall("GET", space_path(space, "facts", key), StoredFact)

    @route
    def delete_fact(
        self, key: str, *, space: str = "default", idempotency_key: str | None = None
    ) -> HttpCall[None]:
        return HttpCall("DELETE", space_path(space, "facts", key), key=once(idempotency_key))


class DocumentRoutes:
    @route
    def import_file(
        self,
        file: str | Path,
        content: bytes | None = None,
        *,
        space: str = "default",
        source: str | None = None,
        base_url: str | None = None,
        path: str | None = None,
        date_order: Literal["dmy", "mdy"] | None = None,
        dry_run: bool = False,
        idempotency_key: str | None = None,
    ) -> HttpCall[ImportReport]:
        """Import the file at a path, or `content` under that name. It waits however long that takes."""
        try:
            upload = Path(file).name, Path(file).read_bytes() if content is None else content
        except OSError as error:
            raise InvalidInputError(f"cannot read {file}: {error.strerror}", param="file") from error
        form = {"source": source, "base_url": base_url, "path": path, "date_order": date_order}
        to, query, key = space_path(space, "imports"), {"dry_run": dry_run}, once(idempotency_key)
        return HttpCall("POST", to, ImportReport, body=form, query=query, key=key, file=upload)

    @paged
    def documents(
        self, *, space: str = "default", name: str | None = None, page_size: int = 100
    ) -> HttpCall[Page[StoredDocument]]:
        """The imported documents, or those of exactly this name."""
        query = {"name": name, "limit": page_size}
        return HttpCall("GET", space_path(space, "documents"), Page[StoredDocument], query=query)

    @route
    def delete_document(
        self, document_id: str, *, space: str = "default", idempotency_key: str | None = None
    ) -> HttpCall[None]:
        return HttpCall("DELETE", space_path(space, "documents", document_id), key=once(idempotency_key))


class SpaceRoutes:
    @route
    def spaces(self) -> HttpCall[list[SpaceSummary]]:
        """Those that the key may read."""
        return HttpCall("GET", "/v1/spaces", list[SpaceSummary], "items")

    @paged
    def sessions(self, *, space: str = "default", page_size: int = 100) -> HttpCall[Page[SessionSummary]]:
        """Conversations and imported chats, latest first."""
        return HttpCall(
            "GET", space_path(space, "sessions"), Page[SessionSummary], query={"limit": page_size}
        )

    @paged
    def turns(
        self, *, space: str = "default", session: str | None = None, page_size: int = 100
    ) -> HttpCall[Page[TurnSummary]]:
        """Newest first."""
        query = {"session": session, "limit": page_size}
        return HttpCall("GET", space_path(space, "turns"), Page[TurnSummary], query=query)

    @route
    def trace(self, turn_id: str, *, space: str = "default") -> HttpCall[dict[str, Any]]:
        return HttpCall("GET", space_path(space, "turns", turn_id), dict[str, Any])

    @route
    def preview_delete(
        self,
        memory_id: str | None = None,
        *,
        space: str = "default",
        fact: str | None = None,
        session: str | None = None,
        document_id: str | None = None,
    ) -> HttpCall[ErasurePreview]:
        """What deleting one of these, or else the whole space, would take with it. Nothing changes."""
        query = {"memory_id": memory_id, "fact": fact, "session": session, "document_id": document_id}
        return HttpCall("GET", space_path(space, "erasure"), ErasurePreview, query=query)

    @route
    def delete_session(
        self, session: str, *, space: str = "default", idempotency_key: str | None = None
    ) -> HttpCall[None]:
        """Erase a session's turns and the memories said in it."""
        return HttpCall("DELETE", space_path(space, "sessions", session), key=once(idempotency_key))

    @route
    def delete_space(self, space: str, *, idempotency_key: str | None = None) -> HttpCall[None]:
        return HttpCall("DELETE", space_path(space), key=once(idempotency_key))
