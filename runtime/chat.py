"""The turn, and `ChatRuntime`: tell it things, ask it things."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any, Self

from fieldwalk.values import Context, Filter, Recalled, TurnResult
from runtime.config import RuntimeConfig
from runtime.field.scale import scale_of
from runtime.models import load_models
from runtime.reply.course import Course
from runtime.retrieve.briefing import Briefing
from runtime.retrieve.budget import DEFAULT_TOKENS, check_budget
from runtime.retrieve.results import as_context, as_recalled
from runtime.stages import Stages
from runtime.store import Journal, retry_on_conflict
from runtime.store.arguments import as_tuple
from runtime.store.decision import Decision
from runtime.store.keeping import Keeping
from runtime.store.stopwatch import Stopwatch
from runtime.understand.acts import Utterance, as_question, understand
from runtime.understand.request import TurnRequest
from runtime.understand.turn_inputs import TurnInputs
from vault.log import open_log


@retry_on_conflict
def take_turn(journal: Journal, request: TurnRequest, understood: Utterance | None = None) -> TurnResult:
    """Understand, decide, log. A caller that had to understand the request first passes that in."""
    if earlier := journal.earlier_reply(request):
        return earlier
    stopwatch = Stopwatch()
    with stopwatch.stage("understand"):
        said = understood or understand(request, journal.models)
    with journal.open_turn(request, said) as turn:
        inputs = replace(turn.inputs, timings_ms={**stopwatch.ms, **turn.inputs.timings_ms})
        return turn.finish(decide(inputs))


def decide(inputs: TurnInputs) -> Decision:
    """Commit, gate, walk, brief, read, reply. It writes nothing, so a replay calls it too."""
    stages, said = Stages(inputs), inputs.utterance
    if not said.asks:
        return stages.conclude(*stages.note(stages.commit_ingest(said)))

    if inputs.config.unified_ingest:
        probe, commit = None, stages.commit_ingest(said)
        gate = stages.check_gate(commit.field)
    else:
        probe, commit = stages.probe_ingest(said), None
        gate = stages.check_gate(probe)
    if gate.fired:
        return stages.conclude(stages.refuse(gate), Course(probe, commit, gate))

    commit = commit or stages.commit_ingest(said)
    walk = stages.generate(commit.field, prebuilt_first_recall=None if probe else gate.hits)
    excerpts = stages.brief_reader(walk)
    findings = stages.read(walk, excerpts)
    draft = stages.reply(walk, findings)
    return stages.conclude(draft, Course(probe, commit, gate, walk, excerpts))


def brief_only(journal: Journal, request: TurnRequest, budget: int) -> Briefing:
    """Commit, walk, brief. No turn is taken."""
    with journal.open_inputs(request, as_question(request.text)) as inputs:
        stages = Stages(inputs)
        return stages.brief_caller(stages.generate(stages.commit_ingest(inputs.utterance).field), budget)


class ChatRuntime(Keeping):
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
        ask: bool = False,
        filter: Filter | None = None,
    ) -> TurnResult:
        """Take one turn. What it tells is stored with it, whatever the gate says."""
        request = TurnRequest(
            text,
            space,
            session,
            speaker,
            at,
            remember,
            as_tuple(also_read, "also_read"),
            idempotency_key,
            tuple(history),
            ask,
            filter,
        )
        return take_turn(self.journal, request)

    def context(
        self,
        text: str,
        *,
        space: str = "default",
        session: str | None = None,
        speaker: str | None = None,
        at: datetime | None = None,
        also_read: Sequence[str] = (),
        max_tokens: int = DEFAULT_TOKENS,
        filter: Filter | None = None,
    ) -> Context:
        """The briefing that the session's next turn would get: ungated, and without side effects."""
        budget = check_budget(max_tokens)
        others = as_tuple(also_read, "also_read")
        request = TurnRequest(text, space, session, speaker, at, also_read=others, ask=True, filter=filter)
        return as_context(brief_only(self.journal, request, budget))

    def recall(
        self,
        queries: Sequence[str],
        *,
        space: str = "default",
        k: int = 10,
        walk: bool = True,
        session: str | None = None,
        speaker: str | None = None,
        at: datetime | None = None,
        also_read: Sequence[str] = (),
        filter: Filter | None = None,
    ) -> list[list[Recalled]]:
        """What each query would retrieve as the session's next turn: ungated, and without side effects."""
        others = as_tuple(also_read, "also_read")
        asked = TurnRequest("", space, session, speaker, at, also_read=others, ask=True, filter=filter)
        return [self._recall(replace(asked, text=query), k, walk) for query in as_tuple(queries, "queries")]

    def close(self) -> None:
        self.journal.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _recall(self, request: TurnRequest, k: int, walk: bool) -> list[Recalled]:
        with self.journal.open_inputs(request, as_question(request.text)) as inputs:
            stages = Stages(inputs, depth=k)
            field = stages.commit_ingest(inputs.utterance).field
            if walk:
                found = stages.rank(stages.generate(field)).hits
            else:
                found = [(hit, hit.score) for hit in stages.searcher.recall(field)]
        return [as_recalled(hit, score) for hit, score in found[:k]]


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
