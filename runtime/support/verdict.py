"""From signals to a verdict: is there support, and if not, why not."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files

from runtime.support.candidate import Candidate
from runtime.support.reading import Answer
from runtime.support.rules import Reason, is_foreign, ruled_out
from runtime.support.signals import signals
from runtime.understand.question import Question
from runtime.understand.vocabulary import Vocabulary

# One logistic model for each set of models that may have seen the excerpt. Fitted by benchmarks/fit_gate.py.
WEIGHTS: Mapping[str, Mapping[str, float]] = json.loads(
    files("runtime.support").joinpath("weights.json").read_text("utf-8")
)
# The gate looks before the reader has, so it fires only this far, in logits, below the bar.
GATE_SLACK = 1.0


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
        return Verdict("wrong_person" if relevant else "no_grounds" if vocabulary.size else "empty", 0.0)
    found = signals(question, best, candidates, vocabulary, answer)
    elsewhere = found["other_person"] > 0 and any(
        not each.about and each.coverage > best.coverage for each in candidates
    )
    if reason := ruled_out(question, best, candidates, vocabulary):
        return Verdict("wrong_person" if elsewhere and reason == "no_grounds" else reason, 0.0, found)
    if final and best.note and found["wrong_kind"]:
        return Verdict("wrong_kind", 0.0, found)
    logit = _logit(question, best, found)
    supported = _chance(logit + (GATE_SLACK if best.reranked and not final else 0)) >= strictness
    return Verdict(None if supported else _reason(found, elsewhere, final), _chance(logit), found)


def _logit(question: Question, best: Candidate, found: Mapping[str, float]) -> float:
    weights = WEIGHTS["lexical" if not best.reranked else "read" if "reading" in found else "reranked"]
    logit = weights["bias"] + sum(weight * found.get(name, 0.0) for name, weight in weights.items())
    # Another language's endings and function words are unknown here, so less of it is ever covered.
    return max(logit, best.relevance + 2.5) if not best.reranked and is_foreign(question, best) else logit


def _reason(found: Mapping[str, float], elsewhere: bool, final: bool) -> Reason:
    if elsewhere or found["other_person"] > 1:
        return "wrong_person"
    if not final:
        return "no_grounds"
    return "wrong_kind" if found["wrong_kind"] else "no_support"


def _chance(logit: float) -> float:
    return 1 / (1 + math.exp(-max(logit, -30)))
