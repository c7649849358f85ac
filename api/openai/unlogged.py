"""The reply to a repeated statement. It makes no turn, but an LLM may still be owed its briefing."""

from dataclasses import replace

from fieldwalk.values import GateVerdict, TurnResult
from runtime.chat import ChatRuntime, brief_only
from runtime.reply.llm import build_prompt, may_call
from runtime.retrieve.budget import MOST_TOKENS
from runtime.retrieve.origin import cite
from runtime.understand.request import TurnRequest


def without_turn(runtime: ChatRuntime, request: TurnRequest, surface: str, kept: str | None) -> TurnResult:
    """`kept` is the id of the message's own memory, which is no source for a reply to it."""
    verdict = GateVerdict(fired=False, reason=None, score=0)
    result = TurnResult("", request.session or "", "noted", surface, None, (), verdict, "", 0)
    if not may_call("noted", runtime.config):
        return result
    budget = min(runtime.config.llm_evidence_tokens, MOST_TOKENS)
    briefing = brief_only(runtime.journal, replace(request, ask=True), budget)
    lines = tuple(
        cite(line.memory, quote, line.space)
        for line in briefing.lines
        if line.memory.id != kept and line.memory.role != "assistant"
        for quote in line.quotes
    )
    return replace(result, prompt=build_prompt(request, briefing.text, None, runtime.config), briefing=lines)
