"""The weighted terms and names of a question's field."""

from collections.abc import Iterable

from runtime.field.state import FieldState
from runtime.understand.phrasing import wants_time
from runtime.understand.question import Question
from vault.field import Scale
from vault.records import Vector
from vault.terms import fold, terms

Weighted = tuple[tuple[str, float], ...]

CARRIED = 0.45
SIDE_TERMS = 0.3
TITLE = 2.0


def field_of(
    question: Question,
    vector: Vector,
    *,
    context: Weighted,
    emphasis: float,
    scale: Scale,
) -> FieldState:
    """The question's own terms weigh `emphasis`; its dates, its light words and `context` weigh less."""
    called = terms(" ".join(question.called))
    period = question.period
    return FieldState(
        F=vector,
        terms=strongest(
            weighted(question.terms, emphasis),
            weighted((term for term in terms(question.text) if term not in called), SIDE_TERMS * emphasis),
            ((term, weight * CARRIED * emphasis) for term, weight in context),
        ),
        names=strongest(
            ((title, 1.0 if title.islower() else TITLE) for title in question.titles),
            weighted((*question.names, *question.called), 1.0),
        ),
        scale=scale,
        speakers=tuple(map(fold, question.speakers)),
        period=(period.start.timestamp(), period.end.timestamp()) if period else None,
        wants_time=wants_time(question.text),
        about_assistant=question.about_assistant,
        question=question,
    )


def weighted(keys: Iterable[str], weight: float) -> Weighted:
    return tuple((key, weight) for key in keys)


def strongest(*groups: Iterable[tuple[str, float]]) -> Weighted:
    """Each key once at its highest weight, strongest first."""
    weights: dict[str, float] = {}
    for key, weight in (pair for group in groups for pair in group):
        weights[key] = max(weights.get(key, 0.0), round(weight, 3))
    return tuple(sorted(weights.items(), key=lambda pair: -pair[1]))
