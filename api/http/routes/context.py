"""The briefing, for a caller's own agent."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import ConfigDict, Field, TypeAdapter

from api.http.access import CallerDep, ReadSpace
from api.http.filters import FilterIn
from api.http.limits import Instant, Text
from api.http.schemas import OptionalName, OtherSpaces, RequestBody, ResponseBody
from api.http.services import ServicesDep
from fieldwalk.values import Context
from runtime.retrieve.budget import DEFAULT_TOKENS, FEWEST_TOKENS, MOST_TOKENS

router = APIRouter(prefix="/v1/spaces/{space}", tags=["memories"])

MaxTokens = Annotated[int, Field(ge=FEWEST_TOKENS, le=MOST_TOKENS, strict=True)]


class ContextIn(RequestBody):
    model_config = ConfigDict(json_schema_extra={"examples": [{"text": "Find me a flat to rent."}]})

    text: Text
    """The turn to be answered: a question, a request or anything else."""
    session: OptionalName = None
    """Read it as this session's next turn."""
    speaker: OptionalName = None
    """Who "I" is."""
    at: Instant | None = None
    """When it is said. The default is now."""
    also_read: OtherSpaces = ()
    """Other spaces to draw on."""
    max_tokens: MaxTokens = DEFAULT_TOKENS
    filter: FilterIn | None = None


class ContextItemOut(ResponseBody):
    memory_id: str
    ref: str | None
    space: str
    quote: str
    """A verbatim part of the memory. A long one may give several."""
    speaker: str | None
    role: str
    at: datetime
    superseded: bool
    """A hint that something later changed what it says."""
    title: str | None = None
    """Of the document that it comes from."""
    section: str | None = None
    """The headings above it there."""
    url: str | None = None


class ContextOut(ResponseBody):
    text: str
    """Ready to paste into a prompt. Empty if there are no items."""
    tokens: int
    items: list[ContextItemOut]
    """Oldest first."""


_CONTEXT = TypeAdapter(Context)
"""Writes the runtime's value as it is. Copying its dozens of items into `ContextOut` would take longer."""


@router.post("/context", response_model=ContextOut)
async def context(space: ReadSpace, body: ContextIn, caller: CallerDep, services: ServicesDep) -> Response:
    """The memories that bear on a turn, within a token budget. Ungated, and without side effects."""
    for other in body.also_read:
        caller.require(other, param="also_read")
    briefing = await services.run(space, services.runtime.context, space=space, **dict(body))
    return Response(_CONTEXT.dump_json(briefing), media_type="application/json")
