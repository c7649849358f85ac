"""The bodies of the OpenAI protocol. Fields that Fieldwalk does not read go to the upstream as they are."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from api.http.limits import COUNTED, MAX_ITEMS, Name
from api.http.schemas import CitationOut, GateOut, OptionalName
from fieldwalk.values import Outcome


class Open(BaseModel):
    model_config = ConfigDict(extra="allow", use_attribute_docstrings=True)


class ContentPart(Open):
    type: str
    text: str | None = None


class ChatMessageIn(Open):
    role: Literal["system", "developer", "user", "assistant", "tool", "function"]
    content: str | list[ContentPart] | None = None
    name: OptionalName = None
    """On a user's message, who "I" is."""


class StreamOptions(Open):
    include_usage: bool | None = None


class CompletionIn(Open):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {
                    "model": "fieldwalk",
                    "user": "ada",
                    "messages": [{"role": "user", "content": "I keep bees."}],
                }
            ]
        }
    )

    model: Name
    """`fieldwalk` remembers what it is told; `fieldwalk-readonly` does not."""
    messages: Annotated[list[ChatMessageIn], Field(min_length=1), MAX_ITEMS, COUNTED]
    stream: bool | None = None
    stream_options: StreamOptions | None = None
    n: Literal[1] | None = None
    user: OptionalName = None
    """The space."""
    safety_identifier: OptionalName = None
    """The space, where there is no `user`."""

    @property
    def wants_usage(self) -> bool:
        return bool(self.stream_options and self.stream_options.include_usage)

    def upstream_parameters(self) -> dict[str, Any]:
        """The space's name stays here: it may be an email address."""
        parameters = {name: value for name, value in (self.model_extra or {}).items() if value is not None}
        if self.stream:
            parameters["stream"] = True
        if self.stream and self.wants_usage:
            parameters["stream_options"] = {"include_usage": True}
        return parameters


class TurnDetails(BaseModel):
    """What Fieldwalk adds to a completion."""

    space: str
    session: str
    turn_id: str | None
    trace_hash: str | None
    outcome: Outcome
    answer: str | None
    citations: list[CitationOut]
    gate: GateOut
    realizer: Literal["extractive", "llm", "fallback"]
    llm_error: str | None


class CompletionOut(BaseModel):
    id: str
    object: Literal["chat.completion"]
    created: int
    model: str
    choices: list[dict[str, Any]]
    usage: dict[str, Any]
    fieldwalk: TurnDetails | None


class ModelOut(BaseModel):
    id: str
    object: Literal["model"] = "model"
    created: int = 0
    owned_by: str = "fieldwalk"


class ModelList(BaseModel):
    object: Literal["list"] = "list"
    data: list[ModelOut]
