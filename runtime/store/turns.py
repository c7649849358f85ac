"""Gathering the inputs of a turn, and committing what it decided."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, replace

from fieldwalk.values import TurnResult
from runtime.ingest import Digestion, Ingested, digest, ingest
from runtime.models import Models
from runtime.store.decision import Decision
from runtime.store.inputs import check_name, receipt_for
from runtime.store.settings import LiveSettings
from runtime.store.stopwatch import Stopwatch
from runtime.store.turn_records import citable, read_result, request_record, resent_keys, result_record
from runtime.store.viewer import viewer
from runtime.store.withholding import find_shown
from runtime.understand.acts import VOICE, Utterance
from runtime.understand.clock import in_utc, local_time, offset_of
from runtime.understand.request import TurnRequest
from runtime.understand.turn_inputs import TurnInputs
from vault.errors import ConflictError
from vault.locks import Queues
from vault.log import Log
from vault.log.codec import new_id
from vault.log.receipts import Receipt
from vault.log.turns import LoggedTurn, Session
from vault.log.writes import Addition
from vault.records import Link, Memory
from vault.spaces import Spaces, staged


@dataclass(frozen=True, slots=True)
class OpenTurn:
    """`finish` lets go of the vaults, then commits the turn. A turn left unfinished stores nothing."""

    inputs: TurnInputs
    finish: Callable[[Decision], TurnResult]


@dataclass(frozen=True, slots=True)
class _Basis:
    """What a turn read, and what it has ready to store beside its decision.

    `session` is the `stored` one as the viewer may go on with it.
    """

    stored: Session
    session: Session
    reads: Mapping[str, int]
    told: Sequence[Ingested]
    digestion: Digestion | None


@dataclass(frozen=True)
class TurnRecorder:
    log: Log
    loaded: Spaces
    queues: Queues
    settings: LiveSettings
    models: Models

    def earlier_reply(self, request: TurnRequest) -> TurnResult | None:
        """The result of the turn that first used this request's idempotency key."""
        earlier = self.log.earlier_reply(request.space, _receipt(request))
        if earlier is None:
            return None
        if (seen := find_shown(self.log, request.space, earlier["turn"])) is None:
            message = "the turn with this Idempotency-Key was taken, and has since been deleted"
            raise ConflictError(message, param="Idempotency-Key", code="erased")
        turns, where = self.log.turns, (request.space, seen.turn.id)
        result = read_result(seen.turn, {} if seen.withheld else turns.prompt(*where))
        return replace(result, briefing=citable(turns.trace(*where))) if result.prompt else result

    @contextmanager
    def open_turn(self, request: TurnRequest, utterance: Utterance) -> Iterator[OpenTurn]:
        """Locks are taken in one order: the session, the space's queue of writers, then the vaults."""
        space, names = request.space, spaces_read(request)
        name = new_id("ses") if request.session is None else check_name(request.session, "session")
        stopwatch = Stopwatch()
        with self.queues.turn((space, name)), ExitStack() as writer, ExitStack() as vaults:
            stored = Session() if request.session is None else self.log.turns.session(space, name)
            session = viewer().resume(stored)
            inputs = self._empty_inputs(request, utterance, name, session)
            with stopwatch.stage("ingest"):
                told = self._ingest(inputs) if utterance.keeps and request.remember else []
            if told:
                writer.enter_context(self.queues.turn(space))
            staging = bool(told and utterance.tells and utterance.asks)
            views = vaults.enter_context(self.loaded.open(names, changing=space if staging else None))
            inputs = replace(inputs, vaults=tuple(view.vault for view in views))
            digestion = None
            if told:
                with stopwatch.stage("digest"):
                    digestion = digest(told, views[0].vault, views[0].digestion, inputs.config, self.models)
                timings = dict(stopwatch.ms)
                inputs = replace(
                    inputs, told=told[0].episode.memory, ingest=digestion.trace, timings_ms=timings
                )
            if staging:
                vaults.enter_context(staged(views[0].vault, told[0].episode))
            basis = _Basis(
                stored, session, {n: view.seq for n, view in zip(names, views, strict=True)}, told, digestion
            )

            def finish(decision: Decision) -> TurnResult:
                vaults.close()
                with stopwatch.stage("log"):
                    result = self._commit(inputs, basis, decision)
                return replace(result, timings_ms={**result.timings_ms, "log": stopwatch.ms["log"]})

            yield OpenTurn(inputs, finish)

    @contextmanager
    def open_inputs(self, request: TurnRequest, utterance: Utterance) -> Iterator[TurnInputs]:
        """The inputs that this request would get as a turn. Nothing is written."""
        names, name = spaces_read(request), request.session
        state = Session() if name is None else viewer().resume(self.log.turns.session(request.space, name))
        inputs = self._empty_inputs(request, utterance, name or "", state)
        with self.loaded.open(names) as views:
            yield replace(inputs, vaults=tuple(view.vault for view in views))

    def open_view(self, space: str, session: str | None = None) -> AbstractContextManager[TurnInputs]:
        return self.open_inputs(TurnRequest("", space, session, remember=False), Utterance("", ""))

    def _empty_inputs(
        self, request: TurnRequest, utterance: Utterance, name: str, session: Session
    ) -> TurnInputs:
        config = self.settings.current()
        at = local_time(request.at, config.zone)
        return TurnInputs(
            new_id("turn"),
            request,
            utterance,
            name,
            at,
            config,
            self.models,
            (),
            session.state,
            None,
            None,
            {},
        )

    def _ingest(self, inputs: TurnInputs) -> list[Ingested]:
        memory = Memory(
            new_id("mem"),
            inputs.request.text,
            in_utc(inputs.at),
            inputs.request.speaker,
            session=inputs.session,
            metadata={VOICE: voice} if (voice := inputs.utterance.voice) in ("supposed", "pasted") else {},
            offset=offset_of(inputs.at),
        )
        return ingest([memory], inputs.config, self.models.embedder, inputs.dialogue)

    def _commit(self, inputs: TurnInputs, basis: _Basis, decision: Decision) -> TurnResult:
        request, setup = inputs.request, self.settings.setup(inputs.config)
        result = replace(decision.result, memory_id=inputs.told.id if inputs.told else None)
        asked = request_record(request) | {"offset": offset_of(inputs.at)}
        asked |= {"private": True} if inputs.utterance.voice == "private" else {}
        turn = LoggedTurn(
            *(
                inputs.turn_id,
                inputs.session,
                basis.session.epoch,
                in_utc(inputs.at),
                setup,
                result.memory_id,
            ),
            *(basis.reads, asked, result_record(result)),
            prompted=result.prompt is not None,
            author=viewer().key_id,
            carried=basis.session.carried,
        )
        session = replace(
            basis.session,
            state=inputs.dialogue if decision.dialogue is None else decision.dialogue,
            author=turn.author if turn.author == basis.session.author else None,
            carried=tuple(sorted({*turn.carried, *turn.reads} - {request.space})),
        )
        with self.log.write(request.space, reading=basis.reads) as write:
            write.expect_no_erasure(basis.reads)
            write.acknowledge(_receipt(request), {"turn": turn.id})
            write.move_session(inputs.session, basis.stored, session)
            if basis.digestion:
                addition = Addition(basis.told[0].episode, setup, self.models.embedder.identity)
                retracts = (Link("retracts", addition.episode.memory.id, old) for old in decision.retracts)
                write.add([addition], [*basis.digestion.links, *retracts], basis.digestion.state)
            write.add_turn(turn, decision.trace, decision.touched)
            if turn.prompted:
                prompt = {"messages": result.prompt, "history": request.history}
                verbatim = any("role" in message for message in request.history)
                write.add_prompt(turn, prompt, resent_keys(request.history), verbatim=verbatim)
        return result


def spaces_read(request: TurnRequest) -> list[str]:
    """The turn's own space, then those of `also_read`, each once."""
    others = [check_name(name, "also_read") for name in request.also_read]
    return list(dict.fromkeys([check_name(request.space, "space"), *others]))


def _receipt(request: TurnRequest) -> Receipt | None:
    key, who = request.idempotency_key, viewer()
    if key is not None and not who.all_turns:
        key = f"{who.key_id}:{key}"  # or a repeat would show, and a conflict betray, another key's turn
    return receipt_for(key, "chat", request_record(request), request.history)
