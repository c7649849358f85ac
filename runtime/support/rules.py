"""The refusals that no score makes up for."""

import re
from collections.abc import Sequence
from typing import Literal

from runtime.support.answer_kinds import is_another_time
from runtime.support.candidate import Candidate
from runtime.support.coverage import Coverage
from runtime.understand.phrasing import AUXILIARY, is_english
from runtime.understand.question import Question
from runtime.understand.reference import open_pronoun
from runtime.understand.vocabulary import Vocabulary

Reason = Literal[
    "empty", "unknown_name", "wrong_person", "unclear_reference", "no_grounds", "wrong_kind", "no_support"
]

_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|me|we|our)\b")


def ruled_out(
    question: Question, best: Candidate, candidates: Sequence[Candidate], vocabulary: Vocabulary
) -> Reason | None:
    unclear = question.english and not question.speakers and bool(open_pronoun(question.text))
    if _is_about_nothing(question):
        return "unclear_reference" if unclear else "no_grounds"
    if reason := _missing_name(question, best, vocabulary):
        return reason
    if _is_unrelated(question, best) or (not question.terms and is_another_time(question, best)):
        return "no_grounds"
    others = (each for each in candidates if each.excerpt.hit is not best.excerpt.hit)
    return "unclear_reference" if unclear and any(each.coverage >= best.coverage for each in others) else None


def is_foreign(question: Question, best: Candidate) -> bool:
    return not (question.english and is_english(best.excerpt.text))


def _is_about_nothing(question: Question) -> bool:
    """ "How are you?" names no thing, time or person."""
    named = question.terms or question.period or question.speakers or question.kind == "overview"
    return not (named or _FIRST_PERSON.search(question.text))


def _missing_name(question: Question, best: Candidate, vocabulary: Vocabulary) -> Reason | None:
    """For a name that the question has and the excerpt lacks."""
    own_life = question.personal and not question.called
    for name in Coverage(question, vocabulary).missing_names(best.excerpt.terms):
        if not vocabulary.knows(name):
            return "unknown_name"
        if best.note and re.search(rf"\b{AUXILIARY} {re.escape(name)}\b", question.text):
            return "wrong_person"
        if own_life and not vocabulary.told_near(name, best.excerpt.hit.memory):
            return "no_grounds"
    return None


def _is_unrelated(question: Question, best: Candidate) -> bool:
    """A recall score may come from the talk before, so the question's own words must bear it out."""
    if best.reranked:
        return not best.coverage and best.relevance < -8
    return best.coverage < 0.6 if best.note and not is_foreign(question, best) else best.relevance < -5
