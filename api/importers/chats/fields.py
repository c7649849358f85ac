"""Reading the parts that chat formats share, without trusting their shape."""

import unicodedata
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any, TypeVar

from api.importers.decoding import storable
from api.importers.parcel import BrokenFileError

Record = Mapping[str, Any]
T = TypeVar("T")

_JSON_NAMES: dict[type, str] = {dict: "an object", list: "a list", str: "a string"}
_TEXT_PARTS = ("", "text", "input_text", "output_text", "audio_transcription")
_ROLES = {
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "gpt", "chatgpt", "bard", "bing", "model", "ai", "bot"), "assistant"),
    **dict.fromkeys(("system", "developer", "critic", "tool", "function", "ipython"), "machinery"),
    **dict.fromkeys(("function_call", "tool_call", "observation"), "machinery"),
}
_MILLISECONDS_FROM = 1e11  # as seconds this would be the year 5138


def expect(value: Any, kind: type[T], what: str) -> T:
    """`value` if it is of that kind, an empty one for null, and an error otherwise."""
    if value is None:
        return kind()
    if not isinstance(value, kind):
        raise BrokenFileError(f"{what} should be {_JSON_NAMES[kind]}")
    return value


def label(value: Any) -> str | None:
    """An id or a name, short enough for any column."""
    return storable(str(value)).strip()[:100] or None if isinstance(value, str | int) else None


def role_of(author: Any) -> str | None:
    """One of user, assistant and machinery (prompts and tools, which are left out), or None."""
    return _ROLES.get(_word(author))


def known_role(author: Any) -> str:
    if role := role_of(author):
        return role
    raise BrokenFileError(f"{author!r:.40} is not a known sender, such as 'user' or 'assistant'")


def spoken_text(content: Any) -> str:
    """The words in a string or a list of parts. Images, tool calls and reasoning have none."""
    if content is not None and not isinstance(content, str | list):
        raise BrokenFileError("the content should be a string or a list of parts")
    texts = []
    for part in content if isinstance(content, list) else [content]:
        if isinstance(part, str):
            texts.append(part)
        elif isinstance(part, dict) and _word(part.get("type", part.get("content_type"))) in _TEXT_PARTS:
            texts.append(expect(part.get("text"), str, "a part's text"))
    return storable("\n\n".join(text.strip() for text in texts if text.strip()))


def moment(value: Any) -> datetime | None:
    """Unix seconds or milliseconds, or ISO 8601 (UTC unless it says otherwise)."""
    if not value:
        return None
    try:
        if isinstance(value, str) and not value.replace(".", "", 1).isdigit():
            parsed = datetime.fromisoformat(value.strip().upper())
            return parsed.astimezone(UTC) if parsed.tzinfo else parsed.replace(tzinfo=UTC)
        seconds = float(value)
        return datetime.fromtimestamp(seconds / 1000 if seconds > _MILLISECONDS_FROM else seconds, UTC)
    except (ValueError, TypeError, OverflowError, OSError) as error:
        raise BrokenFileError(f"{value!r:.40} is not a time; use ISO 8601 or Unix seconds") from error


def branch(parents: Mapping[str, str | None], leaf: str) -> list[str]:
    """The ids from the root down to `leaf`."""
    path: dict[str, None] = {}
    node: str | None = leaf
    while node is not None and node in parents:
        if node in path:
            raise BrokenFileError(f"message {node!r} is its own ancestor")
        path[node] = None
        node = parents[node]
    return list(reversed(path))


def _word(value: Any) -> str:
    return unicodedata.normalize("NFKC", label(value) or "").lower().rstrip(".:")
