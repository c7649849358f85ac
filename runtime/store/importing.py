"""Importing one file: atomic, and adding only what the space does not hold yet."""

from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass
from datetime import UTC, datetime

from fieldwalk.values import Message
from runtime.config import RuntimeConfig
from runtime.ingest import Ingested, ingest
from runtime.models import Embedder
from runtime.store.inputs import check_name, receipt_for, to_memory
from runtime.store.retry import retry_on_conflict
from runtime.store.settings import LiveSettings
from runtime.store.writer import Writer
from vault.log import Log
from vault.log.codec import digest
from vault.log.database import in_groups
from vault.records import Memory

Progress = Callable[[int], object]
"""Told how many more items are done."""

_MESSAGES_PER_STEP = 128


@dataclass(frozen=True, slots=True)
class KeyedMessage:
    """`key` is the same whenever the same message is imported again."""

    key: str
    message: Message


@dataclass(frozen=True, slots=True)
class Imported:
    added: int
    skipped: int
    replaced: int


@dataclass(frozen=True)
class Importer:
    log: Log
    writer: Writer
    settings: LiveSettings
    embedder: Embedder

    @retry_on_conflict
    def import_file(
        self,
        space: str,
        entries: Sequence[KeyedMessage],
        *,
        source: str | None = None,
        progress: Progress | None = None,
        idempotency_key: str | None = None,
    ) -> Imported:
        """With `source`, the entries are that document's whole content, and replace what it held before."""
        check_name(space, "space")
        messages = {digest(entry.key): entry.message for entry in entries}
        receipt = receipt_for(idempotency_key, "import", source, *messages)
        if (earlier := self.log.earlier_reply(space, receipt)) is not None:
            return Imported(*earlier)
        known = self.log.memories.known_keys(space, list(messages))
        new = [key for key in messages if key not in known]
        config, now = self.settings.current(), datetime.now(UTC)
        memories = [to_memory(messages[key], now, self.settings.base.zone) for key in new]
        if progress:
            progress(len(entries) - len(new))
        ingested = ingest_in_steps(memories, config, self.embedder, progress)
        document = None if source is None else source_id(source)
        with self.writer.writing(space, ingested, config) as pending:
            pending.write.expect_keys(list(messages), known)
            replaced = pending.write.set_document(document, messages) if document else 0
            pending.store(source=document, keys=new)
            imported = Imported(len(new), len(entries) - len(new), replaced)
            pending.write.acknowledge(receipt, astuple(imported))
        return imported


def source_id(source: str) -> str:
    return digest(f"document:{source}")


def ingest_in_steps(
    memories: Sequence[Memory], config: RuntimeConfig, embedder: Embedder, progress: Progress | None
) -> list[Ingested]:
    ingested: list[Ingested] = []
    for step in in_groups(memories, _MESSAGES_PER_STEP):
        ingested += ingest(step, config, embedder)
        if progress:
            progress(len(step))
    return ingested
