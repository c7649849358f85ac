"""Moving in from mem0."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from fieldwalk.errors import InvalidInputError
from fieldwalk.values import Message

if TYPE_CHECKING:
    from fieldwalk import ChatRuntime, Client

_BATCH = 100
_OWNERS = ("user_id", "agent_id", "run_id")
_USED = ("id", "memory", "hash", "metadata", "user_id", "run_id", "actor_id", "score")


def import_memories(
    memory: "Client | ChatRuntime", dump: Mapping[str, Any] | Iterable[Mapping[str, Any]]
) -> dict[str, list[str]]:
    """Store what mem0's `get_all()` returned, a space for each user, and return each space's ids.

    Nothing is stored unless every record can be read. mem0's id becomes the `ref`, so importing again adds
    only what is new and updates what has changed. Without a `user_id` the space is the `agent_id`, then the
    `run_id`, then `default`. `run_id` becomes the session, `actor_id` the speaker, and `updated_at` or else
    `created_at` the time. The rest, such as `agent_id`, `categories` and both times, joins the metadata.
    """
    if isinstance(dump, Mapping) and "results" not in dump:
        raise InvalidInputError("expected what get_all() returns: a list, or an object with `results`")
    spaces = defaultdict(list)
    for number, record in enumerate(dump["results"] if isinstance(dump, Mapping) else dump, 1):
        try:
            owner = next((str(record[name]) for name in _OWNERS if record.get(name)), "default")
            spaces[owner].append(_message(record))
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise InvalidInputError(f"record {number} is not a mem0 memory: {error!r}") from error
    ids: dict[str, list[str]] = {space: [] for space in spaces}
    for space, messages in spaces.items():
        messages.sort(key=lambda message: message.at or datetime.max.replace(tzinfo=UTC))
        for start in range(0, len(messages), _BATCH):
            ids[space] += memory.remember(messages[start : start + _BATCH], space=space, replace=True)
    return ids


def _message(record: Mapping[str, Any]) -> Message:
    """The text is what held at its last update, so that is its time."""
    if not record["memory"].strip():
        raise ValueError("its text is empty")
    written = record.get("updated_at") or record.get("created_at")
    at = datetime.fromisoformat(written) if written else None
    others = {name: value for name, value in record.items() if name not in _USED and value is not None}
    return Message(
        record["memory"],
        ref=str(record["id"]),
        speaker=record.get("actor_id"),
        role="assistant" if others.pop("role", None) == "assistant" else "user",
        session=record.get("run_id"),
        at=at and at.replace(tzinfo=at.tzinfo or UTC),
        metadata=others | (record.get("metadata") or {}),
    )
