"""Listing and erasing imported documents."""

from typing import Annotated

from fastapi import APIRouter, Query

from api.http.access import ReadSpace, WriteSpace
from api.http.limits import BoundedText, PageSize, PathName
from api.http.schemas import Cursor, IdempotencyKey, ResponseBody
from api.http.services import ServicesDep
from fieldwalk.reports import StoredDocument

router = APIRouter(prefix="/v1/spaces/{space}", tags=["memories"])


class DocumentPage(ResponseBody):
    items: list[StoredDocument]
    next_cursor: str | None


@router.get("/documents")
async def list_documents(
    space: ReadSpace,
    services: ServicesDep,
    limit: Annotated[PageSize, Query()] = 100,
    cursor: Cursor = None,
    name: Annotated[BoundedText | None, Query(description="Only documents of exactly this name.")] = None,
) -> DocumentPage:
    """The imported documents, in the order of their ids. Imported chats are sessions, and not among them."""
    page = await services.run(
        space, services.journal.documents, space, limit=limit, cursor=cursor, name=name or None
    )
    return DocumentPage.model_validate(page)


@router.delete("/documents/{document_id}", status_code=204)
async def delete_document(
    space: WriteSpace, document_id: PathName, services: ServicesDep, key: IdempotencyKey = None
) -> None:
    """Erase a document's passages, those that it has replaced, and their words from traces and replies."""
    await services.run(space, services.journal.forget_document, space, document_id, key)
