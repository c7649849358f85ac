"""The walk: recall, take evidence, turn the field toward it, recall again."""

from dataclasses import dataclass
from datetime import datetime

from runtime.field import FieldState
from runtime.revision import rerank
from runtime.shelf import Hits, Shelf
from runtime.support.judge import Judge
from runtime.walk.finding import Finding, conclude
from runtime.walk.ranking import ranked
from runtime.walk.standing import what_stands
from runtime.walk.trail import Step, Trail, follow
from vault.field import Hit
from vault.records import Memory

__all__ = ["Walk", "generate", "retrieve"]


@dataclass(frozen=True)
class Walk:
    """The steps taken, and a finding for each part of the question."""

    steps: tuple[Step, ...]
    findings: tuple[Finding, ...]


def generate(
    field: FieldState,
    shelf: Shelf,
    judge: Judge,
    strictness: float,
    now: datetime,
    prebuilt_first_recall: list[Hit] | None = None,
) -> Walk:
    """`prebuilt_first_recall` saves the first recall if it was made for this field and these vaults."""
    prebuilt = prebuilt_first_recall
    fits = isinstance(prebuilt, Hits) and shelf.would_recall(prebuilt, field)
    first = Step("question", field, prebuilt if isinstance(prebuilt, Hits) and fits else shelf.recall(field))
    trails = _trails(first, shelf, judge)
    findings = [
        conclude(trail.steps[0].field.question, trail.candidates, shelf, judge, strictness, now)
        for trail in trails
    ]
    later = [step for trail in trails for step in trail.steps if step is not first]
    return Walk((first, *later), tuple(findings))


def retrieve(
    field: FieldState, shelf: Shelf, judge: Judge, now: datetime, walk: bool
) -> list[tuple[Memory, float]]:
    """All that a turn on this field would recall, best first, each memory once."""
    first = Step("question", field, shelf.recall(field))
    if not walk:
        return [(hit.memory, hit.score) for hit in first.hits]
    best: dict[str, tuple[Memory, float]] = {}
    trails = _trails(first, shelf, judge)
    rankings = [[(hit.memory, score) for hit, score in ranked(trail)] for trail in trails]
    top = max((ranking[0][1] for ranking in rankings if ranking), default=0.0)
    for trail, ranking in zip(trails, rankings, strict=True):
        own = [each for each in trail.candidates if each.about]
        revisions = what_stands(trail.steps[0].field.question, own, None, shelf, now).settled
        for memory, score in rerank(ranking, revisions):
            level = score + top - ranking[0][1]  # each part's best comes before any part's second
            if memory.id not in best or level > best[memory.id][1]:
                best[memory.id] = (memory, level)
    return sorted(best.values(), key=lambda pair: -pair[1])


def _trails(first: Step, shelf: Shelf, judge: Judge) -> list[Trail]:
    starts = (Step("part", part, shelf.recall(part)) for part in first.field.parts)
    return [follow(start, shelf, judge) for start in (starts if first.field.parts else [first])]
