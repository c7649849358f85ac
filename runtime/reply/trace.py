"""A turn's trace, and the hash of what it decided."""

import hashlib
import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from fieldwalk.values import Outcome, ReservedPosition
from runtime.field import FieldState, SessionState
from runtime.read.finding import Finding
from runtime.reply.course import Course
from runtime.retrieve.statements import Statement
from runtime.retrieve.walk.trail import Step
from runtime.understand.turn_inputs import TurnInputs
from vault.field import Hit

_HITS_SHOWN = 5
_PREVIEW = 160


def trace_hash(
    inputs: TurnInputs,
    outcome: Outcome,
    evidence: Sequence[Statement],
    said: str | Sequence[Mapping[str, Any]],
) -> str:
    """SHA-256 of canonical JSON.

    `said` is the surface, or the prompt for an LLM. No float, id or flag goes in.
    """
    request = inputs.request
    content = {
        "input": [request.text, request.speaker, inputs.at.isoformat(), request.remember],
        "outcome": outcome,
        "evidence": [[each.text, each.memory.speaker, each.memory.local.isoformat()] for each in evidence],
        "said": said,
    }
    return hashlib.sha256(json.dumps(content, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def describe_course(
    course: Course, before: SessionState, position: ReservedPosition | None, inputs: TurnInputs
) -> dict[str, Any]:
    """The keys that every trace has. A draft's own are laid over them."""
    commit = course.commit
    fields = {"probe": course.probe, "committed": commit.field if commit else None}
    blade = commit.state.blade if commit else None
    return {
        "fields": {name: _describe_field(field) for name, field in fields.items() if field},
        "dialogue": {
            "turn": (commit.state if commit else before).turn,
            "moved": commit is not None,
            "degrees": round(math.degrees(blade.angle), 1) if blade else 0.0,
        },
        "steps": [],
        "reserved_position": position and asdict(position),
        "ingest": inputs.ingest,
    }


def _describe_field(field: FieldState) -> dict[str, Any]:
    return {
        "question": field.question.text,
        "terms": dict(field.terms[:24]),
        "names": [name for name, _ in field.names],
        "speakers": list(field.question.speakers),
        "parts": [part.question.text for part in field.parts],
    }


def describe_step(step: Step) -> dict[str, Any]:
    lead = step.lead
    uncovered = [step.field.question.word_for(term) for term in lead.uncovered] if lead else []
    why = {
        "question": "recall for the question",
        "part": f"recall for the part “{step.field.question.text}”",
    }.get(step.reason)
    return {
        "reason": step.reason,
        "why": why
        or (lead and f"follow {', '.join(list(lead.names)[:3])} to look for: {', '.join(uncovered)}"),
        "from_memory": lead and lead.source.hit.memory.id,
        "names": list(lead.names) if lead else [],
        "uncovered": uncovered,
        "hits": [_describe_hit(hit) for hit in step.hits[:_HITS_SHOWN]],
    }


def describe_findings(findings: Sequence[Finding]) -> dict[str, Any]:
    return {
        "reading": [_describe_reading(each) for each in findings],
        "superseded": [
            {
                "memory_id": old.memory.id,
                "quote": old.text,
                "by_memory_id": new.memory.id,
                "by_quote": new.text,
            }
            for each in findings
            for old, new in each.superseded
        ],
    }


def rounded(figures: Mapping[str, float]) -> dict[str, float]:
    return {name: round(float(value), 3) for name, value in figures.items()}


def _describe_reading(finding: Finding) -> dict[str, Any]:
    answer = finding.answer
    return {
        "question": finding.question.asked,
        "operation": finding.operation,
        "reason": finding.reason,
        "grounds": round(finding.score, 4),
        "confidence": round(finding.confidence, 4),
        "signs": rounded(finding.signs),
        "answer": answer and answer.text,
        "working": answer and answer.working,
        "spans": [{"memory_id": each.sentence.memory.id, "text": each.text} for each in finding.operands],
    }


def _describe_hit(hit: Hit) -> dict[str, Any]:
    start, end = hit.spans[0]
    return {
        "memory_id": hit.memory.id,
        "space": hit.space,
        "ref": hit.memory.ref,
        "speaker": hit.memory.speaker,
        "text": hit.memory.text[start : min(end, start + _PREVIEW)],
        "score": round(hit.score, 3),
    }
