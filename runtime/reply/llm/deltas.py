"""An upstream's reply, read into one shape whether it was streamed or not."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from vault.errors import ModelError

_READ_HERE = ("role", "content", "refusal")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


class UpstreamError(ModelError):
    """The LLM gave no usable reply. The message never quotes the upstream, which may echo its key."""

    code = "upstream_error"

    def __init__(self, message: str, *, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True, slots=True)
class Delta:
    """A piece of a reply. `extras` holds the message's other fields, such as `tool_calls`.

    `refuses` says that `content` stands in place of what was asked for.
    """

    content: str = ""
    extras: Mapping[str, Any] = field(default_factory=dict)
    finish_reason: str | None = None
    usage: Mapping[str, Any] | None = None
    logprobs: Any = None
    refuses: bool = False

    @property
    def calls_tool(self) -> bool:
        return "tool_calls" in self.extras or "function_call" in self.extras

    @property
    def arguments(self) -> str:
        """The text of its tool calls' arguments, or the piece of it that this delta carries."""
        functions = [call.get("function") for call in self.extras.get("tool_calls", ())]
        return "".join(
            str(each.get("arguments") or "")
            for each in (*functions, self.extras.get("function_call"))
            if each
        )


def parse_delta(payload: str | bytes) -> Delta:
    """Read one chunk of a stream, or a whole completion."""
    try:
        body = json.loads(payload)
        if body.get("error"):
            raise UpstreamError("the upstream reported an error")
        choice = (body.get("choices") or [{}])[0]
        message = choice.get("delta") or choice.get("message") or {}
        extras = {name: value for name, value in message.items() if value and name not in _READ_HERE}
        if thoughts := _text(message.get("content"), "thinking"):
            extras.setdefault("reasoning_content", thoughts)
        refusal = message.get("refusal") or _text(message.get("content"), "refusal")
        return Delta(
            _UNSTORABLE.sub("\ufffd", _text(message.get("content"), "text") or refusal),
            extras,
            choice.get("finish_reason"),
            dict(body["usage"]) if body.get("usage") else None,
            choice.get("logprobs"),
            bool(refusal),
        )
    except (ValueError, TypeError, AttributeError, LookupError):
        raise UpstreamError("the upstream's reply is not a chat completion") from None


def _text(content: Any, kind: str) -> str:
    """The text of one kind in a content that is null, a string or a list of typed parts."""
    if content is None or isinstance(content, str):
        return (content or "") if kind == "text" else ""
    parts = [{"text": part} if isinstance(part, str) else part for part in content]
    return "".join(_text(part.get(kind), "text") for part in parts if part.get("type", "text") == kind)
