"""`Turn`: the working set of one turn, with one method for each stage that `ChatRuntime.chat` names."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from fieldwalk.values import Citation, TurnResult
from runtime.field import Dialogue, FieldState, SessionState
from runtime.read.excerpts import excerpts_of
from runtime.read.finding import Finding
from runtime.read.reading import read
from runtime.read.retracting import retracted
from runtime.reply import drafts
from runtime.reply.drafts import Draft
from runtime.reply.llm import build_prompt, may_call
from runtime.reply.trace import describe_field, rounded, trace_hash
from runtime.retrieve import gate
from runtime.retrieve.briefing import Briefing, brief, offers_for
from runtime.retrieve.offers import Offer
from runtime.retrieve.origin import cite
from runtime.retrieve.prompted import brief_llm, describe_briefing
from runtime.retrieve.searcher import Searcher
from runtime.retrieve.walk.generate import Walk, generate
from runtime.retrieve.walk.ranking import Ranking, rank
from runtime.retrieve.walk.trail import Trail
from runtime.stopwatch import Stopwatch
from runtime.store.decision import Decision
from runtime.store.turn_records import citable
from runtime.understand.acts import Utterance
from runtime.understand.turn_inputs import TurnInputs
from runtime.understand.vocabulary import Vocabulary
from vault.field import Hit

_HITS_FOR_THE_READER = 32


class Turn:
    def __init__(self, inputs: TurnInputs, depth: int = 0) -> None:
        """`depth` asks each recall for more hits than a turn weighs, for callers who list them."""
        embedder = inputs.models.embedder
        self.inputs = inputs
        self._stopwatch = Stopwatch()
        self._before = SessionState.load(inputs.dialogue, embedder.identity)
        vocabulary = Vocabulary(inputs.visible(), embedder.is_word)
        self.searcher = Searcher(vocabulary, max(inputs.config.recall_top_k, depth), self._stopwatch)
        self.dialogue = Dialogue(
            self._before, embedder, vocabulary, inputs.request.speaker, inputs.at, self._stopwatch
        )
        self._fields: dict[str, FieldState] = {}

    def probe_ingest(self, utterance: Utterance) -> FieldState:
        with self._stopwatch.stage("field"):
            self._fields["probe"] = self.dialogue.probe_ingest(utterance)
        return self._fields["probe"]

    def commit_ingest(self, utterance: Utterance) -> FieldState:
        """The commit, then the drive bias."""
        with self._stopwatch.stage("field"):
            field = self.dialogue.commit_ingest(utterance)
            self._fields["committed"] = self.dialogue.bias(field, self.inputs.config.drives)
        return self._fields["committed"]

    def check_gate(self, field: FieldState) -> gate.GateCheck:
        with self._stopwatch.stage("gate"):
            return gate.check(field, self.searcher, self.inputs.config.gate_strictness, self.inputs.utterance)

    def generate(self, field: FieldState, prebuilt_first_recall: list[Hit] | None = None) -> Walk:
        with self._stopwatch.stage("walk"):
            return generate(field, self.searcher, prebuilt_first_recall)

    def rank(self, walk: Walk) -> Ranking:
        with self._stopwatch.stage("walk"):
            return rank(walk.trails, self.searcher)

    def brief(self, walk: Walk, budget: int) -> Briefing:
        ranking = self.rank(walk)
        with self._stopwatch.stage("brief"):
            return brief(walk.first.field, ranking, self.searcher, self.inputs, budget)

    def read(self, walk: Walk) -> list[Finding]:
        """Each part of the question by itself."""
        return list(map(self._read, walk.trails))

    def reply(self, walk: Walk, findings: Sequence[Finding]) -> Draft:
        with self._stopwatch.stage("realize"):
            draft = drafts.answer(walk, findings, self.inputs)
            if draft.evidence:
                best = draft.evidence[0]
                self.dialogue.attend(draft.answer, best.text, [best.memory.id])
        return draft

    def note(self, field: FieldState) -> Draft:
        """For a turn that asks nothing."""
        if self.inputs.utterance.voice != "retracting" or self.inputs.told is None:
            return drafts.noted(self.inputs)
        offers = self._offers(self.generate(field).trails[0])
        with self._stopwatch.stage("read"):
            return drafts.retraction(
                retracted(field.question, offers, self.searcher, self.inputs), self.inputs
            )

    def refuse(self, check: gate.GateCheck) -> Draft:
        return drafts.refusal(check, self.inputs)

    def decide(self, draft: Draft) -> Decision:
        """The draft with its prompt, hash and trace, ready for the log."""
        inputs = self.inputs
        citations = tuple(
            cite(e.memory, e.text, self.searcher.vault_of(e.memory).space) for e in draft.evidence
        )
        prompt, briefed = self._prompt(draft, citations)
        outcome = "ungrounded" if prompt and draft.outcome == "refused" else draft.outcome
        result = TurnResult(
            turn_id=inputs.turn_id,
            session=inputs.session,
            outcome=outcome,
            surface=draft.surface,
            answer=draft.answer,
            citations=citations,
            gate=draft.gate,
            trace_hash=trace_hash(inputs, outcome, draft.evidence, prompt or draft.surface),
            recall_calls=self.searcher.calls,
            reserved_position=draft.position,
            prompt=prompt,
            timings_ms=rounded({**inputs.timings_ms, **self._stopwatch.ms}),
            briefing=citable(briefed),
        )
        state = self.dialogue.state
        saved = None if state is self._before else state.dump(inputs.models.embedder.identity)
        touched = self.searcher.touched.union((each.space, each.memory_id) for each in citations)
        return Decision(result, self._trace(draft) | briefed, saved, frozenset(touched), draft.retracts)

    def _offers(self, trail: Trail) -> Iterator[Offer]:
        with self._stopwatch.stage("brief"):
            ranking = rank([trail], self.searcher)
            return offers_for(trail.steps[0].field, ranking, self.searcher, self.inputs, _HITS_FOR_THE_READER)

    def _read(self, trail: Trail) -> Finding:
        offers, question = self._offers(trail), trail.steps[0].field.question
        with self._stopwatch.stage("brief"):
            excerpts = excerpts_of(question, offers, self.inputs.request.speaker, self.searcher)
        with self._stopwatch.stage("read"):
            return read(trail, excerpts, self.searcher, self.inputs)

    def _prompt(
        self, draft: Draft, cited: Sequence[Citation]
    ) -> tuple[tuple[Mapping[str, Any], ...] | None, dict[str, Any]]:
        """The prompt if an LLM is to be called, and what the trace must say of it for an erasure to find.

        An LLM may answer what the gate would not, so such a turn is committed and walked here.
        """
        inputs = self.inputs
        if draft.final or not may_call(draft.outcome, inputs.config):
            return None, {}
        walk = draft.walk or self.generate(
            self._fields.get("committed") or self.commit_ingest(inputs.utterance)
        )
        ranking = self.rank(walk)
        with self._stopwatch.stage("brief"):
            briefing = brief_llm(walk.first.field, ranking, self.searcher, inputs, cited)
        prompt = build_prompt(inputs.request, briefing.text, draft.position, inputs.config)
        return prompt, {"briefing": describe_briefing(briefing)} if briefing.lines else {}

    def _trace(self, draft: Draft) -> dict[str, Any]:
        state = self.dialogue.state
        moved = state is not self._before
        return {
            "fields": {name: describe_field(field) for name, field in self._fields.items()},
            "dialogue": {
                "turn": state.turn,
                "moved": moved,
                "degrees": round(math.degrees(state.blade.angle), 1) if moved and state.blade else 0.0,
            },
            "steps": [],
            "reserved_position": draft.position and asdict(draft.position),
            "ingest": self.inputs.ingest,
            **draft.trace,
        }
