"""An operator's facts. Each value is a memory, and a new value retires the one before it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from runtime.ingest import ingest
from runtime.models import Embedder
from runtime.store.inputs import check_name, receipt_for
from runtime.store.retry import retry_on_conflict
from runtime.store.settings import LiveSettings
from runtime.store.writer import Writer
from vault.errors import NotFoundError
from vault.log import Log
from vault.log.codec import digest, new_id
from vault.records import Memory


@dataclass(frozen=True)
class Facts:
    log: Log
    writer: Writer
    settings: LiveSettings
    embedder: Embedder

    @retry_on_conflict
    def put_fact(
        self,
        space: str,
        key: str,
        value: str,
        metadata: Mapping[str, Any] | None = None,
        *,
        idempotency_key: str | None = None,
    ) -> Memory:
        check_name(space, "space")
        check_name(key, "key")
        now = datetime.now(UTC)
        fact = Memory(new_id("mem"), value, now, role="fact", ref=key, title=key, metadata=metadata or {})
        receipt = receipt_for(idempotency_key, "fact", key, value, fact.metadata)
        if (earlier := self.log.earlier_reply(space, receipt)) is not None:
            return replace(fact, id=earlier["id"], at=datetime.fromisoformat(earlier["at"]))
        config = self.settings.current()
        with self.writer.writing(space, ingest([fact], config, self.embedder), config) as pending:
            pending.write.retire_sources([fact_source(key)])
            pending.store(source=fact_source(key))
            pending.write.acknowledge(receipt, {"id": fact.id, "at": fact.at})
        return fact

    def fact(self, space: str, key: str) -> Memory:
        if found := self.log.memories.of_source(space, fact_source(key)):
            return found[0]
        raise no_such_fact()

    def facts(self, space: str) -> list[Memory]:
        """In the order of their keys."""
        return sorted(self.log.memories.facts(space), key=lambda fact: fact.ref or "")


def fact_source(key: str) -> str:
    return digest(f"fact:{key}")


def no_such_fact() -> NotFoundError:
    return NotFoundError("this space has no fact with that key", param="key")
