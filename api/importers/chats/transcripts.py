"""OpenAI messages and ShareGPT: plain lists of turns, mostly without ids or times."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from api.importers.chats.fields import Record, expect, label, moment, role_of, spoken_text
from api.importers.parcel import BrokenFileError, Entry, fingerprint
from fieldwalk.values import Message

_TIMES = ("at", "timestamp", "created_at", "create_time")


def is_turn(value: Any) -> bool:
    return isinstance(value, dict) and (
        {"role", "content"} <= value.keys() or {"from", "value"} <= value.keys()
    )


def read_transcript(turns: Any, conversation: Record) -> Iterator[Entry]:
    """A message is known by all that was said up to it, so a longer export adds only its new end."""
    messages = []
    for number, turn in enumerate(expect(turns, list, "the messages"), 1):
        try:
            messages.append(_message(expect(turn, dict, "it"), conversation))
        except BrokenFileError as error:
            raise error.within(f"message {number}") from error
    spoken = [message for message in messages if message]
    said_so_far = label(conversation.get("id"))
    session = "chat-" + fingerprint([said_so_far, *(message.text for message in spoken[:3])])[:16]
    for message in spoken:
        said_so_far = fingerprint([said_so_far, message.role, message.speaker, message.text])
        yield Entry(replace(message, session=session), (said_so_far,))


def _message(turn: Record, conversation: Record) -> Message | None:
    author = label(turn.get("role", turn.get("from")))
    if author is None:
        raise BrokenFileError("it has no 'role' or 'from'")
    role = role_of(author)
    if role == "machinery":
        return None
    if not turn.keys() & {"content", "value", "text", "tool_calls", "function_call", "refusal", "audio"}:
        raise BrokenFileError("it has no 'content' or 'value'")
    text = spoken_text(turn.get("content", turn.get("value", turn.get("text"))))
    at = moment(
        next((source[key] for source in (turn, conversation) for key in _TIMES if key in source), None)
    )
    # Group chats put people's names where the role would be.
    speaker = label(turn.get("name")) if role else author
    return Message(text, role=role or "user", speaker=speaker, at=at) if text else None
