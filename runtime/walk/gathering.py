"""Which further memories belong in an answer beside the best one."""

import re
from collections.abc import Set

from runtime.reserved.values import exact_values
from runtime.support.candidate import Candidate
from runtime.support.coverage import STAND_IN, Coverage
from runtime.understand.question import Question
from runtime.understand.vocabulary import Vocabulary
from runtime.walk.standing import Standing

MOST_GATHERED = 5
LIST_REACH = 1.5
_ADDITIVE = re.compile(r"\b(?:also|too|as well|another)\b", re.IGNORECASE)
_JOINS = re.compile(r"\b(?:and|or)\b")


def gather(question: Question, standing: Standing, vocabulary: Vocabulary) -> list[Candidate]:
    """The best; and others where the question wants a list or joins two things, or where they add
    to the best."""
    (best, *others), coverage = standing.candidates, Coverage(question, vocabulary)
    chosen, told = [best], best.excerpt.terms
    for candidate in others:
        new = not candidate.excerpt.key.terms <= told
        listed = _is_alike(candidate, best, coverage) and (question.several or _adds(candidate, best))
        if new and (
            listed or candidate in standing.alongside or _completes(question, candidate, told, coverage)
        ):
            chosen.append(candidate)
            told |= candidate.excerpt.terms
    return chosen[:MOST_GATHERED]


def may_join(question: Question, candidate: Candidate) -> bool:
    """Whether a reply may draw on it beside the best: through `gather`, or for a reserved position."""
    key = candidate.excerpt.key
    return question.several or candidate.note or key.memory.role == "fact" or bool(exact_values(key.text))


def _is_alike(candidate: Candidate, best: Candidate, coverage: Coverage) -> bool:
    """Whether it meets the question about as well as the best does."""
    found, in_best = candidate.excerpt.terms, best.excerpt.terms
    if candidate.coverage < best.coverage - 0.21 or candidate.hops > best.hops:
        return False
    if coverage.contradicted(found) > coverage.contradicted(in_best):
        return False
    if len(coverage.missing_names(found)) > len(coverage.missing_names(in_best)):
        return False
    return candidate.strength >= best.strength - LIST_REACH or (candidate.note and candidate.coverage >= 0.6)


def _adds(candidate: Candidate, best: Candidate) -> bool:
    marked = _ADDITIVE.search(f"{candidate.excerpt.key.text} {best.excerpt.key.text}")
    return bool(marked) and candidate.note and candidate.coverage >= STAND_IN


def _completes(question: Question, candidate: Candidate, told: Set[str], coverage: Coverage) -> bool:
    """For "my dog and my cat": whether it covers a half that is still open."""
    gain = coverage.share(candidate.excerpt.terms | told) - coverage.share(told)
    return bool(_JOINS.search(question.text)) and candidate.note and gain > 0.15
