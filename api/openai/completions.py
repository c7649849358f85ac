"""Writing a reply as a chat completion, whole or as server-sent events."""

import json
import time
import uuid
from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing
from typing import Any

from fastapi.sse import format_sse_event

from api.http.errors import error_body
from api.openai.content import Events
from api.openai.schemas import TurnDetails
from runtime.reply.llm.deltas import Delta
from runtime.reply.llm.realizer import VoicedTurn
from runtime.reply.reserved.values import count_tokens
from vault.errors import FieldwalkError

FINISH_REASONS = ("stop", "length", "tool_calls", "content_filter", "function_call")


class Completion:
    """Gathers one reply's events. Use either `whole` or `stream`, once."""

    def __init__(self, events: Events, *, model: str, space: str, question: str) -> None:
        self._events = events
        self._space = space
        self._question = question
        self._head = {"id": f"chatcmpl-{uuid.uuid4().hex}", "created": int(time.time()), "model": model}
        self._deltas: list[Delta] = []
        self._reply: VoicedTurn | None = None

    async def whole(self) -> dict[str, Any]:
        extras = {name: value async for delta in self._gather() for name, value in delta.extras.items()}
        content = self._content() or (None if extras else "")
        message = {"role": "assistant", "content": content, "refusal": None, **extras}
        logprobs = next((delta.logprobs for delta in self._deltas if delta.logprobs), None)
        choice = {
            "index": 0,
            "message": message,
            "logprobs": logprobs,
            "finish_reason": self._finish_reason(),
        }
        body = {"object": "chat.completion", "choices": [choice], "usage": self._usage()}
        return {**self._head, **body, "fieldwalk": self._details()}

    async def stream(self, *, usage: bool) -> AsyncGenerator[bytes]:
        """Returns once the reply has begun, since an error until then can still have a status of its own."""
        chunks = self._chunks(usage)
        await anext(chunks)
        return chunks

    async def _chunks(self, usage: bool) -> AsyncGenerator[bytes]:
        """The upstream's finish reason is held back, because the sources follow its last token."""
        async with aclosing(self._gather()) as deltas:
            delta = await anext(deltas, None)
            yield b""
            yield self._chunk([_choice({"role": "assistant", "content": ""})])
            try:
                while delta:
                    if fields := {**({"content": delta.content} if delta.content else {}), **delta.extras}:
                        yield self._chunk([_choice(fields, logprobs=delta.logprobs)])
                    delta = await anext(deltas, None)
            except FieldwalkError as error:
                yield _event(error_body(error))
                return
        yield self._chunk([_choice({}, finish_reason=self._finish_reason())], fieldwalk=self._details())
        if usage:
            yield self._chunk([], usage=self._usage())
        yield format_sse_event(data_str="[DONE]")

    async def _gather(self) -> AsyncGenerator[Delta]:
        async with aclosing(self._events):
            async for event in self._events:
                if isinstance(event, VoicedTurn):
                    self._reply = event
                else:
                    self._deltas.append(event)
                    yield event

    def _chunk(self, choices: list[dict[str, Any]], **fields: Any) -> bytes:
        return _event({**self._head, "object": "chat.completion.chunk", "choices": choices, **fields})

    def _content(self) -> str:
        return "".join(delta.content for delta in self._deltas)

    def _finish_reason(self) -> str:
        given = (delta.finish_reason for delta in reversed(self._deltas))
        return next((reason for reason in given if reason in FINISH_REASONS), "stop")

    def _usage(self) -> Mapping[str, Any]:
        """The upstream's counts, or estimates where it gave none."""
        prompt, completion = count_tokens(self._question), count_tokens(self._content())
        estimate = {
            "prompt_tokens": prompt,
            "completion_tokens": completion,
            "total_tokens": prompt + completion,
        }
        return {**estimate, **next((delta.usage for delta in reversed(self._deltas) if delta.usage), {})}

    def _details(self) -> dict[str, Any] | None:
        if self._reply is None:
            return None
        result = self._reply.result
        fields = {
            name: getattr(result, name) for name in ("session", "outcome", "answer", "citations", "gate")
        }
        fields |= {"turn_id": result.turn_id or None, "trace_hash": result.trace_hash or None}
        fields |= {"space": self._space, "realizer": self._reply.realizer, "llm_error": self._reply.error}
        return TurnDetails.model_validate(fields, from_attributes=True).model_dump(mode="json")


def _choice(
    delta: Mapping[str, Any], *, finish_reason: str | None = None, logprobs: Any = None
) -> dict[str, Any]:
    return {"index": 0, "delta": delta, "logprobs": logprobs, "finish_reason": finish_reason}


def _event(body: Mapping[str, Any]) -> bytes:
    return format_sse_event(data_str=json.dumps(body, separators=(",", ":")))
