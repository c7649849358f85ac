"""The bodies of requests and replies."""

import difflib
from datetime import date, datetime
from typing import Annotated, Any, Literal

from fastapi import Header, Query
from pydantic import BaseModel, BeforeValidator, ConfigDict, StrictBool, model_validator
from pydantic_core import PydanticCustomError

from api.http.filters import FilterIn
from api.http.limits import COUNTED, MAX_ITEMS, BoundedText, Instant, Metadata, Name, Text, TopK
from fieldwalk.values import Outcome

_REPEATS = """A repeat with the same key and body gets the first reply, and writes or erases nothing. Another
body gets 409 `idempotency_key_reused`. If a memory involved has since been erased, the reply lacks its text;
if the turn's session or space has, it is 409 `erased`. Keys count per space and never expire."""

IdempotencyKey = Annotated[Name | None, Header(alias="Idempotency-Key", description=_REPEATS)]
OptionalName = Annotated[Name | None, BeforeValidator(lambda name: None if name == "" else name)]
"""Empty stands for none, which is how forms and several HTTP clients send a missing value."""
OtherSpaces = Annotated[tuple[Name, ...], MAX_ITEMS, COUNTED]
Cursor = Annotated[OptionalName, Query(description="The `next_cursor` of the page before.")]


def _examples(*bodies: dict[str, Any]) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": list(bodies)})


class RequestBody(BaseModel):
    """Closed to unknown fields: a misspelt `remember` must not store what the caller meant to keep out."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _stop_at_an_unknown_field(cls, body: Any) -> Any:
        """Pydantic would go on to make an error for each, however many there are."""
        known = cls.model_fields
        for field in body if isinstance(body, dict) else ():
            if field not in known:
                close = difflib.get_close_matches(field[:64], known, 1)
                hint = f"did you mean {close[0]}?" if close else f"the fields are {', '.join(known)}"
                raise PydanticCustomError("unknown_field", f"unknown field; {hint}", {"field": field})
        return body

    @model_validator(mode="before")
    @classmethod
    def _null_is_the_default(cls, body: Any) -> Any:
        if not isinstance(body, dict):
            return body
        optional = {name for name, field in cls.model_fields.items() if not field.is_required()}
        return {name: value for name, value in body.items() if value is not None or name not in optional}


class ResponseBody(BaseModel):
    model_config = ConfigDict(from_attributes=True, use_attribute_docstrings=True)


class ChatIn(RequestBody):
    model_config = _examples({"text": "My sister Ines lives in Porto.", "speaker": "Ada"})

    text: Text
    session: OptionalName = None
    """The conversation to continue. Without it a new one starts."""
    speaker: OptionalName = None
    """Who "I" is."""
    at: Instant | None = None
    """When it was said. The default is now."""
    remember: StrictBool = True
    """False makes no memory from this turn. The turn is still logged, until its session is deleted."""
    also_read: OtherSpaces = ()
    """Other spaces to answer from. They are not written to."""
    ask: StrictBool = False
    """True takes the whole text as a question, whatever its form, and stores nothing."""
    filter: FilterIn | None = None


class CitationOut(ResponseBody):
    memory_id: str
    ref: str | None
    quote: str
    """A verbatim part of the memory."""
    speaker: str | None
    at: datetime
    space: str
    day: date | None = None
    """The date of `at` on its speaker's calendar."""
    title: str | None = None
    """Of the document that it comes from."""
    section: str | None = None
    """The headings above it there."""
    url: str | None = None


class GateOut(ResponseBody):
    fired: bool
    """False for a refusal that came after the gate, from the reader."""
    reason: str | None
    """Why the gate, or the walk after it, refused."""
    score: float


class ChatOut(ResponseBody):
    turn_id: str
    session: str
    outcome: Outcome
    surface: str
    """The reply's text."""
    answer: str | None
    """The short answer."""
    citations: list[CitationOut]
    """Best first; empty on a refusal."""
    gate: GateOut
    trace_hash: str
    """What a replay of this turn must reproduce."""
    recall_calls: int
    """How many recalls the turn took."""
    memory_id: str | None = None
    """The memory that this turn made."""
    realizer: Literal["extractive", "llm", "fallback"] = "extractive"
    """What wrote `surface`. `fallback` is the extractive reply, served because the LLM failed."""
    llm_error: str | None = None
    """Why it failed."""


class MessageIn(RequestBody):
    text: Text
    ref: BoundedText | None = None
    """Your own identifier, returned with citations."""
    speaker: OptionalName = None
    role: Literal["user", "assistant", "system", "tool", "document"] | None = None
    """The default is `user`."""
    session: OptionalName = None
    at: Instant | None = None
    title: BoundedText | None = None
    metadata: Metadata | None = None


class MemoriesIn(RequestBody):
    model_config = _examples(
        {"items": [{"text": "I adopted a greyhound.", "speaker": "Ada", "at": "2025-03-09T14:30:00Z"}]}
    )

    items: Annotated[list[MessageIn], MAX_ITEMS, COUNTED]
    """In spoken order."""
    replace: StrictBool = False
    """True makes each item the new version of the memory that has its `ref`, if one has. The id and the place
    stay, and every other field is the item's: without `at` it is dated now, unless nothing else changed. If
    several memories have that `ref`, the write fails with 409 `ambiguous_ref`."""


class UpdateIn(RequestBody):
    model_config = _examples({"text": "I adopted a whippet."})

    text: Text | None = None
    metadata: Metadata | None = None
    """Replaces the old metadata whole."""


class IdsOut(ResponseBody):
    ids: list[str]


class MemoryOut(ResponseBody):
    id: str
    ref: str | None
    text: str
    speaker: str | None
    role: str
    session: str | None
    at: datetime
    title: str | None
    metadata: dict[str, Any]
    offset: int
    """How many seconds the speaker's clock was ahead of UTC."""


class MemoryPage(ResponseBody):
    items: list[MemoryOut]
    next_cursor: str | None


class RecallIn(RequestBody):
    model_config = _examples({"queries": ["Where does Ines live?"], "k": 5})

    queries: Annotated[list[Text], MAX_ITEMS, COUNTED]
    k: TopK = 10
    walk: StrictBool = True
    """False gives the first step alone."""
    session: OptionalName = None
    """Recall as this session's next turn would."""
    speaker: OptionalName = None
    """Who "I" is."""
    at: Instant | None = None
    """When it is asked. The default is now."""
    also_read: OtherSpaces = ()
    """Other spaces to recall from."""
    filter: FilterIn | None = None


class RecalledOut(ResponseBody):
    memory_id: str
    ref: str | None
    text: str
    score: float
    speaker: str | None
    at: datetime
    role: str
    session: str | None
    title: str | None
    metadata: dict[str, Any]
    space: str


class RecallOut(ResponseBody):
    results: list[list[RecalledOut]]
    """One list for each query, best first."""


class ErrorDetail(ResponseBody):
    message: str
    type: str
    param: str | None
    code: str


class ErrorOut(ResponseBody):
    error: ErrorDetail
