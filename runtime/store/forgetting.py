"""Deletes. Once one returns, the text is in no file of the data folder and in no index of this process."""

from dataclasses import dataclass
from functools import partial

import structlog

from fieldwalk.reports import ErasurePreview
from runtime.store.browsing import no_such_memory
from runtime.store.facts import fact_source, no_such_fact
from runtime.store.inputs import receipt_for
from runtime.store.previews import preview
from runtime.store.retry import retry_on_conflict
from vault.errors import InvalidInputError, NotFoundError, StorageError
from vault.log import Log, targets
from vault.log.cramped import erase_with_room
from vault.log.receipts import Receipt
from vault.log.targets import Finder, Target
from vault.spaces import Spaces
from vault.text_caches import clear_text_caches


@dataclass(frozen=True)
class Eraser:
    """A delete repeated with its idempotency key succeeds again, and spares whatever was written since."""

    log: Log
    loaded: Spaces

    def forget(self, space: str, memory_id: str, idempotency_key: str | None = None) -> None:
        receipt = receipt_for(idempotency_key, "forget memory", memory_id)
        if not self._erase(space, receipt, partial(targets.memory, space, memory_id)):
            raise no_such_memory()

    def delete_fact(self, space: str, key: str, idempotency_key: str | None = None) -> None:
        """Erase a fact with all its earlier values."""
        receipt = receipt_for(idempotency_key, "forget fact", key)
        if not self._erase(space, receipt, partial(targets.source, space, fact_source(key))):
            raise no_such_fact()

    def forget_document(self, space: str, document_id: str, idempotency_key: str | None = None) -> None:
        """A passage that a copy of the document also holds stays."""
        receipt = receipt_for(idempotency_key, "forget document", document_id)
        if not self._erase(space, receipt, partial(targets.document, space, document_id)):
            raise no_such_document()

    def forget_session(self, space: str, session: str, idempotency_key: str | None = None) -> None:
        """Erase a session's turns, its state and the memories said in it."""
        receipt = receipt_for(idempotency_key, "forget session", session)
        self._erase(space, receipt, partial(targets.session, space, session))

    def forget_space(self, space: str, idempotency_key: str | None = None) -> None:
        self._erase(space, receipt_for(idempotency_key, "forget space"), partial(targets.space, space))

    def preview_forget(
        self,
        space: str,
        *,
        memory_id: str | None = None,
        fact: str | None = None,
        session: str | None = None,
        document_id: str | None = None,
    ) -> ErasurePreview:
        """What deleting one of these, or else the whole space, would take with it. Nothing changes."""
        database = self.log.database
        match memory_id, fact, session, document_id:
            case str(), None, None, None:
                if not (target := targets.memory(space, memory_id, database)):
                    raise no_such_memory()
            case None, str(), None, None:
                if not (target := targets.source(space, fact_source(fact), database)):
                    raise no_such_fact()
            case None, None, str(), None:
                target = targets.session(space, session, database)
            case None, None, None, str():
                if not (target := targets.document(space, document_id, database)):
                    raise no_such_document()
            case None, None, None, None:
                target = targets.space(space, database)
            case _:
                raise InvalidInputError("give at most one of memory_id, fact, session and document_id")
        return preview(self.log, target or Target(space))

    def finish_interrupted(self) -> None:
        try:
            self.log.purge()
            self.loaded.purge()
        except StorageError as error:
            structlog.get_logger().warning("an interrupted erasure is still unfinished", code=error.code)

    @retry_on_conflict
    def _erase(self, space: str, receipt: Receipt | None, find: Finder) -> bool:
        """Whether there was anything to erase. A repeat still purges, in case that is what failed."""
        spaces = {space}
        try:
            if (found := self.log.earlier_reply(space, receipt)) is None:
                found = erase_with_room(self.log, space, find, receipt, spaces)
            else:
                self.log.purge()
        finally:
            self.loaded.purge(spaces)
            clear_text_caches()
        return bool(found)


def no_such_document() -> NotFoundError:
    return NotFoundError("this space has no document with that id", param="id")
