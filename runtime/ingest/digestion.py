"""What a write does to its space besides storing: critic, digestive gate and, when due, consolidation."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from runtime.config import RuntimeConfig
from runtime.ingest.consolidation import Wording, occurrences, repeat_links, revision_links, wording_of
from runtime.ingest.critic import critic_prob_max
from runtime.ingest.digestive_gate import DigestiveGate
from runtime.ingest.signals import Ingested
from runtime.models import Models
from vault.records import Link, Memory
from vault.store import VaultStore

# Links only widen what the reader finds by itself, so one write pays for a few and a long backlog is let go.
_REVISIONS_PER_WRITE = 4
_LONGEST_BACKLOG = 32
_ALL_TERMS_SHARED = 0.5


@dataclass(frozen=True, slots=True)
class Digestion:
    """`state` holds the pressure and the ids that await a closer look. `trace` is the last message's."""

    state: bytes | None
    links: tuple[Link, ...] = ()
    trace: Mapping[str, Any] | None = None


def digest(
    ingested: Sequence[Ingested],
    vault: VaultStore,
    state: bytes | None,
    config: RuntimeConfig,
    models: Models,
) -> Digestion:
    """Called before the episodes are added; the links are applied after."""
    saved: dict[str, Any] = json.loads(state) if state else {"pressure": 0.0, "marked": []}
    gate = DigestiveGate(config.consolidation_pressure, saved["pressure"])
    marked: list[Memory] = []
    seen: set[Wording] = set()
    trace, due = None, False
    for item in ingested:
        if item.digest:
            turn = replace(item.digest, critic_prob_max=_critic(item, vault, seen))
            verdict = gate.ingest_digest(turn)
            marked += [item.episode.memory] if verdict.closer_look else []
            due, trace = due or verdict.consolidate, (turn, verdict)
    if trace is None:
        return Digestion(state)
    waiting = [memory for memory in map(vault.get, saved["marked"]) if memory]
    links: list[Link] = []
    if due:
        links = repeat_links(waiting + marked, [item.episode.memory for item in ingested], vault)
        links += revision_links(waiting[-_REVISIONS_PER_WRITE:], vault, models)
        waiting = waiting[:-_REVISIONS_PER_WRITE]
    backlog = [memory.id for memory in waiting + marked][-_LONGEST_BACKLOG:]
    state = json.dumps({"pressure": round(gate.pressure, 4), "marked": backlog}).encode()
    return Digestion(
        state, tuple(links), {"digest": asdict(trace[0]), **asdict(trace[1]), "links": len(links)}
    )


def _critic(item: Ingested, vault: VaultStore, seen: set[Wording]) -> float:
    """An exact repeat, of something stored or earlier in this write, certainly takes that one's place."""
    memory = item.episode.memory
    estimate, wording = critic_prob_max(item.signals, vault), wording_of(memory)
    if wording is None:
        return estimate
    repeats = wording in seen or (estimate >= _ALL_TERMS_SHARED and bool(occurrences(memory, wording, vault)))
    seen.add(wording)
    return 1.0 if repeats else estimate
