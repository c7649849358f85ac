"""Taking a turn, and looking at past ones."""

from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request

from api.http.access import CallerDep, ReadSpace
from api.http.disconnect import while_connected
from api.http.limits import PageSize, PathName
from api.http.schemas import ChatIn, ChatOut, CitationOut, Cursor, IdempotencyKey, OptionalName, ResponseBody
from api.http.services import ServicesDep
from fieldwalk.values import Outcome
from runtime.understand.acts import split_turn
from runtime.understand.request import TurnRequest

router = APIRouter(prefix="/v1/spaces/{space}", tags=["turns"])


class TurnOut(ResponseBody):
    turn_id: str
    session: str
    at: datetime
    text: str | None
    outcome: Outcome
    surface: str | None
    answer: str | None
    citations: list[CitationOut]
    memory_id: str | None
    """The memory that this turn made."""
    erased: bool
    """Whether a deletion took words out of this turn."""
    withheld: bool
    """Whether it read a space that the caller's key may not, and is shown without what came from there."""


class TurnPage(ResponseBody):
    items: list[TurnOut]
    next_cursor: str | None


@router.post("/chat")
async def chat(
    space: ReadSpace,
    body: ChatIn,
    http: Request,
    caller: CallerDep,
    services: ServicesDep,
    key: IdempotencyKey = None,
) -> ChatOut:
    """Tell, ask or both. A key that can only read may ask, and may tell only with `remember: false`."""
    remember, utterance = body.remember and not body.ask, None
    if remember and caller.scope == "read":
        utterance = await services.run(space, split_turn, body.text, services.journal.models)
        caller.require(space, write=bool(utterance.tells), param="remember")
        remember = False  # or an LLM's reply would be stored
    for other in body.also_read:
        caller.require(other, param="also_read")
    request = TurnRequest(
        body.text,
        space,
        body.session,
        body.speaker,
        body.at,
        remember,
        body.also_read,
        key,
        ask=body.ask,
        filter=body.filter,
    )
    result = await services.take_turn(request, utterance)
    if services.realizer.upstream is None:
        return ChatOut.model_validate(result)
    voicing = services.realizer.realize(result, space=space, remember=remember)
    reply = await while_connected(http.receive, voicing)
    voiced = {"realizer": reply.realizer, "llm_error": reply.error}
    return ChatOut.model_validate(reply.result).model_copy(update=voiced)


@router.get("/turns")
async def list_turns(
    space: ReadSpace,
    services: ServicesDep,
    session: Annotated[OptionalName, Query()] = None,
    limit: Annotated[PageSize, Query()] = 50,
    cursor: Cursor = None,
) -> TurnPage:
    """The space's turns, newest first. A read key sees only its own, unless made with `--all-turns`."""
    page = await services.run(
        space, services.journal.turns, space, session=session, limit=limit, cursor=cursor
    )
    return TurnPage.model_validate(page)


@router.get("/turns/{turn_id}")
async def get_turn(space: ReadSpace, turn_id: PathName, services: ServicesDep) -> dict[str, Any]:
    """A turn's trace: its fields, the gate's verdict, the walk's steps and the time in each stage."""
    return await services.run(space, services.journal.trace, space, turn_id)
