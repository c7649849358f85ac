"""The signals of support that the gate and the walk's last check weigh. Each is scaled to about 1."""

import math
from collections.abc import Sequence

from runtime.support.answer_kinds import holds_kind, is_another_time, is_other_kind
from runtime.support.candidate import Candidate
from runtime.support.coverage import Coverage, meets
from runtime.support.reading import Answer
from runtime.understand.question import Question
from runtime.understand.vocabulary import Vocabulary


def signals(
    question: Question,
    best: Candidate,
    candidates: Sequence[Candidate],
    vocabulary: Vocabulary,
    answer: Answer | None,
) -> dict[str, float]:
    """For `best`, an excerpt about the right person, among all the `candidates`; `answer` is the reader's."""
    coverage, excerpt = Coverage(question, vocabulary), best.excerpt
    uncovered = coverage.uncovered(excerpt.terms)
    unknown = [term for term in uncovered if not vocabulary.frequency(term)]
    rival = max((each.strength for each in candidates if not each.about), default=-math.inf)
    size = vocabulary.size
    return {
        **({"reading": answer.margin / 10} if answer else {}),
        "relevance": best.relevance / 5,
        "recall": min(max(each.recall for each in candidates if each.about), 16) / 5,
        "closeness": min(excerpt.hit.closeness, 1.2),
        "coverage": coverage.share(excerpt.key_terms),
        "length": math.log1p(len(question.terms)),
        "several": question.several,
        "unknown_words": sum(coverage.weights[term] for term in unknown),
        # The more that has been said, the more it tells that a word never was.
        "unheard_of": bool(unknown) * size / (size + 100),
        "missing_thing": any(not meets(term, excerpt.terms) for term in question.things),
        "contradicted": coverage.contradicted(excerpt.terms),
        "other_person": min(max(rival - best.strength + 1, 0), 4) / 2,
        "other_time": is_another_time(question, best),
        "wrong_kind": not holds_kind(question, best) or bool(answer and is_other_kind(question, answer)),
        "note": best.note,
        "note_gap": best.note and any(term != question.category for term in uncovered),
        "note_displaced": best.note
        and (coverage.displaced(excerpt.text, excerpt.terms) or coverage.garbled_name(excerpt.terms)),
    }
