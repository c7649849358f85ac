"""Chat histories. Each conversation's shape, not the file's name, picks its reader."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from api.importers.chats.chatgpt import read_chatgpt
from api.importers.chats.claude import read_claude
from api.importers.chats.transcripts import is_turn, read_transcript
from api.importers.parcel import BrokenFileError, Entry, UnsupportedFileError
from api.importers.passages import cut

_TURN_LISTS = ("messages", "conversations", "conversation", "items")
_FORMATS = "a ChatGPT, Claude, OpenAI messages or ShareGPT conversation"


def read_chats(values: Sequence[tuple[int, Any]], max_chars: int) -> list[Entry]:
    """`values` are a file's top-level JSON values, each with its line."""
    readers = [(place, _reader(conversation)) for place, conversation in _conversations(values)]
    if not any(reader for _, reader in readers):
        raise UnsupportedFileError(f"the JSON is not {_FORMATS}, or a Fieldwalk export")
    entries: list[Entry] = []
    for place, reader in readers:
        if reader is None:
            raise BrokenFileError(f"not {_FORMATS}", place)
        try:
            entries += [part for entry in reader for part in _within_limit(entry, max_chars)]
        except BrokenFileError as error:
            raise error.within(place) from error
    if not entries:
        raise UnsupportedFileError("the conversations hold no messages")
    return entries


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


def _within_limit(entry: Entry, max_chars: int) -> list[Entry]:
    """One huge paste must not keep a whole history out."""
    if len(entry.message.text) <= max_chars:
        return [entry]
    return [
        replace(entry, message=replace(entry.message, text=part))
        for part in cut(entry.message.text, max_chars)
    ]
