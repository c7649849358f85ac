"""How a fact changed."""

from fastapi import APIRouter

from api.http.access import ReadSpace
from api.http.limits import PathName
from api.http.schemas import MemoryOut, Reply
from api.http.services import ServicesDep
from runtime.journal import Journal
from runtime.revision import history
from vault.records import Memory

router = APIRouter(prefix="/v1/spaces/{space}", tags=["memories"])


class HistoryOut(Reply):
    items: list[MemoryOut]
    """Oldest first. Empty if nothing that the memory says has changed."""


@router.get("/memories/{memory_id}/history")
async def get_history(space: ReadSpace, memory_id: PathName, services: ServicesDep) -> HistoryOut:
    """What a memory replaced, the memory itself, and what replaced it."""
    memories = await services.run(space, _history, services.journal, space, memory_id)
    return HistoryOut(items=[MemoryOut.model_validate(memory) for memory in memories])


def _history(journal: Journal, space: str, memory_id: str) -> list[Memory]:
    memory = journal.memory(space, memory_id)
    with journal.open_view(space, None) as scene:
        return history(memory, scene.vaults[0])
