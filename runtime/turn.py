"""`Turn`: the working set of one turn, with one method for each stage that `ChatRuntime.chat` names."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from runtime import realizer
from runtime.field import Dialogue, FieldState, SessionState
from runtime.gate import GateCheck, default_gate
from runtime.llm import build_prompt, may_call
from runtime.messages import Citation, GateVerdict, Outcome, ReservedPosition, TurnResult
from runtime.reserved import cite_reserved, reserve, with_reserved
from runtime.retrieve.briefing import Briefing, brief
from runtime.retrieve.origin import cite
from runtime.retrieve.prompted import brief_llm, describe_briefing
from runtime.revision import Statement
from runtime.scene import Decision, Scene
from runtime.shelf import Shelf
from runtime.stopwatch import Stopwatch
from runtime.store.turn_records import citable
from runtime.support.judge import Judge
from runtime.trace import describe_field, describe_findings, describe_step, rounded, trace_hash
from runtime.understand.acts import Utterance
from runtime.understand.vocabulary import Vocabulary
from runtime.walk import Ranking, Walk, findings_of, generate, rank
from runtime.walk.finding import Finding
from runtime.walk.trail import Step
from vault.field import Hit


class Turn:
    def __init__(self, scene: Scene, depth: int = 0) -> None:
        """`depth` asks each recall for more hits than a turn weighs, for callers who list them."""
        embedder, config, vaults = scene.models.embedder, scene.config, scene.visible()
        self.scene = scene
        self.utterance = scene.utterance
        self._stopwatch = Stopwatch()
        self._before = SessionState.load(scene.dialogue, embedder.identity)
        vocabulary = Vocabulary(vaults, embedder.is_word)
        self.shelf = Shelf(vaults, max(config.recall_top_k, depth), self._stopwatch)
        self.judge = Judge(scene.models, self.shelf, vocabulary, config.recall_top_k, self._stopwatch)
        self.dialogue = Dialogue(
            self._before, embedder, vocabulary, scene.request.speaker, scene.at, self._stopwatch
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
            self._fields["committed"] = self.dialogue.bias(field, self.scene.config.drives)
        return self._fields["committed"]

    def check_gate(self, field: FieldState) -> GateCheck:
        with self._stopwatch.stage("gate"):
            return default_gate.check(field, self.shelf, self.judge, self.scene.config.gate_strictness)

    def generate(self, field: FieldState, prebuilt_first_recall: list[Hit] | None = None) -> Walk:
        with self._stopwatch.stage("walk"):
            return generate(field, self.shelf, self.judge, prebuilt_first_recall)

    def rank(self, walk: Walk) -> Ranking:
        with self._stopwatch.stage("walk"):
            return rank(walk.trails, self.shelf, self.scene.at)

    def brief(self, walk: Walk, budget: int) -> Briefing:
        ranking = self.rank(walk)
        with self._stopwatch.stage("brief"):
            return brief(walk.first.field, ranking, self.shelf, self.scene, budget)

    def conclude(self, walk: Walk) -> Sequence[Finding]:
        with self._stopwatch.stage("walk"):
            return findings_of(walk, self.shelf, self.judge, self.scene.config.gate_strictness, self.scene.at)

    def noted(self) -> Decision:
        surface = realizer.NOTED if self.scene.request.remember else realizer.NOT_KEPT
        return self._decide("noted", surface, GateVerdict(False, None, 0.0), {})

    def refused(self, check: GateCheck) -> Decision:
        """The gate fired."""
        verdict = check.verdict
        trace = {
            "steps": [describe_step(Step("question", check.field, check.hits))],
            "gate_signals": rounded(verdict.signals),
        }
        surface = realizer.refusal(check.field.question, verdict.reason)
        return self._decide(
            "refused", surface, GateVerdict(True, verdict.reason, round(verdict.score, 4)), trace
        )

    def realized(self, check: GateCheck, walk: Walk) -> Decision:
        """The walk ran: its answer, or its own refusal."""
        findings = self.conclude(walk)
        best = max(findings, key=lambda finding: (bool(finding.evidence), finding.verdict.score))
        gate = GateVerdict(False, best.verdict.reason, round(best.verdict.score, 4))
        trace = {
            "steps": list(map(describe_step, walk.steps)),
            "gate_signals": rounded(check.verdict.signals),
            **describe_findings(findings),
        }
        if not best.evidence:
            return self._decide("refused", realizer.reply(findings, None), gate, trace, walk)
        with self._stopwatch.stage("realize"):
            evidence: Sequence[Statement] = list(
                dict.fromkeys(each for found in findings for each in found.evidence)
            )
            episodes = [each for found in findings for each in found.episodes]
            position = reserve(walk.steps[0].field.question.text, evidence, episodes, self.scene.config)
            evidence = cite_reserved(position, evidence, episodes)
            surface = with_reserved(realizer.reply(findings, self.scene.request.speaker), position, evidence)
            answer = "; ".join(found.answer for found in findings if found.answer) or None
            self.dialogue.attend(answer, best.evidence[0].text, [each.memory.id for each in evidence])
            self._touch(
                [*evidence, *(each for found in findings for pair in found.superseded for each in pair)]
            )
        return self._decide("answered", surface, gate, trace, walk, answer, evidence, position)

    def _decide(
        self,
        outcome: Outcome,
        surface: str,
        gate: GateVerdict,
        trace: dict[str, Any],
        walk: Walk | None = None,
        answer: str | None = None,
        evidence: Sequence[Statement] = (),
        position: ReservedPosition | None = None,
    ) -> Decision:
        scene, citations = self.scene, tuple(map(self._citation, evidence))
        if outcome != "noted" and self.utterance.tells and not scene.request.remember:
            surface += f"\n{realizer.NOT_KEPT}"
        prompt, briefed = self._prompt(outcome, walk, citations, position)
        outcome = "ungrounded" if prompt and outcome == "refused" else outcome
        result = TurnResult(
            turn_id=scene.turn_id,
            session=scene.session,
            outcome=outcome,
            surface=surface,
            answer=answer,
            citations=citations,
            gate=gate,
            trace_hash=trace_hash(scene, outcome, evidence, prompt or surface),
            recall_calls=self.shelf.calls,
            reserved_position=position,
            prompt=prompt,
            timings_ms=rounded({**scene.timings_ms, **self._stopwatch.ms}),
            briefing=citable(briefed),
        )
        state = self.dialogue.state
        moved = state is not self._before
        trace = {
            "fields": {name: describe_field(field) for name, field in self._fields.items()},
            "dialogue": {
                "turn": state.turn,
                "moved": moved,
                "degrees": round(math.degrees(state.blade.angle), 1) if moved and state.blade else 0.0,
            },
            "steps": [],
            "reserved_position": position and asdict(position),
            "ingest": scene.ingest,
            **trace,
            **briefed,
        }
        saved = state.dump(scene.models.embedder.identity) if moved else None
        return Decision(result, trace, saved, frozenset(self.shelf.touched))

    def _prompt(
        self,
        outcome: Outcome,
        walk: Walk | None,
        cited: Sequence[Citation],
        position: ReservedPosition | None,
    ) -> tuple[tuple[Mapping[str, Any], ...] | None, dict[str, Any]]:
        """The prompt if an LLM is to be called, and what the trace must say of it for an erasure to find.

        An LLM may answer what the gate would not, so such a turn is committed and walked here.
        """
        scene = self.scene
        if not may_call(outcome, scene.config):
            return None, {}
        walk = walk or self.generate(self._fields.get("committed") or self.commit_ingest(self.utterance))
        ranking = self.rank(walk)
        with self._stopwatch.stage("brief"):
            briefing = brief_llm(walk.first.field, ranking, self.shelf, scene, cited)
        prompt = build_prompt(scene.request, briefing.text, position, scene.config)
        return prompt, {"briefing": describe_briefing(briefing)} if briefing.lines else {}

    def _citation(self, statement: Statement) -> Citation:
        memory = statement.memory
        return cite(memory, statement.text, self.shelf.vault_of(memory).space)

    def _touch(self, statements: Sequence[Statement]) -> None:
        self.shelf.touched.update(
            (self.shelf.vault_of(each.memory).space, each.memory.id) for each in statements
        )
