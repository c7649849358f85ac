"""The MCP tools. The caller is an LLM, so replies stay extractive."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Annotated, Any

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from mcp.types import ToolAnnotations
from pydantic import BaseModel, Field

from api.http.access import caller_of
from api.http.filters import FilterIn
from api.http.limits import Instant, Metadata, Name, Text, TopK
from api.http.routes.context import ContextOut, MaxTokens
from api.http.schemas import ChatOut, MemoryOut, RecalledOut
from api.http.services import Services
from api.version import VERSION
from fieldwalk.values import Message
from runtime.retrieve.budget import DEFAULT_TOKENS
from runtime.understand.request import TurnRequest
from vault.errors import FieldwalkError

INSTRUCTIONS = (
    "A memory that answers only from what it was told. Store what the user says with `remember`, in their "
    "own words. Before you reply, call `context` for the memories that bear on the turn. Use `ask` for an "
    "answer with sources or an honest refusal, and `recall` to browse."
)
SpaceArgument = Annotated[Name, Field(description="Whose memory to use.")]
Speaker = Annotated[Name | None, Field(description='Who "I" is in the text.')]
ToolContext = Context[Any, Any]


class Remembered(BaseModel):
    memory_id: str


class Recollection(BaseModel):
    memories: list[RecalledOut]


class Forgotten(BaseModel):
    memory_id: str


class Tools:
    """Each docstring is what the calling model reads."""

    def __init__(self, services: Services) -> None:
        self._services = services

    async def remember(
        self,
        call: ToolContext,
        text: Text,
        space: SpaceArgument = "default",
        speaker: Speaker = None,
        at: Instant | None = None,
        metadata: Metadata | None = None,
    ) -> Remembered:
        """Store a statement word for word. `at` is when it was said, in ISO 8601; the default is now.
        `metadata` holds labels, such as a topic, that a `filter` can select by."""
        services = self._services
        with _guarded(call, space, write=True):
            message = Message(text, speaker=speaker, at=at, metadata=metadata or {})
            ids = await services.run(space, services.runtime.remember, [message], space=space)
        return Remembered(memory_id=ids[0])

    async def ask(
        self,
        call: ToolContext,
        question: Text,
        space: SpaceArgument = "default",
        speaker: Speaker = None,
        session: Name | None = None,
        filter: FilterIn | None = None,
    ) -> ChatOut:
        """Answer a question from memory, with quoted sources. The outcome is `refused` if memory has no
        answer. For a follow-up, pass the `session` of the last reply."""
        with _guarded(call, space):
            result = await self._services.take_turn(
                TurnRequest(question, space, session, speaker, remember=False, ask=True, filter=filter)
            )
        if result.outcome == "ungrounded":  # no LLM is called here, so the refusal stands
            result = replace(result, outcome="refused")
        return ChatOut.model_validate(result)

    async def context(
        self,
        call: ToolContext,
        text: Text,
        space: SpaceArgument = "default",
        speaker: Speaker = None,
        session: Name | None = None,
        max_tokens: MaxTokens = DEFAULT_TOKENS,
        filter: FilterIn | None = None,
    ) -> ContextOut:
        """The memories that bear on a question or a request, dated and oldest first. Pass the user's
        own words. Some lines may be off topic, and later ones may change earlier ones."""
        services = self._services
        with _guarded(call, space):
            briefing = await services.run(
                space,
                services.runtime.context,
                text,
                space=space,
                session=session,
                speaker=speaker,
                max_tokens=max_tokens,
                filter=filter,
            )
        return ContextOut.model_validate(briefing)

    async def recall(
        self,
        call: ToolContext,
        query: Text,
        space: SpaceArgument = "default",
        k: TopK = 5,
        filter: FilterIn | None = None,
    ) -> Recollection:
        """The `k` memories nearest to a query, best first, with ids. They may be off topic or outdated."""
        services = self._services
        with _guarded(call, space):
            results = await services.run(
                space, services.runtime.recall, [query], space=space, k=k, filter=filter
            )
        return Recollection(memories=[RecalledOut.model_validate(hit) for hit in results[0]])

    async def update(
        self,
        call: ToolContext,
        memory_id: Name,
        text: Text | None = None,
        metadata: Metadata | None = None,
        space: SpaceArgument = "default",
    ) -> MemoryOut:
        """Correct a memory that was stored wrongly: its text, its whole metadata, or both. For a fact that
        has since changed, `remember` the new statement instead."""
        services = self._services
        with _guarded(call, space, write=True):
            memory = await services.run(space, services.journal.update, space, memory_id, text, metadata)
        return MemoryOut.model_validate(memory)

    async def forget(self, call: ToolContext, memory_id: Name, space: SpaceArgument = "default") -> Forgotten:
        """Erase one memory for good. Get its id from `recall`, or from a citation."""
        with _guarded(call, space, write=True):
            await self._services.run(space, self._services.journal.forget, space, memory_id)
        return Forgotten(memory_id=memory_id)


@contextmanager
def _guarded(call: ToolContext, space: str, *, write: bool = False) -> Iterator[None]:
    """Check the caller's key for the space, and hand errors to the model in words it can act on."""
    request = call.request_context.request
    assert request is not None, "the tools are served over HTTP only"
    try:
        caller_of(request.scope).require(space, write=write)
        yield
    except FieldwalkError as error:
        raise ToolError(str(error)) from None


def session_manager(services: Services) -> StreamableHTTPSessionManager:
    server: MCPServer[Any] = MCPServer(
        "fieldwalk", instructions=INSTRUCTIONS, version=VERSION, log_level=None
    )
    tools = Tools(services)
    server.add_tool(tools.remember, annotations=ToolAnnotations(destructive_hint=False))
    server.add_tool(tools.ask, annotations=ToolAnnotations(read_only_hint=True))
    server.add_tool(tools.context, annotations=ToolAnnotations(read_only_hint=True))
    server.add_tool(tools.recall, annotations=ToolAnnotations(read_only_hint=True))
    server.add_tool(tools.update, annotations=ToolAnnotations(destructive_hint=True))
    server.add_tool(tools.forget, annotations=ToolAnnotations(destructive_hint=True))
    # Stateless, so that any replica serves any call. The app's own middleware checks Host and Origin.
    server.streamable_http_app(
        stateless_http=True,
        json_response=True,
        max_request_body_size=services.config.max_body_bytes,
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
    )
    return server.session_manager
