"""The dry run of a delete. It is a GET of its own, so that no server can take it for the delete."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query

from api.http.access import WriteSpace
from api.http.limits import Name
from api.http.schemas import ResponseBody
from api.http.services import ServicesDep

router = APIRouter(prefix="/v1/spaces/{space}", tags=["spaces"])


class LossOut(ResponseBody):
    kind: Literal["reply", "derived"]
    """A turn that would lose its reply, or a remembered LLM reply that would be erased."""
    space: str
    id: str
    session: str | None
    text: str | None
    """The start of the turn's question, or of the memory."""


class ErasureOut(ResponseBody):
    memories: int
    """The live memories and facts that the delete names."""
    versions: int
    """Their earlier values and replaced passages."""
    derived: int
    """Remembered LLM replies that drew on them."""
    turns: int
    """Turns that would be deleted whole."""
    replies: int
    """Turns that would stay, and lose their reply."""
    traces: int
    """Turns that would keep their reply, and lose part of their trace."""
    sessions: int
    """Sessions that would lose their context."""
    items: list[LossOut]
    """Up to 100, from the spaces that the key may read. The counts cover every space."""


@router.get("/erasure")
async def preview_erasure(
    space: WriteSpace,
    services: ServicesDep,
    memory_id: Annotated[Name | None, Query()] = None,
    fact: Annotated[Name | None, Query()] = None,
    session: Annotated[Name | None, Query()] = None,
    document_id: Annotated[Name | None, Query()] = None,
) -> ErasureOut:
    """What deleting a memory, a fact, a session, a document or else the space would take with it."""
    named = {"memory_id": memory_id, "fact": fact, "session": session, "document_id": document_id}
    return ErasureOut.model_validate(
        await services.run(space, services.journal.preview_forget, space, **named)
    )
