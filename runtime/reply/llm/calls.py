"""One call to the LLM: the turn's prompt, the client's own messages and parameters, and a prefill."""

from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field
from typing import Any

from fieldwalk.values import TurnResult
from runtime.reply.llm.deltas import Delta, UpstreamError
from runtime.reply.llm.prefill import continued, prefill_text, with_prefill
from runtime.reply.llm.prompt import ChatMessage, with_conversation
from runtime.reply.llm.upstream import Upstream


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


async def ask(upstream: Upstream, result: TurnResult, call: Call) -> AsyncGenerator[Delta]:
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
