"""Words that are not the LLM's answer, for a client whose code expects JSON or a tool call."""

import json
from dataclasses import replace

from runtime.reply.llm.calls import Call
from runtime.reply.llm.deltas import Delta


def in_form(delta: Delta, call: Call) -> Delta:
    """A refusal goes where the protocol has it, so that nothing parses it. For others it stays content."""
    if not (delta.refuses and (call.wants_json or call.wants_call)):
        return delta
    return replace(delta, content="", extras={**delta.extras, "refusal": delta.content})


def own_reply(text: str, call: Call, *, refused: bool) -> Delta:
    """Fieldwalk can write a JSON object, but must refuse to fill a caller's schema or to call a tool."""
    any_object = call.wants_json and call.parameters["response_format"].get("type") == "json_object"
    if any_object and not (refused or call.wants_call):
        return Delta(json.dumps({"reply": text}, ensure_ascii=False), finish_reason="stop")
    return in_form(Delta(text, finish_reason="stop", refuses=True), call)
