"""From signals to a verdict: is there support, and if not, why not."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Literal

from runtime.language.phrasing import AUXILIARY, is_english
from runtime.language.question import Question
from runtime.language.reference import open_pronoun
from runtime.language.spelling import Vocabulary
from runtime.support.answer_kinds import is_another_time, is_other_kind
from runtime.support.coverage import Coverage
from runtime.support.judge import Candidate
from runtime.support.reading import Answer
from runtime.support.signals import signals

Reason = Literal[
    "empty", "unknown_name", "wrong_person", "unclear_reference", "no_grounds", "wrong_kind", "no_support"
]

# One logistic model for each set of models that may have seen the excerpt. Fitted by benchmarks/fit_gate.py.
WEIGHTS: Mapping[str, Mapping[str, float]] = json.loads(
    files("runtime.support").joinpath("weights.json").read_text("utf-8")
)
# The gate looks before the reader has, so it fires only this far, in logits, below the bar.
GATE_SLACK = 1.0
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|me|we|our)\b")


@dataclass(frozen=True)
class Verdict:
    """`reason` is None where there is support. `score` runs from 0 to 1, and the bar is `gate_strictness`."""

    reason: Reason | None
    score: float
    signals: Mapping[str, float] = field(default_factory=dict)


def assess(
    question: Question,
    candidates: Sequence[Candidate],
    vocabulary: Vocabulary,
    strictness: float,
    *,
    best: Candidate | None = None,
    answer: Answer | None = None,
) -> Verdict:
    """The gate's verdict on the candidates or, given `best` and the reader's answer in it, the walk's."""
    final = best is not None
    best = best or next((each for each in candidates if each.about), None)
    if best is None:
        relevant = any(each.coverage > 0.4 or each.relevance > 0 for each in candidates)
        return Verdict(
            "wrong_person" if relevant else "no_grounds" if any(map(len, vocabulary.vaults)) else "empty", 0.0
        )
    found = signals(question, best, candidates, vocabulary)
    if answer:
        found["reading"] = answer.margin / 10
        found["wrong_kind"] = found["wrong_kind"] or is_other_kind(question, answer)
    weights = WEIGHTS["read" if answer and best.reranked else "reranked" if best.reranked else "lexical"]
    logit = weights["bias"] + sum(weight * found.get(name, 0.0) for name, weight in weights.items())
    if not best.reranked and not (question.english and is_english(best.excerpt.text)):
        logit = max(
            logit, best.relevance + 2.5
        )  # another language's endings are unknown here, so less of it is covered
    if reason := _ruled_out(question, best, candidates, vocabulary, final and bool(found["wrong_kind"])):
        return Verdict(reason, 0.0, found)
    slack = 0 if final or not best.reranked else GATE_SLACK
    return Verdict(
        None if _chance(logit + slack) >= strictness else _reason(found, final), _chance(logit), found
    )


def _ruled_out(
    question: Question,
    best: Candidate,
    candidates: Sequence[Candidate],
    vocabulary: Vocabulary,
    wrong_kind: bool,
) -> Reason | None:
    """What no score makes up for."""
    if not (
        question.terms
        or question.period
        or question.speakers
        or question.kind == "overview"
        or _FIRST_PERSON.search(question.text)
    ):
        return "unclear_reference" if open_pronoun(question.text) else "no_grounds"
    for name in Coverage(question, vocabulary).missing_names(best.excerpt.terms):
        if not vocabulary.knows(name):
            return "unknown_name"
        if re.search(rf"\b{AUXILIARY} {re.escape(name)}\b", question.text) and best.note:
            return "wrong_person"
        if (
            question.personal
            and not question.called
            and not vocabulary.told_near(name, best.excerpt.hit.memory)
        ):
            return "no_grounds"
    if _is_unrelated(question, best) or (not question.terms and is_another_time(question, best)):
        return "no_grounds"
    rivals = (
        each
        for each in candidates
        if each.excerpt.hit is not best.excerpt.hit and each.coverage >= best.coverage
    )
    if question.english and not question.speakers and open_pronoun(question.text) and any(rivals):
        return "unclear_reference"
    return "wrong_kind" if wrong_kind and best.note else None


def _is_unrelated(question: Question, best: Candidate) -> bool:
    """A recall score may come from what the session carried over, so the question's own words must
    bear it out."""
    if best.reranked:
        return not best.coverage and best.relevance < -8
    strict = best.note and question.english and is_english(best.excerpt.text)
    return best.coverage < 0.6 if strict else best.relevance < -5


def _reason(found: Mapping[str, float], final: bool) -> Reason:
    if found["other_person"] > 0.5:
        return "wrong_person"
    if not final:
        return "no_grounds"
    return "wrong_kind" if found["wrong_kind"] else "no_support"


def _chance(logit: float) -> float:
    return 1 / (1 + math.exp(-max(logit, -30)))
