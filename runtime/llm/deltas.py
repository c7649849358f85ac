"""An upstream's reply, read into one shape whether it was streamed or not."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from vault.errors import ModelError

PASSED_ON = ("tool_calls", "function_call", "reasoning_content", "reasoning")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


class UpstreamError(ModelError):
    """The LLM gave no usable reply. The message never quotes the upstream, which may echo its key."""

    code = "upstream_error"

    def __init__(self, message: str, *, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True, slots=True)
class Delta:
    """A piece of a reply. `extras` holds the message's other fields, such as `tool_calls`."""

    content: str = ""
    extras: Mapping[str, Any] = field(default_factory=dict)
    finish_reason: str | None = None
    usage: Mapping[str, Any] | None = None
    logprobs: Any = None

    @property
    def calls_tool(self) -> bool:
        return "tool_calls" in self.extras or "function_call" in self.extras


def parse_delta(payload: str | bytes) -> Delta:
    """Read one chunk of a stream, or a whole completion."""
    try:
        body = json.loads(payload)
        if body.get("error"):
            raise UpstreamError("the upstream reported an error")
        choice = (body.get("choices") or [{}])[0]
        message = choice.get("delta") or choice.get("message") or {}
        return Delta(
            _UNSTORABLE.sub("\ufffd", message.get("content") or message.get("refusal") or ""),
            {name: message[name] for name in PASSED_ON if message.get(name)},
            choice.get("finish_reason"),
            dict(body["usage"]) if body.get("usage") else None,
            choice.get("logprobs"),
        )
    except (ValueError, TypeError, AttributeError, LookupError):
        raise UpstreamError("the upstream's reply is not a chat completion") from None
