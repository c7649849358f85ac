"""What a turn hands back to be logged."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from fieldwalk.values import TurnResult


@dataclass(frozen=True, slots=True)
class Decision:
    """A finished turn, ready for the log.

    `dialogue` is the session's new state, or None if the session did not move. `touched` lists
    (space, memory id) for each memory whose words may stand in the reply, the trace or the new state,
    so that erasing the memory can find them. In `trace`, words carried over from earlier turns of the
    session stand only under "fields" and "steps". `retracts` are the memories that the told one takes back.
    """

    result: TurnResult
    trace: Mapping[str, Any]
    dialogue: bytes | None
    touched: frozenset[tuple[str, str]]
    retracts: tuple[str, ...] = ()
