"""Each conversation's shape, not the file's name, picks its reader."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from api.importers.chats.chatgpt import read_chatgpt
from api.importers.chats.claude import read_claude
from api.importers.chats.transcripts import is_turn, read_transcript
from api.importers.parcel import BrokenFileError, Entry
from api.importers.passages import cut

_TURN_LISTS = ("messages", "conversations", "conversation", "items")
_FORMATS = "a ChatGPT, Claude, OpenAI messages or ShareGPT conversation"


def are_chats(values: Sequence[tuple[int, Any]]) -> bool:
    return any(_reader(conversation) for _, conversation in _conversations(values))


def read_chats(values: Sequence[tuple[int, Any]]) -> Iterator[Entry]:
    """`values` are a file's top-level JSON values, each with its line."""
    for place, conversation in _conversations(values):
        if (reader := _reader(conversation)) is None:
            raise BrokenFileError(f"not {_FORMATS}", place)
        try:
            yield from reader
        except BrokenFileError as error:
            raise error.within(place) from error


def _conversations(values: Sequence[tuple[int, Any]]) -> list[tuple[str, Any]]:
    if is_turn(values[0][1]):
        return [("conversation 1", [value for _, value in values])]
    if len(values) > 1:
        return [(f"line {line}", value) for line, value in values]
    top = values[0][1]
    if isinstance(top, dict) and _reader(top) is None:
        top = next((top[key] for key in ("conversations", "data") if key in top), top)
    listed = top if isinstance(top, list) and _reader(top) is None else [top]
    return [(f"conversation {number}", value) for number, value in enumerate(listed, 1)]


def _reader(conversation: Any) -> Iterator[Entry] | None:
    """The conversation's entries, not yet read, or None if it has no known shape."""
    if isinstance(conversation, list):
        return read_transcript(conversation, {}) if any(map(is_turn, conversation)) else None
    if not isinstance(conversation, dict):
        return None
    if "mapping" in conversation:
        return read_chatgpt(conversation)
    if "chat_messages" in conversation:
        return read_claude(conversation)
    for key in _TURN_LISTS:
        turns = conversation.get(key)
        if isinstance(turns, list) and (not turns or any(map(is_turn, turns))):
            return read_transcript(turns, conversation)
    return None


def within_limit(entries: Iterable[Entry], max_chars: int) -> Iterator[Entry]:
    """One huge paste must not keep a whole history out."""
    for entry in entries:
        text = entry.message.text
        for part in cut(text, max_chars) if len(text) > max_chars else [text]:
            yield replace(entry, message=replace(entry.message, text=part))
