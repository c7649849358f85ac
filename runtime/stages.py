"""The stages that `chat.py` names, each wired to one turn's inputs and timed."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from fieldwalk.values import Citation, TurnResult
from runtime.field import Commit, Dialogue, FieldState, SessionState, attend
from runtime.read.excerpts import Excerpts, excerpts_of
from runtime.read.finding import Finding
from runtime.read.reading import read
from runtime.read.retracting import own_excerpts, retracted
from runtime.reply import drafts
from runtime.reply.course import Course
from runtime.reply.drafts import Draft
from runtime.reply.llm import build_prompt, may_call
from runtime.reply.trace import describe_course, rounded, trace_hash
from runtime.retrieve import gate
from runtime.retrieve.briefing import Briefing, brief, shortlist_for
from runtime.retrieve.origin import cite
from runtime.retrieve.passages import Shortlist
from runtime.retrieve.prompted import brief_llm, describe_briefing
from runtime.retrieve.searcher import Searcher
from runtime.retrieve.walk.generate import Walk, generate
from runtime.retrieve.walk.ranking import Ranking, rank
from runtime.retrieve.walk.trail import Trail
from runtime.retrieve.worth import best_offers
from runtime.store.decision import Decision
from runtime.store.stopwatch import Stopwatch
from runtime.store.turn_records import citable
from runtime.understand.acts import Utterance
from runtime.understand.turn_inputs import TurnInputs
from runtime.understand.vocabulary import Vocabulary
from vault.field import Hit

_HITS_FOR_THE_READER = 32


class Stages:
    """Each method takes frozen values and returns one. Only the stopwatch remembers a call."""

    def __init__(self, inputs: TurnInputs, depth: int = 0) -> None:
        """`depth` asks each recall for more hits than a turn weighs, for callers who list them."""
        self.inputs, self._stopwatch = inputs, Stopwatch()
        self._timed = timed = self._stopwatch.stage
        embedder = inputs.models.embedder
        vocabulary = Vocabulary(inputs.visible(), embedder.is_word)
        self.searcher = Searcher(vocabulary, max(inputs.config.recall_top_k, depth), partial(timed, "recall"))
        self._before = SessionState.load(inputs.dialogue, embedder.identity)
        self._dialogue = Dialogue(inputs, vocabulary, timed("embed")(embedder.embed_query))

    def probe_ingest(self, utterance: Utterance) -> FieldState:
        with self._timed("field"):
            return self._dialogue.probe_ingest(utterance)

    def commit_ingest(self, utterance: Utterance) -> Commit:
        with self._timed("field"):
            return self._dialogue.commit_ingest(self._before, utterance)

    def check_gate(self, field: FieldState) -> gate.GateCheck:
        with self._timed("gate"):
            return gate.check(field, self.searcher, self.inputs.config.gate_strictness, self.inputs.utterance)

    def generate(self, field: FieldState, prebuilt_first_recall: list[Hit] | None = None) -> Walk:
        with self._timed("walk"):
            return generate(field, self.searcher, prebuilt_first_recall)

    def rank(self, walk: Walk) -> Ranking:
        with self._timed("walk"):
            return rank(walk.trails, self.searcher)

    def brief_caller(self, walk: Walk, budget: int) -> Briefing:
        with self._timed("brief"):
            return brief(walk.first.field, self.rank(walk), self.searcher, self.inputs, budget)

    def brief_reader(self, walk: Walk) -> tuple[Excerpts, ...]:
        """For each part of the question by itself."""
        with self._timed("brief"):
            return tuple(map(self._excerpts, walk.trails))

    def read(self, walk: Walk, excerpts: Sequence[Excerpts]) -> tuple[Finding, ...]:
        with self._timed("read"):
            parts = zip(walk.trails, excerpts, strict=True)
            return tuple(read(trail, shown, self.searcher, self.inputs) for trail, shown in parts)

    def reply(self, walk: Walk, findings: Sequence[Finding]) -> Draft:
        with self._timed("realize"):
            return drafts.answer(walk, findings, self.inputs)

    def refuse(self, check: gate.GateCheck) -> Draft:
        return drafts.refusal(check, self.inputs)

    def note(self, commit: Commit) -> tuple[Draft, Course]:
        """For a turn that asks nothing. Only one that takes something back has to walk and read."""
        inputs = self.inputs
        if inputs.utterance.voice != "retracting" or inputs.told is None:
            return drafts.noted(inputs), Course(commit=commit)
        walk = self.generate(commit.field)
        with self._timed("brief"):
            trail = walk.trails[0]
            offers = best_offers(trail.steps[0].field, self._shortlist(trail).hits, self.searcher)
            own = own_excerpts(commit.field.question, offers, self.searcher, inputs)
        with self._timed("read"):
            draft = drafts.retraction(retracted(own, self.searcher, inputs), inputs)
        return draft, Course(commit=commit, walk=walk, excerpts=(own,))

    def conclude(self, draft: Draft, course: Course) -> Decision:
        """The draft with its prompt, hash and trace, ready for the log."""
        inputs = self.inputs
        cited = tuple(cite(e.memory, e.text, self.searcher.vault_of(e.memory).space) for e in draft.evidence)
        prompt, briefed = None, {}
        if not draft.final and may_call(draft.outcome, inputs.config):
            course, briefing = self._brief_llm(course, cited)
            prompt = build_prompt(inputs.request, briefing.text, draft.position, inputs.config)
            briefed = {"briefing": describe_briefing(briefing)} if briefing.lines else {}
        outcome = "ungrounded" if prompt and draft.outcome == "refused" else draft.outcome
        result = TurnResult(
            turn_id=inputs.turn_id,
            session=inputs.session,
            outcome=outcome,
            surface=draft.surface,
            answer=draft.answer,
            citations=cited,
            gate=draft.gate,
            trace_hash=trace_hash(inputs, outcome, draft.evidence, prompt or draft.surface),
            recall_calls=course.recall_calls,
            reserved_position=draft.position,
            prompt=prompt,
            timings_ms=rounded({**inputs.timings_ms, **self._stopwatch.ms}),
            briefing=citable(briefed),
        )
        trace = {**describe_course(course, self._before, draft.position, inputs), **draft.trace, **briefed}
        touched = course.touched(self.searcher).union((each.space, each.memory_id) for each in cited)
        return Decision(result, trace, self._session_after(draft, course.commit), touched, draft.retracts)

    def _shortlist(self, trail: Trail) -> Shortlist:
        ranking = rank([trail], self.searcher)
        return shortlist_for(trail.steps[0].field, ranking, self.searcher, self.inputs, _HITS_FOR_THE_READER)

    def _excerpts(self, trail: Trail) -> Excerpts:
        field, shortlist = trail.steps[0].field, self._shortlist(trail)
        offers = best_offers(field, shortlist.hits, self.searcher)
        excerpts = excerpts_of(field.question, offers, self.inputs.request.speaker, self.searcher)
        return replace(excerpts, passages=shortlist.passages)

    def _brief_llm(self, course: Course, cited: Sequence[Citation]) -> tuple[Course, Briefing]:
        """An LLM may answer what the gate would not, so such a turn is committed and walked here."""
        commit = course.commit or self.commit_ingest(self.inputs.utterance)
        walk = course.walk or self.generate(commit.field)
        with self._timed("brief"):
            briefing = brief_llm(walk.first.field, self.rank(walk), self.searcher, self.inputs, cited)
        return replace(course, commit=commit, walk=walk), briefing

    def _session_after(self, draft: Draft, commit: Commit | None) -> bytes | None:
        if commit is None:
            return None
        state = commit.state
        if draft.outcome == "answered":
            best = draft.evidence[0]
            state = attend(state, draft.answer, best.text, [best.memory.id])
        return state.dump(self.inputs.models.embedder.identity)
