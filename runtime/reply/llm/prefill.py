"""Beginning the LLM's reply with the reserved position."""

from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing
from dataclasses import replace
from typing import Any

from fieldwalk.values import ReservedPosition
from runtime.reply.llm.deltas import Delta

LABEL = "On record: "
VLLM_PARAMETERS = {"continue_final_message": True, "add_generation_prompt": False}


def prefill_text(position: ReservedPosition) -> str:
    """It ends on a sentence boundary, because a model extends a value that is left open."""
    quoted = " ".join(f"“{line}”" for line in position.text.split("\n"))
    return LABEL + quoted + ("" if position.text.endswith((".", "!", "?", "。")) else ".")


def unlabelled(reply: str) -> str:
    """An earlier reply without the prefill's dress, which a model would copy onto claims of its own."""
    if not reply.startswith(f"{LABEL}“"):
        return reply
    first, newline, rest = reply.removeprefix(LABEL).partition("\n")
    return first.replace("“", "").replace("”", "") + newline + rest


def with_prefill(body: Mapping[str, Any], prefill: str, style: str) -> dict[str, Any]:
    messages = [*body["messages"], {"role": "assistant", "content": prefill}]
    return {**body, "messages": messages, **(VLLM_PARAMETERS if style == "vllm" else {})}


async def continued(prefill: str, deltas: AsyncGenerator[Delta]) -> AsyncGenerator[Delta]:
    """The reply with the prefill in front exactly once, whether or not the upstream echoes it."""
    held: str | None = ""
    async with aclosing(deltas):
        async for delta in deltas:
            if held is None:
                yield delta
                continue
            held += delta.content
            if prefill.startswith(held.lstrip()) and not delta.finish_reason:
                yield replace(delta, content="")
                continue
            yield replace(delta, content=_joined(prefill, held))
            held = None
    if held is not None:
        yield Delta(prefill)


def _joined(prefill: str, start: str) -> str:
    if prefill.startswith(start.strip()):
        return prefill
    if start.lstrip().startswith(prefill):
        return start.lstrip()
    return prefill + ("" if start[0].isspace() else " ") + start
