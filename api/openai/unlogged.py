"""The reply to a repeated statement. It makes no turn, but an LLM may still be owed its briefing."""

from dataclasses import replace

from fieldwalk.values import Citation, Context, GateVerdict, TurnResult
from runtime.chat import ChatRuntime
from runtime.reply.llm import build_prompt, may_call
from runtime.retrieve.budget import MOST_TOKENS
from runtime.understand.request import TurnRequest


def without_turn(runtime: ChatRuntime, request: TurnRequest, surface: str, kept: str | None) -> TurnResult:
    """`kept` is the id of the message's own memory, which is no source for a reply to it."""
    verdict = GateVerdict(fired=False, reason=None, score=0)
    result = TurnResult("", request.session or "", "noted", surface, None, (), verdict, "", 0)
    if not may_call("noted", runtime.config):
        return result
    context = _context(runtime, request)
    lines = [
        Citation(
            *(item.memory_id, item.ref, item.quote, item.speaker, item.at, item.space, None),
            *(item.title, item.section, item.url),
        )
        for item in context.items
        if item.memory_id != kept and item.role != "assistant"
    ]
    prompt = build_prompt(request, context.text, None, runtime.config)
    return replace(result, prompt=prompt, briefing=tuple(lines))


def _context(runtime: ChatRuntime, request: TurnRequest) -> Context:
    return runtime.context(
        request.text,
        space=request.space,
        session=request.session,
        speaker=request.speaker,
        also_read=request.also_read,
        max_tokens=min(runtime.config.llm_evidence_tokens, MOST_TOKENS),
    )
