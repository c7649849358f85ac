"""The seam between storage and thought: what a turn is given, and what it hands back to be logged."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from fieldwalk.values import TurnResult
from runtime.config import RuntimeConfig
from runtime.models import Models
from runtime.understand.acts import Utterance
from runtime.understand.filters import to_selection
from runtime.understand.request import TurnRequest
from vault.filtered import filtered
from vault.records import Memory
from vault.store import VaultStore


@dataclass(frozen=True, slots=True)
class Scene:
    """Everything that a turn may read. None of it changes while the turn runs.

    `vaults` starts with the turn's own space, which already holds `told`; those of `also_read` follow.
    `dialogue` is the session's saved state, or None for a new session. `ingest` is the part of the
    trace, and `timings_ms` the stages, that storing `told` produced.
    """

    turn_id: str
    request: TurnRequest
    utterance: Utterance
    session: str
    at: datetime
    config: RuntimeConfig
    models: Models
    vaults: tuple[VaultStore, ...]
    dialogue: bytes | None
    told: Memory | None
    ingest: Mapping[str, Any] | None
    timings_ms: Mapping[str, float]

    def visible(self) -> list[VaultStore]:
        """The vaults as the request's filter shows them. A turn reads these, and so need not know of it."""
        selection = to_selection(self.request.filter, self.config.zone)
        return [filtered(vault, selection) for vault in self.vaults]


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
