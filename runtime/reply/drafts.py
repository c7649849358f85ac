"""A turn's reply as it stands without an LLM, for each way in which a turn can end."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from fieldwalk.values import GateVerdict, Outcome, ReservedPosition
from runtime.read.finding import Finding
from runtime.reply import extractive
from runtime.reply.reserved.positions import cite_reserved, reserve, with_reserved
from runtime.reply.trace import describe_findings, describe_step
from runtime.retrieve.gate import GateCheck
from runtime.retrieve.statements import Statement
from runtime.retrieve.walk.generate import Walk
from runtime.retrieve.walk.trail import Step
from runtime.understand.turn_inputs import TurnInputs

_NOT_ASKED = GateVerdict(False, None, 0.0)


@dataclass(frozen=True)
class Draft:
    """`final` says that it reports on what was stored, which an LLM must not put into other words."""

    outcome: Outcome
    surface: str
    gate: GateVerdict = _NOT_ASKED
    trace: Mapping[str, Any] = field(default_factory=dict)
    answer: str | None = None
    evidence: Sequence[Statement] = ()
    position: ReservedPosition | None = None
    retracts: tuple[str, ...] = ()
    final: bool = False


def noted(inputs: TurnInputs) -> Draft:
    unstored = _unstored(inputs)
    return Draft("noted", unstored or extractive.NOTED, final=inputs.utterance.voice == "private")


def retraction(retracted: Sequence[Statement], inputs: TurnInputs) -> Draft:
    if not retracted:
        return Draft("noted", extractive.NOTHING_RETRACTED)
    surface = extractive.retraction(retracted, inputs.request.speaker)
    return Draft(
        "noted", surface, evidence=retracted, retracts=tuple(each.memory.id for each in retracted), final=True
    )


def refusal(check: GateCheck, inputs: TurnInputs) -> Draft:
    """The gate fired."""
    first = check.reason == "empty" and inputs.told is not None
    said = extractive.FIRST_NOTED if first else extractive.refusal(check.field.question, check.reason)
    surface = _with_unstored(said, inputs)
    trace = {"steps": [describe_step(Step("question", check.field, check.hits))]}
    return Draft("refused", surface, GateVerdict(True, check.reason, round(check.score, 4)), trace)


def answer(walk: Walk, findings: Sequence[Finding], inputs: TurnInputs) -> Draft:
    """The walk ran: what reading found, which may be a refusal too."""
    best = max(findings, key=lambda finding: (bool(finding.evidence), finding.score))
    gate = GateVerdict(False, best.reason, round(best.score, 4))
    trace = {"steps": list(map(describe_step, walk.steps)), **describe_findings(findings)}
    surface = extractive.reply(findings, inputs.request.speaker)
    if not best.evidence:
        return Draft("refused", _with_unstored(surface, inputs), gate, trace)
    found = list(dict.fromkeys(each for finding in findings for each in finding.evidence))
    others = [each for finding in findings for each in finding.unquoted]
    position = reserve(walk.first.field.question.text, found, others, inputs.config)
    evidence = cite_reserved(position, found, others)
    surface = _with_unstored(with_reserved(surface, position, evidence), inputs)
    short = "; ".join(finding.answer.text for finding in findings if finding.answer) or None
    return Draft("answered", surface, gate, trace, short, evidence, position)


def _unstored(inputs: TurnInputs) -> str | None:
    if inputs.utterance.voice == "private":
        return extractive.PRIVATE
    return extractive.NOT_KEPT if inputs.utterance.tells and not inputs.request.remember else None


def _with_unstored(surface: str, inputs: TurnInputs) -> str:
    return "\n".join(filter(None, (surface, _unstored(inputs))))
