"""Which spaces a caller can reach, their sessions, and erasing either."""

from typing import Annotated

from fastapi import APIRouter, Query

from api.http.access import CallerDep, ReadSpace, WriteSpace
from api.http.limits import PageSize, PathName
from api.http.schemas import Cursor, IdempotencyKey, ResponseBody
from api.http.services import ServicesDep
from fieldwalk.reports import SessionSummary

router = APIRouter(prefix="/v1", tags=["spaces"])


class SpaceOut(ResponseBody):
    name: str
    memories: int
    turns: int


class SpaceList(ResponseBody):
    items: list[SpaceOut]


class SessionPage(ResponseBody):
    items: list[SessionSummary]
    next_cursor: str | None


class CallerOut(ResponseBody):
    keys_required: bool
    admin: bool
    write: bool
    spaces: list[str]
    """Names, or prefixes that end in `*`."""
    all_turns: bool
    """Whether it sees the turns that other keys took."""


@router.get("/whoami")
async def whoami(caller: CallerDep) -> CallerOut:
    """What the caller's key allows."""
    return CallerOut(
        keys_required=caller.key_id is not None,
        admin=caller.scope == "admin",
        write=caller.scope != "read",
        spaces=list(caller.spaces),
        all_turns=caller.all_turns,
    )


@router.get("/spaces")
async def list_spaces(caller: CallerDep, services: ServicesDep) -> SpaceList:
    """The spaces that the caller may read."""
    spaces = await services.run("", services.journal.spaces)
    return SpaceList(
        items=[SpaceOut.model_validate(space) for space in spaces if caller.may_read(space.name)]
    )


@router.get("/spaces/{space}/sessions")
async def list_sessions(
    space: ReadSpace, services: ServicesDep, limit: Annotated[PageSize, Query()] = 100, cursor: Cursor = None
) -> SessionPage:
    """The conversations, imported chats among them. The one that spoke last comes first."""
    page = await services.run(space, services.journal.sessions, space, limit=limit, cursor=cursor)
    return SessionPage.model_validate(page)


@router.delete("/spaces/{space}/sessions/{session}", status_code=204)
async def delete_session(
    space: WriteSpace, session: PathName, services: ServicesDep, key: IdempotencyKey = None
) -> None:
    """Erase a session with its turns and the memories said in it."""
    await services.run(space, services.journal.forget_session, space, session, key)


@router.delete("/spaces/{space}", status_code=204)
async def delete_space(space: WriteSpace, services: ServicesDep, key: IdempotencyKey = None) -> None:
    """Erase everything in the space."""
    await services.run(space, services.journal.forget_space, space, key)
