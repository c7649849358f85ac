"""How values become columns. Part of the stored format."""

import hashlib
import json
import secrets
import time
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

import numpy as np

from vault.errors import InvalidInputError
from vault.log.database import Row
from vault.records import Memory, Passage

MEMORY_COLUMNS = "id, role, session, at, details, text"
_DETAILS = ("speaker", "ref", "title", "metadata", "offset")


def new_id(prefix: str) -> str:
    """Ids rise with the clock, so that inserts touch the same few index pages however large a space is."""
    return f"{prefix}_{time.time_ns() // 1_000_000:011x}{secrets.token_hex(7)}"


def first_id(prefix: str, at: datetime) -> str:
    """What sorts below every id made from this time on, and above the earlier ones."""
    return f"{prefix}_{max(int(at.timestamp() * 1000), 0):011x}"


def digest(text: str) -> str:
    return hashlib.sha256(to_bytes(text)).hexdigest()[:32]


def to_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def to_text(stored: bytes) -> str:
    return stored.decode("utf-8", "surrogatepass")


def pack(value: object, *, canonical: bool = False) -> bytes:
    try:
        text = json.dumps(
            value, ensure_ascii=False, separators=(",", ":"), sort_keys=canonical, default=_plain
        )
    except (TypeError, ValueError, RecursionError) as error:
        raise InvalidInputError(f"this value cannot be stored as JSON: {error}") from error
    return to_bytes(text)


def unpack(stored: bytes | None) -> Any:
    return None if stored is None else json.loads(to_text(stored))


def _plain(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, np.generic):
        return value.item()
    raise TypeError(f"{type(value).__name__} is not a JSON type")


def pack_memory(memory: Memory) -> Row:
    details = {name: value for name in _DETAILS if (value := getattr(memory, name)) not in (None, {}, 0)}
    return memory.id, memory.role, memory.session, memory.at.isoformat(), pack(details), to_bytes(memory.text)


def unpack_memory(row: Row) -> Memory:
    memory_id, role, session, at, details, text = row
    when = datetime.fromisoformat(at)
    return Memory(memory_id, to_text(text), when, role=role, session=session, **unpack(details))


def pack_passages(passages: Sequence[Passage]) -> tuple[bytes, bytes]:
    """Little-endian int32 triples (start, end, has a vector), and those vectors as little-endian float32."""
    spans = np.array([(p.start, p.end, p.vector is not None) for p in passages], dtype="<i4")
    vectors = np.array([p.vector for p in passages if p.vector is not None], dtype="<f4")
    return spans.tobytes(), vectors.tobytes()


def unpack_passages(spans: bytes, vectors: bytes) -> tuple[Passage, ...]:
    triples = np.frombuffer(spans, dtype="<i4").reshape(-1, 3).tolist()
    count = sum(embedded for _, _, embedded in triples)
    rows = iter(np.frombuffer(vectors, dtype="<f4").reshape(count, len(vectors) // 4 // max(count, 1)))
    return tuple(Passage(start, end, next(rows) if embedded else None) for start, end, embedded in triples)
