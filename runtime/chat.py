"""`ChatRuntime`: tell it things, ask it things."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, Self

from runtime.config import RuntimeConfig
from runtime.field.scale import scale_of
from runtime.journal import Journal, retry_on_conflict
from runtime.messages import Message, Recalled, TurnRequest, TurnResult
from runtime.models import load_models
from runtime.turn import Turn
from vault.log import open_log


class ChatRuntime:
    """Safe to share between threads.

    Without `data` or a `database_url` setting, memory ends with the process.
    """

    def __init__(
        self,
        config: RuntimeConfig | None = None,
        *,
        data: str | Path | None = None,
        journal: Journal | None = None,
    ) -> None:
        self.journal = journal or _open_journal(config or RuntimeConfig(), data)
        scale_of(self.journal.models.embedder)  # measured now, so that the first turn does not wait for it

    @property
    def config(self) -> RuntimeConfig:
        """The settings in force, live flips included."""
        return self.journal.config

    @retry_on_conflict
    def chat(
        self,
        text: str,
        *,
        space: str = "default",
        session: str | None = None,
        speaker: str | None = None,
        at: datetime | None = None,
        remember: bool = True,
        also_read: Sequence[str] = (),
        idempotency_key: str | None = None,
        history: Sequence[Mapping[str, Any]] = (),
    ) -> TurnResult:
        """Take one turn. What it tells is stored with it, whatever the gate says."""
        request = TurnRequest(
            text, space, session, speaker, at, remember, tuple(also_read), idempotency_key, tuple(history)
        )
        if earlier := self.journal.earlier_reply(request):
            return earlier
        with self.journal.open_turn(request) as log:
            turn = Turn(log.scene)
            if not turn.utterance.asks:
                turn.commit_ingest(text)
                return log.finish(turn.noted())

            unified = log.scene.config.unified_ingest
            field = turn.commit_ingest(text) if unified else turn.probe_ingest(text)
            gate = turn.check_gate(field)
            if gate.fired:
                return log.finish(turn.refused(gate))

            if unified:
                walk = turn.generate(field, prebuilt_first_recall=gate.hits)
            else:
                walk = turn.generate(turn.commit_ingest(text))
            return log.finish(turn.realized(gate, walk))

    def recall(
        self,
        queries: Sequence[str],
        *,
        space: str = "default",
        k: int = 10,
        walk: bool = True,
        session: str | None = None,
    ) -> list[list[Recalled]]:
        """What each query would retrieve as the session's next turn: ungated, and without side effects."""
        return [self._recall(query, space, k, walk, session) for query in queries]

    def remember(
        self, messages: Sequence[Message], *, space: str = "default", idempotency_key: str | None = None
    ) -> list[str]:
        """Store messages in spoken order, all or none, and return their ids."""
        return self.journal.remember(space, messages, idempotency_key)

    def close(self) -> None:
        self.journal.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _recall(self, query: str, space: str, k: int, walk: bool, session: str | None) -> list[Recalled]:
        with self.journal.open_view(space, session) as scene:
            turn = Turn(scene, depth=k)
            found = turn.retrieve(turn.commit_ingest(query, as_question=True), walk)
        return [
            Recalled(each.id, each.ref, each.text, round(score, 4), each.speaker, each.at)
            for each, score in found[:k]
        ]


def _open_journal(config: RuntimeConfig, data: str | Path | None) -> Journal:
    models = load_models(config)
    log = open_log(
        None if data is None else Path(data),
        config.database_url.get_secret_value() if config.database_url else None,
    )
    try:
        return Journal(config, log, models)
    except BaseException:
        log.close()
        raise
