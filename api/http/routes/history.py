"""How a fact changed."""

from datetime import datetime

from fastapi import APIRouter

from api.http.access import ReadSpace
from api.http.limits import PathName
from api.http.schemas import MemoryOut, ResponseBody
from api.http.services import ServicesDep

router = APIRouter(prefix="/v1/spaces/{space}", tags=["memories"])


class VersionOut(MemoryOut):
    replaced_at: datetime | None
    """When an update took this version's place under the same id. Null if it still stands."""
    superseded_by: str | None
    """The id of a later memory that changed or took back something that it says."""


class HistoryOut(ResponseBody):
    items: list[VersionOut]
    """Oldest first. Empty if nothing that the memory says has changed."""


@router.get("/memories/{memory_id}/history")
async def get_history(space: ReadSpace, memory_id: PathName, services: ServicesDep) -> HistoryOut:
    """What a memory replaced, its own versions, and what replaced it."""
    versions = await services.run(space, services.journal.history, space, memory_id)
    return HistoryOut(items=[VersionOut.model_validate(version) for version in versions])
