"""What an LLM's words make of a turn: its outcome and its citations."""

from dataclasses import replace

from fieldwalk.values import Citation, TurnResult
from runtime.reply.llm.citing import rests_on
from runtime.reply.llm.declining import declines

DECLINED = "I have nothing that answers that."


def is_declined(result: TurnResult, text: str) -> bool:
    return declines(text, (line.quote for line in result.briefing), lambda part: bool(_cited(result, part)))


def as_voiced(result: TurnResult, text: str, *, freely: bool) -> TurnResult:
    """A reply that was bound to its briefing, and shares no words with it, rests on what the walk found."""
    citations = _cited(result, text) or (() if freely else result.citations)
    outcome = "answered" if citations and result.outcome == "ungrounded" else result.outcome
    return replace(result, surface=text, outcome=outcome, citations=citations)


def as_declined(result: TurnResult) -> TurnResult:
    """In the gate's words if it refused too, since those say what is missing."""
    surface = DECLINED if result.outcome == "answered" else result.surface
    return replace(
        result, outcome="refused", surface=surface, answer=None, citations=(), reserved_position=None
    )


def _cited(result: TurnResult, text: str) -> tuple[Citation, ...]:
    asked = result.prompt[-1]["content"] if result.prompt else ""
    return rests_on(text, asked, result.briefing, result.citations)
