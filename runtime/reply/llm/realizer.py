"""Voicing a logged turn with the LLM. It runs after `chat()`, so no lock is held while the LLM thinks."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace
from typing import Any, Literal

import structlog

from fieldwalk.values import ReservedPosition, TurnResult
from runtime.reply.llm.calls import Call, ask
from runtime.reply.llm.deltas import Delta, UpstreamError
from runtime.reply.llm.prefill import prefill_text
from runtime.reply.llm.rejections import RejectedError
from runtime.reply.llm.settling import as_declined, as_voiced, is_declined
from runtime.reply.llm.upstream import Upstream
from runtime.reply.reserved.positions import lacking, lacking_names, shown
from runtime.store import Journal
from runtime.store.turn_records import citation_record

logger = structlog.get_logger()


@dataclass(frozen=True, slots=True)
class VoicedTurn:
    """A turn as it was voiced. `fallback` is the extractive reply, served because of `error`."""

    result: TurnResult
    realizer: Literal["extractive", "llm", "fallback"]
    error: str | None = None


class LlmRealizer:
    def __init__(self, journal: Journal) -> None:
        config = journal.base_config
        self._journal = journal
        self._mode = config.on_unknown
        self.upstream = Upstream(config) if config.llm_url else None

    async def aclose(self) -> None:
        if self.upstream:
            await self.upstream.aclose()

    async def realize(self, result: TurnResult, *, space: str, remember: bool) -> VoicedTurn:
        """The whole reply. A turn that was voiced before, as on an idempotent retry, is not voiced again."""
        if recorded := await asyncio.to_thread(self._journal.recorded_reply, space, result.turn_id):
            error = recorded.details.get("error")
            return VoicedTurn(result, "fallback" if error else "llm", error)
        events = [event async for event in self.voice(result, Call(), space=space, remember=remember)]
        return next(event for event in events if isinstance(event, VoicedTurn))

    async def voice(
        self, result: TurnResult, call: Call, *, space: str, remember: bool
    ) -> AsyncGenerator[Delta | VoicedTurn]:
        """The LLM's deltas as they come, then the `VoicedTurn` once it is logged.

        Under `consult` they wait for the last one: a model may admit only at its end that it does not know.
        """
        if result.prompt is None or self.upstream is None:
            yield VoicedTurn(result, "extractive")
            return
        said: list[Delta] = []
        consults = self._mode == "consult"
        try:
            async with aclosing(ask(self.upstream, result, call)) as deltas:
                async for delta in deltas:
                    yield Delta() if consults else delta
                    said.append(delta)
            if not any(delta.content.strip() or delta.calls_tool for delta in said):
                raise UpstreamError("the upstream's reply was empty")
        except UpstreamError as failure:
            logger.warning("llm_failed", turn_id=result.turn_id, cause=str(failure))
            await self._record(reply := _fallback(result, str(failure)), space, remember=False)
            if isinstance(failure, RejectedError) and call.conversation:  # else the request was all ours
                raise
            yield reply
            return
        voiced, rest, repaired = await asyncio.to_thread(self._settle, result, call, said)
        for delta in rest:
            yield delta
        reply = VoicedTurn(voiced, "llm")
        await self._record(reply, space, remember=remember and voiced.outcome != "refused", repaired=repaired)
        yield reply

    def _settle(
        self, result: TurnResult, call: Call, said: Sequence[Delta]
    ) -> tuple[TurnResult, list[Delta], bool]:
        """The turn as voiced, the deltas still to be sent, and whether they add a reserved value."""
        text, position = "".join(delta.content for delta in said), result.reserved_position
        calls_tool, held = any(delta.calls_tool for delta in said), []
        if self._mode == "consult":
            held = list(said)
            own = text.removeprefix(prefill_text(position)) if position else text
            forced = "".join(delta.arguments for delta in said) if call.wants_call else ""
            if any(is_declined(result, part) for part in (own, forced)):
                if not calls_tool or call.wants_call:
                    return as_declined(result), [Delta(usage=d.usage) for d in said if d.usage], False
                text, held = "", [replace(delta, content="", logprobs=None) for delta in said]
        repair = "" if calls_tool or call.wants_json or call.wants_call else _repair(text, position)
        voiced = as_voiced(result, text + repair, freely=self._mode == "pass")
        return voiced, [*held, Delta(repair)], bool(repair)

    async def _record(self, reply: VoicedTurn, space: str, *, remember: bool, repaired: bool = False) -> None:
        result = reply.result
        details: dict[str, Any] = {"realizer": reply.realizer, "error": reply.error}
        details["citations"] = list(map(citation_record, result.citations))
        if result.reserved_position and not reply.error:
            arrival = "missing" if lacking(result.surface, result.reserved_position) else "arrived"
            details["reserved"] = "appended" if repaired else arrival
        await asyncio.to_thread(
            self._journal.record_reply,
            space,
            result.turn_id,
            result.surface,
            remember=remember,
            details=details,
            outcome=result.outcome,
        )


def _repair(text: str, position: ReservedPosition | None) -> str:
    lines = lacking(text, position) or lacking_names(text, position)
    return "\n\n" + "\n".join(shown(line, position) for line in lines) if position and lines else ""


def _fallback(result: TurnResult, error: str) -> VoicedTurn:
    outcome = "refused" if result.outcome == "ungrounded" else result.outcome
    return VoicedTurn(replace(result, outcome=outcome), "fallback", error)
