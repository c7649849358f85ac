"""What the stages of a turn are given: the request, understood, and the memory to answer it from."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from runtime.config import RuntimeConfig
from runtime.models import Models
from runtime.understand.acts import Utterance
from runtime.understand.filters import to_selection
from runtime.understand.request import TurnRequest
from vault.filtered import filtered
from vault.records import Memory
from vault.store import VaultStore


@dataclass(frozen=True, slots=True)
class TurnInputs:
    """Everything that a turn may read. None of it changes while the turn runs.

    `vaults` starts with the turn's own space, which already holds `told`; those of `also_read` follow.
    `dialogue` is the session's saved state, or None for a new session. `ingest` is the part of the
    trace that storing `told` produced, and `timings_ms` has the stages that have run so far.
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
