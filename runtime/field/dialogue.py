"""`Dialogue`: one session's field during one turn."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cache, lru_cache

from runtime.config.turn import Drive
from runtime.field.rotation import Blade, rotate
from runtime.field.scale import scale_of
from runtime.field.state import FieldState, SessionState
from runtime.language.acts import Utterance, split_turn
from runtime.language.kinds import stand_ins
from runtime.language.phrasing import parts_of
from runtime.language.question import Question, read_question
from runtime.language.reference import Referent, merged, referents_in, resolve
from runtime.language.spelling import Vocabulary
from runtime.models import Embedder
from runtime.stopwatch import Stopwatch
from vault.records import Vector
from vault.terms import fold, terms

Weighted = tuple[tuple[str, float], ...]

FOLLOW_UP_TURN = 0.33
TURN_PER_TERM = 0.1
NEW_TOPIC_TURN = 0.97
DRIVE_TURN = 0.04
CARRIED = 0.45
DECAY = 0.7
EVIDENCE_TERMS = 0.15
STAND_IN = 0.35
SIDE_TERMS = 0.3
TITLE = 2.0
_MOST_CARRIED = 16
_ENDING = 400


class Dialogue:
    """Reads prompts into fields. Only `commit_ingest`, `bias` and `attend` change `state`."""

    def __init__(
        self,
        state: SessionState,
        embedder: Embedder,
        vocabulary: Vocabulary,
        speaker: str | None,
        now: datetime,
        stopwatch: Stopwatch,
    ) -> None:
        self.state = state
        self._embedder, self._vocabulary, self._speaker, self._now = embedder, vocabulary, speaker, now
        self._embed = cache(stopwatch.stage("embed")(embedder.embed_query))
        self._split = cache(split_turn)

    @property
    def last_dialogue_blade(self) -> Blade | None:
        return self.state.blade

    def probe_ingest(self, text: str) -> FieldState:
        """The field of the prompt alone."""
        return self._advance(SessionState(), self._split(text))[0]

    def commit_ingest(self, text: str, *, as_question: bool = False) -> FieldState:
        """Turn the session's field toward the prompt: far on a new topic, little on a follow-up.

        `as_question` reads a text that asks nothing, such as a few keywords, as if it did.
        """
        utterance = self._split(text)
        if as_question and not utterance.asks:
            utterance = Utterance("", text[-_ENDING:])
        field, self.state = self._advance(self.state, utterance)
        return field

    def bias(self, field: FieldState, drives: Sequence[Drive]) -> FieldState:
        """Lean the committed field a little toward each standing topic."""
        vector = field.F
        for drive in drives:
            vector, _ = rotate(
                vector, _drive_vector(self._embedder, drive.text), min(DRIVE_TURN * drive.weight, 0.25)
            )
        self.state = replace(self.state, F=vector)
        return replace(field, F=vector) if drives else field

    def attend(self, answer: str | None, quote: str, memory_id: str) -> None:
        """Bring a reply's best source into focus, so that the next turn can refer to it."""
        evidence = quote[:_ENDING]
        mentioned = referents_in(evidence)
        named = [
            each
            for each in mentioned
            if each.text[0].isupper()
            and (each.text in answer if answer else each.text not in self.state.question)
        ]
        asked = referents_in(self.state.question)
        focus = (
            merged(named, asked, mentioned, self.state.focus)
            if self.state.question.lower().startswith("who")
            else merged(asked, named, mentioned, self.state.focus)
        )
        carried = _strongest(self.state.terms, ((term, EVIDENCE_TERMS) for term in terms(evidence)))
        self.state = replace(
            self.state,
            focus=focus,
            terms=carried[:_MOST_CARRIED],
            seen=(*self.state.seen, memory_id)[-_MOST_CARRIED:],
        )

    def _advance(self, state: SessionState, utterance: Utterance) -> tuple[FieldState, SessionState]:
        told = utterance.tells[-_ENDING:]
        focus = merged(referents_in(told), state.focus)
        if utterance.asks:
            parts, leans = self._read(utterance.asks, state.question, focus)
            question = parts[0] if len(parts) == 1 else self._question(" ".join(part.text for part in parts))
        else:
            parts, leans = [], resolve(told, "", state.focus) != told
            question = Question(told, told, told, tuple(dict.fromkeys(terms(told))))
        follows = leans or not _starts_a_topic(question, state)
        context = _strongest(state.terms if follows else (), ((term, 1.0) for term in terms(told)))
        prompt = self._embed(
            f"{told} {question.first_person}".strip() if parts and follows else question.first_person
        )
        start = prompt if state.F is None else state.F
        vector, blade = rotate(
            start,
            prompt,
            min(FOLLOW_UP_TURN + TURN_PER_TERM * len(question.terms), 0.85) if follows else NEW_TOPIC_TURN,
        )
        field = replace(
            self._field(question, vector, context if follows else ()),
            parts=tuple(
                self._field(part, self._embed(part.first_person), context if follows else ())
                for part in parts
                if len(parts) > 1
            ),
            seen=state.seen if follows and question.text != state.question else (),
        )
        carried = _strongest(((term, 1.0) for term in question.terms), ((t, w * DECAY) for t, w in context))
        asked = referents_in(parts[-1].text) if parts else []
        kept = focus if follows or not parts else referents_in(told)
        focus = (
            merged(asked, kept)
            if not (follows and asked and asked[0].text.islower())
            else merged(kept[:1], asked, kept)
        )
        return field, SessionState(
            state.turn + 1,
            vector,
            blade,
            carried[:_MOST_CARRIED],
            focus,
            parts[-1].text if parts else "",
            field.seen,
        )

    def _read(self, asks: str, previous: str, focus: Sequence[Referent]) -> tuple[list[Question], bool]:
        """Each part made to stand alone, and whether the first had to lean on what came before."""
        questions: list[Question] = []
        leans = False
        for part in parts_of(asks):
            resolved = resolve(part, previous, focus)
            leans |= not questions and resolved != part
            questions.append(self._question(resolved))
            previous = questions[-1].text
            focus = merged(referents_in(previous), focus)
        return questions, leans

    def _question(self, asks: str) -> Question:
        return read_question(asks, self._speaker, self._now, self._vocabulary)

    def _field(self, question: Question, vector: Vector, context: Weighted) -> FieldState:
        weighted = _strongest(
            ((term, 1.0) for term in question.terms),
            (
                (other, STAND_IN)
                for term in question.terms
                for other in sorted(stand_ins(term))
                if self._vocabulary.frequency(other)
            ),
            (
                (term, SIDE_TERMS)
                for term in terms(question.text)
                if term not in terms(" ".join(question.called))
            ),
            ((term, weight * CARRIED) for term, weight in context),
        )
        period = question.period
        return FieldState(
            F=vector,
            terms=weighted,
            names=_strongest(
                ((title, 1.0 if title.islower() else TITLE) for title in question.titles),
                ((name, 1.0) for name in (*question.names, *question.called)),
            ),
            scale=scale_of(self._embedder),
            speakers=tuple(map(fold, question.speakers)),
            period=(period.start.timestamp(), period.end.timestamp()) if period else None,
            wants_time=question.kind in ("time", "duration"),
            about_assistant=question.about_assistant,
            question=question,
        )


def _starts_a_topic(question: Question, state: SessionState) -> bool:
    """One that says whom it is about does; so does a long one in new words. A short general one goes on."""
    carried = {term for term, weight in state.terms if weight > 2 * EVIDENCE_TERMS}
    detailed = len(question.terms) + len(question.names) > 5 and carried.isdisjoint(question.terms)
    return question.personal or bool(question.speakers) or detailed


def _strongest(*groups: Iterable[tuple[str, float]]) -> Weighted:
    """Each term once at its highest weight, strongest first."""
    weights: dict[str, float] = {}
    for term, weight in (pair for group in groups for pair in group):
        weights[term] = max(weights.get(term, 0.0), round(weight, 3))
    return tuple(sorted(weights.items(), key=lambda pair: -pair[1]))


@lru_cache(maxsize=256)
def _drive_vector(embedder: Embedder, text: str) -> Vector:
    return embedder.embed_query(text)
