"""One pass over a space's recorded turns, under their own settings with some overridden."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any

from runtime.chat import decide
from runtime.config import RuntimeConfig
from runtime.config.sources import apply_settings
from runtime.models import Models, load_models
from runtime.replay.past import PastSpace
from runtime.replay.report import Excuse, ReplySummary
from runtime.store.decision import Decision
from runtime.store.recipes import as_stored
from runtime.store.setups import engine_version, recorded_settings
from runtime.store.turn_records import local_time_of, read_request, result_record
from runtime.store.turns import spaces_read
from runtime.understand.acts import understand
from runtime.understand.turn_inputs import TurnInputs
from vault.errors import ModelError
from vault.log import Log
from vault.log.turns import LoggedTurn
from vault.spaces import staged

_CHOSEN_BY = {"embedder": {"embedder", "embedder_model"}, "reranker": {"reranker"}, "reader": {"reader"}}


@dataclass(frozen=True, slots=True)
class Rerun:
    """`reply` is None if the turn could not run. `excuse` is set only where it did not match the record."""

    turn: LoggedTurn
    reply: ReplySummary | None
    excuse: Excuse | None


@dataclass
class _Dialogue:
    """A replayed session. What disturbs one of its turns can reach all later ones through `state`."""

    state: bytes | None = None
    first_reads: dict[str, int] = field(default_factory=dict)
    other_version: Excuse | None = None


@dataclass(frozen=True, slots=True)
class _Setup:
    """A recorded turn's settings with the overrides, and their models."""

    config: RuntimeConfig
    models: Models


class Pass:
    def __init__(self, log: Log, space: str, base: RuntimeConfig, overrides: Mapping[str, Any]) -> None:
        self._log = log
        self._space = space
        self._base = base
        self._overrides = overrides
        self._setups: dict[str, _Setup | None] = {}
        self._pasts: dict[tuple[str, str], PastSpace] = {}
        self._dialogues: dict[tuple[str, int], _Dialogue] = {}

    def run(self, turn_ids: Iterable[str]) -> Iterator[Rerun]:
        """Turns that a live server has deleted in the meantime are left out."""
        for turn_id in turn_ids:
            if turn := self._log.turns.get(self._space, turn_id):
                yield self._rerun(turn)

    def _rerun(self, turn: LoggedTurn) -> Rerun:
        dialogue = self._dialogues.setdefault((turn.session, turn.epoch), _Dialogue())
        dialogue.first_reads = {**turn.reads, **dialogue.first_reads}
        if turn.setup not in self._setups:
            self._setups[turn.setup] = self._load_setup(turn.setup)
        setup = self._setups[turn.setup]
        dialogue.other_version = dialogue.other_version or self._other_version(turn, setup)
        decision = self._play(turn, setup, dialogue.state) if setup else None
        if decision and decision.dialogue is not None:
            dialogue.state = decision.dialogue
        reply = ReplySummary.of(result_record(decision.result)) if decision else None
        matches = reply is not None and reply.trace_hash == turn.result["trace_hash"]
        return Rerun(turn, reply, None if matches else self._excuse(turn, dialogue))

    def _load_setup(self, setup_id: str) -> _Setup | None:
        """None if the turn ran on an embedder that the store has left behind and that no longer loads."""
        recorded = self._log.setups.get(setup_id)
        config = apply_settings(self._base, recorded_settings(recorded) | dict(self._overrides))
        try:
            return _Setup(config, as_stored(load_models(config), self._log, config))
        except ModelError:
            chosen_here = any(keys & self._overrides.keys() for keys in _CHOSEN_BY.values())
            if chosen_here or recorded["models"]["embedder"] == self._log.vectors.embedder():
                raise
            return None

    def _play(self, turn: LoggedTurn, setup: _Setup, state: bytes | None) -> Decision | None:
        if turn.request is None:
            return None
        request = read_request(self._space, turn.request, self._log.turns.prompt(self._space, turn.id))
        told = self._past(self._space, setup).episode(turn.memory) if turn.memory else None
        vaults = tuple(self._past(name, setup).at(turn.reads[name]) for name in spaces_read(request))
        inputs = TurnInputs(
            *(turn.id, request, understand(request, setup.models), turn.session, local_time_of(turn)),
            *(setup.config, setup.models, vaults, state),
            told=told.memory if told else None,
            ingest=None,
            timings_ms={},
        )
        with (
            staged(vaults[0], told)
            if told and inputs.utterance.tells and inputs.utterance.asks
            else nullcontext()
        ):
            return decide(inputs)

    def _past(self, name: str, setup: _Setup) -> PastSpace:
        embedder = setup.models.embedder
        key = name, embedder.identity
        if key not in self._pasts:
            self._pasts[key] = PastSpace(self._log, name, setup.config, setup.models, list(self._overrides))
        return self._pasts[key]

    def _other_version(self, turn: LoggedTurn, setup: _Setup | None) -> Excuse | None:
        recorded = self._log.setups.get(turn.setup)
        kept = [role for role, keys in _CHOSEN_BY.items() if not keys & self._overrides.keys()]
        if setup is None or any(recorded["models"][role] != setup.models.versions[role] for role in kept):
            return "model"
        return "engine" if recorded["engine"] != engine_version() else None

    def _excuse(self, turn: LoggedTurn, dialogue: _Dialogue) -> Excuse | None:
        """The heads are read now, since a live server may erase something while the replay runs."""
        heads = [(self._log.head(name), seq) for name, seq in dialogue.first_reads.items()]
        if any(head.erased > seq for head, seq in heads) or self._log.turns.lacks_context(self._space, turn):
            return "erasure"
        return "model" if any(head.rebuilt > seq for head, seq in heads) else dialogue.other_version
