"""Voicing a logged turn with the LLM. It runs after `chat()`, so no lock is held while the LLM thinks."""

import asyncio
from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import structlog

from runtime.journal import Journal
from runtime.llm.deltas import Delta, UpstreamError
from runtime.llm.prefill import continued, prefill_text, with_prefill
from runtime.llm.prompt import ChatMessage, with_conversation
from runtime.llm.rejections import RejectedError
from runtime.llm.upstream import Upstream
from runtime.messages import ReservedPosition, TurnResult
from runtime.reserved import lacking, lacking_names, shown

logger = structlog.get_logger()


@dataclass(frozen=True, slots=True)
class Call:
    """What an OpenAI client adds to a turn: its own messages and its parameters, tools among them."""

    conversation: Sequence[ChatMessage] = ()
    parameters: Mapping[str, Any] = field(default_factory=dict)

    @property
    def wants_json(self) -> bool:
        wanted = self.parameters.get("response_format")
        return isinstance(wanted, Mapping) and wanted.get("type") != "text"

    @property
    def wants_call(self) -> bool:
        choice = self.parameters.get("tool_choice") or self.parameters.get("function_call")
        if isinstance(choice, Mapping):
            allowed = choice.get("allowed_tools")
            return not (isinstance(allowed, Mapping) and allowed.get("mode") == "auto")
        return choice in ("required", "any")

    @property
    def wants_prose(self) -> bool:
        """A begun reply would stand in the way of JSON, of a tool call, or of one that the client began."""
        if self.conversation and self.conversation[-1]["role"] == "assistant":
            return False
        return not (self.wants_json or self.parameters.get("tools") or self.parameters.get("functions"))


@dataclass(frozen=True, slots=True)
class Reply:
    """A turn as it was voiced. `fallback` is the extractive reply, served because of `error`."""

    result: TurnResult
    realizer: Literal["extractive", "llm", "fallback"]
    error: str | None = None


class LlmRealizer:
    def __init__(self, journal: Journal) -> None:
        config = journal.base_config
        self._journal = journal
        self.upstream = Upstream(config) if config.llm_url else None

    async def aclose(self) -> None:
        if self.upstream:
            await self.upstream.aclose()

    async def realize(self, result: TurnResult, *, space: str, remember: bool) -> Reply:
        """The whole reply. A turn that was voiced before, as on an idempotent retry, is not voiced again."""
        if recorded := await asyncio.to_thread(self._journal.recorded_reply, space, result.turn_id):
            return _reply(result, recorded.text, recorded.details.get("error"))
        events = [event async for event in self.voice(result, Call(), space=space, remember=remember)]
        return next(event for event in events if isinstance(event, Reply))

    async def voice(
        self, result: TurnResult, call: Call, *, space: str, remember: bool
    ) -> AsyncGenerator[Delta | Reply]:
        """The LLM's deltas as they come, then the `Reply` once it is logged."""
        if result.prompt is None or self.upstream is None:
            yield Reply(result, "extractive")
            return
        text, calls_tool, error, repair = "", False, None, ""
        try:
            async with aclosing(_ask(self.upstream, result, call)) as deltas:
                async for delta in deltas:
                    text, calls_tool = text + delta.content, calls_tool or delta.calls_tool
                    yield delta
            if not (text.strip() or calls_tool):
                raise UpstreamError("the upstream's reply was empty")
        except UpstreamError as failure:
            error = str(failure)
            if isinstance(failure, RejectedError) and call.conversation:  # else the request was all ours
                await self._record(_reply(result, "", error), space, remember=False, repaired=False)
                raise
            logger.warning("llm_failed", turn_id=result.turn_id, cause=error)
        if not (error or calls_tool or call.wants_json or call.wants_call) and (
            repair := _repair(text, result.reserved_position)
        ):
            yield Delta(repair)
        reply = _reply(result, text + repair, error)
        if result.turn_id:
            await self._record(reply, space, remember=remember, repaired=bool(repair))
        yield reply

    async def _record(self, reply: Reply, space: str, *, remember: bool, repaired: bool) -> None:
        result = reply.result
        details = {"realizer": reply.realizer, "error": reply.error}
        if result.reserved_position and not reply.error:
            arrival = "missing" if lacking(result.surface, result.reserved_position) else "arrived"
            details["reserved"] = "appended" if repaired else arrival
        remember = remember and not reply.error and bool(result.surface.strip())
        await asyncio.to_thread(
            self._journal.record_reply,
            space,
            result.turn_id,
            result.surface,
            remember=remember,
            details=details,
            outcome=result.outcome,
        )


async def _ask(upstream: Upstream, result: TurnResult, call: Call) -> AsyncGenerator[Delta]:
    """Prefill the reserved position where the upstream can. The prompt pins it in any case."""
    prompt = result.prompt or ()
    messages = with_conversation(prompt, call.conversation) if call.conversation else list(prompt)
    body = {**call.parameters, "messages": messages}
    position = result.reserved_position
    if position and call.wants_prose and (style := await upstream.prefill_style()) != "none":
        prefill = prefill_text(position)
        try:
            async with aclosing(
                continued(prefill, upstream.complete(with_prefill(body, prefill, style)))
            ) as begun:
                async for delta in begun:
                    yield delta
            return
        except UpstreamError as error:
            if error.status not in (400, 422):  # how a chat template that allows no prefill says so
                raise
    async with aclosing(upstream.complete(body)) as deltas:
        async for delta in deltas:
            yield delta


def _repair(text: str, position: ReservedPosition | None) -> str:
    lines = lacking(text, position) or lacking_names(text, position)
    return "\n\n" + "\n".join(shown(line, position) for line in lines) if position and lines else ""


def _reply(result: TurnResult, text: str, error: str | None) -> Reply:
    if error is None:
        return Reply(replace(result, surface=text), "llm")
    outcome = "refused" if result.outcome == "ungrounded" else result.outcome
    return Reply(replace(result, outcome=outcome), "fallback", error)
