"""Checks on what callers hand in. The server has tighter limits; these are what the log itself needs."""

import re
from datetime import datetime, tzinfo

from fieldwalk.values import Message
from runtime.understand.clock import in_utc, local_time, offset_of
from vault.errors import InvalidInputError
from vault.log.codec import new_id
from vault.log.receipts import Receipt
from vault.records import Memory

_NAME = re.compile(r"[^\x00\ud800-\udfff]{1,300}")
_ROLES = ("user", "assistant", "system", "tool", "document")


def check_name(name: str, param: str) -> str:
    if not isinstance(name, str) or not _NAME.fullmatch(name):
        raise InvalidInputError(f"{param} must be a name of 1 to 300 characters, without NUL", param=param)
    return name


def to_memory(message: Message, now: datetime, zone: tzinfo) -> Memory:
    if message.role not in _ROLES:
        raise InvalidInputError(f"role must be one of {', '.join(_ROLES)}", param="role")
    at = local_time(message.at, zone, now)
    return Memory(
        id=new_id("mem"),
        text=message.text,
        at=in_utc(at),
        speaker=message.speaker,
        role=message.role,
        session=None if message.session is None else check_name(message.session, "session"),
        ref=message.ref,
        title=message.title,
        metadata=message.metadata,
        offset=offset_of(at),
    )


def as_body(message: Message) -> list[object]:
    """A message as idempotency compares it. Stored fingerprints depend on this order."""
    at = message.at and in_utc(message.at)
    return [message.text, message.ref, message.speaker, message.role, message.session, at, message.title,
            message.metadata]  # fmt: skip


def receipt_for(key: str | None, *body: object) -> Receipt | None:
    return None if key is None else Receipt.of(key, body)
