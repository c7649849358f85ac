"""A turn's request and result as the log holds them. The keys here are part of the stored format."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from datetime import date, datetime
from typing import Any

from fieldwalk.values import Citation, GateVerdict, ReservedPosition, TurnResult
from runtime.understand.clock import at_offset, in_utc
from runtime.understand.request import TurnRequest
from vault.log.mentions import text_key
from vault.log.turns import Json, LoggedTurn

ERASED = "This reply was erased, because it held text that has since been deleted."


def request_record(request: TurnRequest) -> dict[str, Any]:
    """Without `history`, which is kept with the prompt, and without the idempotency key."""
    return {
        "text": request.text,
        "session": request.session,
        "speaker": request.speaker,
        "at": request.at and in_utc(request.at),
        "remember": request.remember,
        "also_read": list(request.also_read),
        # Left out where unused, so that older idempotency keys still match.
        **{name: value for name in ("ask", "filter") if (value := getattr(request, name))},
    }


def read_request(space: str, record: Json, prompt: Json) -> TurnRequest:
    return TurnRequest(
        text=record["text"],
        space=space,
        session=record["session"],
        speaker=record["speaker"],
        at=datetime.fromisoformat(record["at"]) if record["at"] else None,
        remember=record["remember"],
        also_read=tuple(record["also_read"]),
        history=tuple(prompt.get("history", ())),
        ask=record.get("ask", False),
        filter=record.get("filter"),
    )


def resent_keys(history: Sequence[Json]) -> set[str]:
    """The text keys of the user's messages, from the messages themselves or from what stands in for them."""
    keys = {key for message in history for key in message.get("resent", ())}
    texts = (message.get("content") for message in history if message.get("role") == "user")
    return keys | {key for text in texts if isinstance(text, str) and (key := text_key(text))}


def result_record(result: TurnResult) -> dict[str, Any]:
    gate, reserved = result.gate, result.reserved_position
    return {
        "outcome": result.outcome,
        "surface": result.surface,
        "answer": result.answer,
        "citations": [citation_record(citation) for citation in result.citations],
        "gate": {"fired": gate.fired, "reason": gate.reason, "score": gate.score},
        "trace_hash": result.trace_hash,
        "recall_calls": result.recall_calls,
        "reserved_position": reserved and {"text": reserved.text, "source": reserved.source},
        "timings_ms": {stage: round(ms, 3) for stage, ms in result.timings_ms.items()},
    }


def whole_result(turn: LoggedTurn) -> dict[str, Any]:
    """The result record, with a notice where an erasure has taken the words out of it."""
    return {"surface": ERASED, "answer": None, "citations": [], "reserved_position": None, **turn.result}


def as_replied(turn: LoggedTurn) -> dict[str, Any]:
    """The result record as the caller got it, which is in an LLM's words if one voiced the turn."""
    record = whole_result(turn)
    if turn.reply:
        record |= {"surface": turn.reply["text"], "outcome": turn.reply["outcome"] or record["outcome"]}
        record["citations"] = turn.reply["details"].get("citations", record["citations"])
        if record["outcome"] == "refused":
            record |= {"answer": None, "reserved_position": None}
    return record


def read_result(turn: LoggedTurn, prompt: Json) -> TurnResult:
    """The prompt is handed out again only while no LLM has answered it."""
    record = as_replied(turn)
    reserved = record["reserved_position"]
    return TurnResult(
        turn_id=turn.id,
        session=turn.session,
        outcome=record["outcome"],
        surface=record["surface"],
        answer=record["answer"],
        citations=tuple(_read_citation(citation) for citation in record["citations"]),
        gate=GateVerdict(**record["gate"]),
        trace_hash=record["trace_hash"],
        recall_calls=record["recall_calls"],
        memory_id=turn.memory,
        reserved_position=ReservedPosition(**reserved) if reserved else None,
        prompt=tuple(prompt["messages"]) if prompt and not turn.reply else None,
        timings_ms=record["timings_ms"],
    )


def citation_record(citation: Citation) -> dict[str, Any]:
    record = {each.name: getattr(citation, each.name) for each in fields(citation)}  # `asdict` copies deeply
    return record | {"day": citation.day and citation.day.isoformat()}


def citable(trace: Json) -> tuple[Citation, ...]:
    """The quotes of a turn's briefing, but for an assistant's, which ground nothing."""
    lines = map(dict, trace.get("briefing", ()))
    return tuple(_read_citation(line) for line in lines if line.pop("role") != "assistant")


def _read_citation(record: Mapping[str, Any]) -> Citation:
    at = datetime.fromisoformat(record["at"])
    day = date.fromisoformat(record["day"]) if record.get("day") else at.date()
    return Citation(**{**record, "at": at, "day": day})


def local_time_of(turn: LoggedTurn) -> datetime:
    """When the turn was taken, on its speaker's clock."""
    return at_offset(turn.at, turn.request.get("offset", 0) if turn.request else 0)
