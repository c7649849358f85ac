"""An LLM's reply arrives after its turn is committed, and is added to that turn here."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from fieldwalk.values import Outcome
from runtime.ingest import ingest
from runtime.models import Embedder
from runtime.store.retry import retry_on_conflict
from runtime.store.settings import LiveSettings
from runtime.store.turn_records import local_time_of
from runtime.store.withholding import find_shown
from runtime.store.writer import Writer
from runtime.understand.clock import offset_of
from vault.log import Log
from vault.log.codec import new_id
from vault.log.mentions import used_by
from vault.log.turns import LoggedTurn
from vault.records import Memory


@dataclass(frozen=True, slots=True)
class RecordedReply:
    text: str
    details: Mapping[str, Any]


@dataclass(frozen=True)
class LlmReplies:
    log: Log
    writer: Writer
    settings: LiveSettings
    embedder: Embedder

    @retry_on_conflict
    def record_reply(
        self,
        space: str,
        turn_id: str,
        text: str,
        *,
        remember: bool = True,
        details: Mapping[str, Any] | None = None,
        outcome: Outcome | None = None,
    ) -> str | None:
        """Keep a turn's first reply. With `remember` it becomes a memory too, whose id is returned.

        That memory is erased with any that the session had touched by then. For a turn that an erasure has
        already reached, nothing is stored. A reply that may hold another space's words stays with its turn:
        as a memory, it would show them to every key of this space. So does one to a message that was off the
        record, which it may repeat.
        """
        turn = self.log.turns.get(space, turn_id)
        if turn is None or turn.erased or turn.reply:
            return None
        config, private = self.settings.current(), turn.request and turn.request.get("private")
        remember = remember and not private and not self._drew_on_others(space, turn)
        memory = Memory(
            new_id("mem"),
            text,
            turn.at,
            role="assistant",
            session=turn.session,
            offset=offset_of(local_time_of(turn)),
        )
        ingested = ingest([memory], config, self.embedder) if remember and text.strip() else []
        memory_id = memory.id if ingested else None
        reply = {"text": text, "outcome": outcome, "details": details or {}}
        with self.writer.writing(space, ingested, config) as pending:
            if not pending.write.add_reply(turn_id, reply, memory_id):
                return None
            pending.store()
        return memory_id

    def recorded_reply(self, space: str, turn_id: str) -> RecordedReply | None:
        seen = find_shown(self.log, space, turn_id)
        reply = seen.turn.reply if seen else None
        return RecordedReply(reply["text"], reply["details"]) if reply else None

    def _drew_on_others(self, space: str, turn: LoggedTurn) -> bool:
        if turn.carried or len(turn.reads) == 1:
            return bool(turn.carried)
        used = used_by(turn.result, self.log.turns.trace(space, turn.id), prompted=True)
        return any(owner != space for owner, _ in used)
