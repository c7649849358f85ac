"""Storing, listing, updating, recalling and erasing memories."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query

from api.http.access import CallerDep, ReadSpace, WriteSpace
from api.http.filters import FilterQuery
from api.http.limits import BoundedText, PageSize, PathName
from api.http.schemas import (
    Cursor,
    IdempotencyKey,
    IdsOut,
    MemoriesIn,
    MemoryOut,
    MemoryPage,
    OptionalName,
    RecallIn,
    RecallOut,
    UpdateIn,
)
from api.http.services import ServicesDep
from fieldwalk.values import Message

router = APIRouter(prefix="/v1/spaces/{space}", tags=["memories"])


@router.post("/memories")
async def add_memories(
    space: WriteSpace, body: MemoriesIn, services: ServicesDep, key: IdempotencyKey = None
) -> IdsOut:
    """Store messages as they were said: all of them, durably, or none."""
    messages = [Message(**{name: value for name, value in item if value is not None}) for item in body.items]
    ids = await services.run(
        space, services.runtime.remember, messages, space=space, idempotency_key=key, replace=body.replace
    )
    return IdsOut(ids=ids)


@router.get("/memories")
async def list_memories(
    space: ReadSpace,
    services: ServicesDep,
    filter: FilterQuery,
    limit: Annotated[PageSize, Query()] = 100,
    cursor: Cursor = None,
    session: Annotated[OptionalName, Query()] = None,
    search: Annotated[
        BoundedText | None, Query(description="Only memories that hold all these words.")
    ] = None,
    order: Literal["oldest", "newest"] = "oldest",
) -> MemoryPage:
    """Messages as they were said, in the order in which they were stored."""
    page = await services.run(
        space,
        services.journal.memories,
        space,
        limit=limit,
        cursor=cursor,
        search=search,
        session=session,
        newest_first=order == "newest",
        filter=filter,
    )
    return MemoryPage.model_validate(page)


@router.get("/memories/{memory_id}")
async def get_memory(space: ReadSpace, memory_id: PathName, services: ServicesDep) -> MemoryOut:
    """One memory."""
    return MemoryOut.model_validate(await services.run(space, services.journal.memory, space, memory_id))


@router.patch("/memories/{memory_id}")
async def update_memory(
    space: WriteSpace, memory_id: PathName, body: UpdateIn, services: ServicesDep, key: IdempotencyKey = None
) -> MemoryOut:
    """Correct a memory. It keeps its id, time and place, and its history keeps the old version."""
    update = services.journal.update
    return MemoryOut.model_validate(
        await services.run(space, update, space, memory_id, body.text, body.metadata, key)
    )


@router.delete("/memories/{memory_id}", status_code=204)
async def delete_memory(
    space: WriteSpace, memory_id: PathName, services: ServicesDep, key: IdempotencyKey = None
) -> None:
    """Erase a memory, and its words from every trace and stored reply."""
    await services.run(space, services.journal.forget, space, memory_id, key)


@router.post("/recall")
async def recall(space: ReadSpace, body: RecallIn, caller: CallerDep, services: ServicesDep) -> RecallOut:
    """A turn's own retrieval, without the gate and without side effects."""
    for other in body.also_read:
        caller.require(other, param="also_read")
    results = await services.run(space, services.runtime.recall, space=space, **dict(body))
    return RecallOut.model_validate({"results": results}, from_attributes=True)
