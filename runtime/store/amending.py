"""Correcting a memory, by its id or its `ref`. It keeps its id and place, and its history the rest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from fieldwalk.values import Message
from runtime.ingest import Ingested, digest, ingest
from runtime.models import Models
from runtime.store.browsing import no_such_memory
from runtime.store.inputs import as_body, check_name, receipt_for, to_memory
from runtime.store.retry import retry_on_conflict
from runtime.store.settings import LiveSettings
from vault.errors import ConflictError, InvalidInputError
from vault.filtered import FilteredVault
from vault.locks import Queues
from vault.log import Log
from vault.log.versions import Amendment
from vault.log.writes import Addition
from vault.records import Episode, Memory
from vault.selection import Selection
from vault.spaces import Spaces
from vault.store import VaultStore


@dataclass(frozen=True)
class Amender:
    log: Log
    loaded: Spaces
    queues: Queues
    settings: LiveSettings
    models: Models

    @retry_on_conflict
    def update(
        self,
        space: str,
        memory_id: str,
        text: str | None = None,
        metadata: Mapping[str, Any] | None = None,
        idempotency_key: str | None = None,
    ) -> Memory:
        """Each of `text` and `metadata` that is given replaces the old one whole."""
        changes: dict[str, Any] = {k: v for k, v in (("text", text), ("metadata", metadata)) if v is not None}
        if not changes:
            raise InvalidInputError("give text, metadata or both", param="text")
        if text is not None and not text.strip():
            raise InvalidInputError("text: the text is empty", param="text", code="empty_text")
        receipt = receipt_for(idempotency_key, "update", memory_id, changes)
        seq = self.log.earlier_reply(check_name(space, "space"), receipt)
        logged = self.log.memories.episode(space, memory_id, seq)
        if logged is None or self.log.memories.get(space, memory_id) is None:
            raise no_such_memory()
        before = logged.episode.memory
        if seq is not None:
            return before
        if before.role == "fact":
            raise InvalidInputError("this memory is a fact; put a new value under its key", param="id")
        memory, config, embedder = replace(before, **changes), self.settings.current(), self.models.embedder
        if memory.text == before.text:
            amendment = Amendment(
                before, Episode(memory, logged.episode.passages), logged.setup, logged.embedder
            )
        else:
            [ingested] = ingest([memory], config, embedder)
            amendment = Amendment(before, ingested.episode, self.settings.setup(config), embedder.identity)
        with self.queues.turn(space), self.log.write(space) as write:
            write.amend([amendment])
            write.acknowledge(receipt, write.seq)
        return memory

    @retry_on_conflict
    def replace_by_ref(
        self, space: str, messages: Sequence[Message], idempotency_key: str | None = None
    ) -> list[str]:
        """As `remember`, but a message whose `ref` a memory has becomes that memory's new version."""
        receipt = receipt_for(idempotency_key, "replace", *map(as_body, messages))
        if (
            earlier := self.log.earlier_reply(check_name(space, "space"), receipt)
        ) is not None or not messages:
            return list(earlier or ())
        config, embedder, now = self.settings.current(), self.models.embedder, datetime.now(UTC)
        memories = [to_memory(message, now, config.zone) for message in messages]
        # Of several messages with one ref, the last counts.
        keys = [memory.ref or number for number, memory in enumerate(memories)]
        ingested = ingest(list(dict(zip(keys, memories, strict=True)).values()), config, embedder)
        by_key, setup = dict(zip(dict.fromkeys(keys), ingested, strict=True)), self.settings.setup(config)
        undated = {key: message.at is None for key, message in zip(keys, messages, strict=True)}
        with self.queues.turn(space):
            with self.loaded.open([space]) as (view,):
                held = _by_ref(view.vault, [key for key in by_key if isinstance(key, str)])
                new = [each for key, each in by_key.items() if key not in held]
                digestion = digest(new, view.vault, view.digestion, config, self.models)
            amendments = [
                Amendment(old, _succeeding(old, by_key[ref], undated[ref]), setup, embedder.identity)
                for ref, old in held.items()
            ]
            ids = [held.get(key, by_key[key].episode.memory).id for key in keys]
            with self.log.write(space) as write:
                write.expect_no_change(view.seq)
                write.amend(amendments)
                additions = [Addition(each.episode, setup, embedder.identity) for each in new]
                write.add(additions, digestion.links, digestion.state)
                write.acknowledge(receipt, ids)
        return ids


def _by_ref(vault: VaultStore, refs: Sequence[str]) -> dict[str | int, Memory]:
    """A fact's key is its ref, but no message replaces a fact."""
    held: dict[str | int, Memory] = {}
    for memory in FilteredVault(vault, Selection({"ref": tuple(refs)})).onward(None):
        if memory.role != "fact" and held.setdefault(memory.ref or "", memory) is not memory:
            raise ConflictError(
                f"several memories have the ref {memory.ref!r}; delete all but one, or update one by its id",
                param="ref",
                code="ambiguous_ref",
            )
    return held


def _succeeding(old: Memory, new: Ingested, undated: bool) -> Episode:
    """Writing again what a memory already holds does not make it newer."""
    memory = replace(new.episode.memory, id=old.id)
    as_before = replace(memory, at=old.at, offset=old.offset)
    return Episode(as_before if undated and as_before == old else memory, new.episode.passages)
