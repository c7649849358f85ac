"""Probe and commit: reading a prompt into a field, alone or where a session stands."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial

from runtime.field.rotation import rotate
from runtime.field.scale import scale_of
from runtime.field.state import FieldState, SessionState
from runtime.field.weighting import field_of, strongest, weighted
from runtime.models import Embedder
from runtime.understand.acts import Utterance
from runtime.understand.phrasing import parts_of
from runtime.understand.question import Question, read_question
from runtime.understand.reference import (
    Referent,
    focus_after_question,
    focus_after_reply,
    merged,
    referents_in,
    resolve,
)
from runtime.understand.turn_inputs import TurnInputs
from runtime.understand.vocabulary import Vocabulary
from vault.records import Vector
from vault.terms import terms

FOLLOW_UP_TURN = 0.33
TURN_PER_TERM = 0.1
FOLLOW_UP_TERMS = 0.5  # its own words are often general ("help", "role"), while the vector holds the topic
NEW_TOPIC_TURN = 0.97
DRIVE_TURN = 0.04
DECAY = 0.7
EVIDENCE_TERMS = 0.15
_MOST_CARRIED = 16
_ENDING = 400


@dataclass(frozen=True, eq=False)
class Commit:
    """The committed field, and the session as it then stands. Neither is stored until the turn is logged."""

    field: FieldState
    state: SessionState


class Dialogue:
    """Reads one turn's prompts into fields. Probe and commit share the work of `embed`."""

    def __init__(self, inputs: TurnInputs, vocabulary: Vocabulary, embed: Callable[[str], Vector]) -> None:
        self._embedder, self._drives = inputs.models.embedder, inputs.config.drives
        self._speaker, self._now = inputs.request.speaker, inputs.at
        self._vocabulary, self._embed = vocabulary, cache(embed)

    def probe_ingest(self, utterance: Utterance) -> FieldState:
        """The field of the prompt alone."""
        return self._advance(SessionState(), utterance)[0]

    def commit_ingest(self, before: SessionState, utterance: Utterance) -> Commit:
        """Turn the session's field toward the prompt: far on a new topic, little on a follow-up.

        Then lean it a little toward each standing topic.
        """
        field, state = self._advance(before, utterance)
        for drive in self._drives:
            share = min(DRIVE_TURN * drive.weight, 0.25)
            field = replace(field, F=rotate(field.F, _drive_vector(self._embedder, drive.text), share)[0])
        return Commit(field, replace(state, F=field.F))

    def _advance(self, state: SessionState, utterance: Utterance) -> tuple[FieldState, SessionState]:
        told = utterance.tells[-_ENDING:]
        focus = merged(referents_in(told), state.focus)
        parts, leans = (
            self._read(utterance, state.question, focus)
            if utterance.asks
            else ([], resolve(told, "", state.focus) != told)
        )
        question = self._whole(parts, told)
        if parts and not leans and told != utterance.tells:
            told = ""  # a paste's last lines are no context for a question about it
        follows = leans or not _starts_a_topic(question, state)
        context = strongest(state.terms if follows else (), weighted(terms(told), 1.0))
        prompt = self._embed(
            f"{told} {question.first_person}".strip() if parts and follows else question.first_person
        )
        share = min(FOLLOW_UP_TURN + TURN_PER_TERM * len(question.terms), 0.85) if follows else NEW_TOPIC_TURN
        vector, blade = rotate(prompt if state.F is None else state.F, prompt, share)

        field_for = partial(
            field_of,
            context=context if follows else (),
            emphasis=FOLLOW_UP_TERMS if follows and state.terms else 1.0,
            scale=scale_of(self._embedder),
        )
        part_fields = tuple(
            field_for(part, self._embed(part.first_person)) for part in parts if len(parts) > 1
        )
        seen = state.seen if follows and question.text != state.question else ()
        field = replace(field_for(question, vector), parts=part_fields, seen=seen)

        last = parts[-1].text if parts else ""
        carried = strongest(
            weighted(question.terms, 1.0), ((term, weight * DECAY) for term, weight in context)
        )
        focus = focus_after_question(last, focus if follows or not parts else referents_in(told), follows)
        return field, SessionState(state.turn + 1, vector, blade, carried[:_MOST_CARRIED], focus, last, seen)

    def _whole(self, parts: Sequence[Question], told: str) -> Question:
        """The turn as one question. A turn that only tells stands in with its words."""
        if not parts:
            return Question(told, told, told, tuple(dict.fromkeys(terms(told))))
        return parts[0] if len(parts) == 1 else self._question(" ".join(part.text for part in parts), told)

    def _read(
        self, utterance: Utterance, previous: str, focus: Sequence[Referent]
    ) -> tuple[list[Question], bool]:
        """Each part made to stand alone, and whether the first had to lean on what came before."""
        questions: list[Question] = []
        leans = False
        for part in [utterance.asks] if utterance.single else parts_of(utterance.asks):
            resolved = resolve(part, previous, focus)
            leans |= not questions and resolved != part
            questions.append(self._question(resolved, utterance.tells[-_ENDING:]))
            previous = questions[-1].text
            focus = merged(referents_in(previous), focus)
        return questions, leans

    def _question(self, asks: str, told: str) -> Question:
        return read_question(asks, self._speaker, self._now, self._vocabulary, told)


def attend(state: SessionState, answer: str | None, quote: str, cited: Sequence[str]) -> SessionState:
    """Bring a reply's best quote into focus, so that the next turn can refer to it."""
    evidence = quote[:_ENDING]
    return replace(
        state,
        focus=focus_after_reply(state.question, answer, evidence, state.focus),
        terms=strongest(state.terms, weighted(terms(evidence), EVIDENCE_TERMS))[:_MOST_CARRIED],
        seen=tuple(dict.fromkeys((*state.seen, *cited)))[-_MOST_CARRIED:],
    )


def _starts_a_topic(question: Question, state: SessionState) -> bool:
    """One that says whom it is about does; so does a long one in new words. A short general one goes on."""
    carried = {term for term, weight in state.terms if weight > 2 * EVIDENCE_TERMS}
    detailed = len(question.terms) + len(question.names) > 5 and carried.isdisjoint(question.terms)
    return question.personal or bool(question.speakers) or detailed


@lru_cache(maxsize=256)
def _drive_vector(embedder: Embedder, text: str) -> Vector:
    return embedder.embed_query(text)
