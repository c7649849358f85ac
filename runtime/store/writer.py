"""Storing memories: ingest with no lock held, digest against the vault, then one transaction."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime

from fieldwalk.values import Message
from runtime.config import RuntimeConfig
from runtime.ingest import Ingested, digest, ingest
from runtime.models import Models
from runtime.store.inputs import as_body, check_name, receipt_for, to_memory
from runtime.store.retry import retry_on_conflict
from runtime.store.settings import LiveSettings
from vault.locks import Queues
from vault.log import Log
from vault.log.writes import Addition, Write
from vault.records import Link
from vault.spaces import Spaces


@dataclass(frozen=True, slots=True)
class Pending:
    """An open write, and what it needs to store the memories that were digested for it."""

    write: Write
    ingested: Sequence[Ingested]
    setup: str
    embedder: str
    links: Sequence[Link] = ()
    digestion: bytes | None = None

    def store(self, *, source: str | None = None, keys: Sequence[str] | None = None) -> None:
        additions = [
            Addition(each.episode, self.setup, self.embedder, source, keys[number] if keys else None)
            for number, each in enumerate(self.ingested)
        ]
        self.write.add(additions, self.links, self.digestion)


@dataclass(frozen=True)
class Writer:
    log: Log
    loaded: Spaces
    queues: Queues
    settings: LiveSettings
    models: Models

    @retry_on_conflict
    def remember(
        self, space: str, messages: Sequence[Message], idempotency_key: str | None = None
    ) -> list[str]:
        """Store messages in spoken order, all or none, and return their ids."""
        check_name(space, "space")
        now = datetime.now(UTC)
        memories = [to_memory(message, now, self.settings.base.zone) for message in messages]
        receipt = receipt_for(idempotency_key, "memories", *map(as_body, messages))
        if (earlier := self.log.earlier_reply(space, receipt)) is not None:
            return list(earlier)
        ids = [memory.id for memory in memories]
        if memories:
            config = self.settings.current()
            with self.writing(space, ingest(memories, config, self.models.embedder), config) as pending:
                pending.store()
                pending.write.acknowledge(receipt, ids)
        return ids

    @contextmanager
    def writing(self, space: str, ingested: Sequence[Ingested], config: RuntimeConfig) -> Iterator[Pending]:
        """A space's writers queue here, so that each digests what the one before it stored."""
        setup, embedder = self.settings.setup(config), self.models.embedder.identity
        links: Sequence[Link] = ()
        state = None
        with self.queues.turn(space):
            if any(each.digest for each in ingested):
                with self.loaded.open([space]) as (view,):
                    digestion = digest(ingested, view.vault, view.digestion, config, self.models)
                links, state = digestion.links, digestion.state
            with self.log.write(space) as write:
                yield Pending(write, ingested, setup, embedder, links, state)
