"""The walk: recall, take evidence, turn the field toward it, recall again."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from runtime.field import FieldState
from runtime.shelf import Hits, Shelf
from runtime.support.judge import Judge
from runtime.walk.finding import Finding, conclude
from runtime.walk.ranking import Ranking, rank
from runtime.walk.trail import Step, Trail, follow
from vault.field import Hit

__all__ = ["Ranking", "Walk", "findings_of", "generate", "rank"]


@dataclass(frozen=True)
class Walk:
    """The recall on the whole field, and a trail for each part of the question."""

    first: Step
    trails: tuple[Trail, ...]

    @property
    def steps(self) -> list[Step]:
        return [
            self.first,
            *(step for trail in self.trails for step in trail.steps if step is not self.first),
        ]


def generate(
    field: FieldState, shelf: Shelf, judge: Judge, prebuilt_first_recall: list[Hit] | None = None
) -> Walk:
    """`prebuilt_first_recall` saves the first recall if it was made for this field and these vaults."""
    prebuilt = prebuilt_first_recall
    fits = isinstance(prebuilt, Hits) and shelf.would_recall(prebuilt, field)
    first = Step("question", field, prebuilt if isinstance(prebuilt, Hits) and fits else shelf.recall(field))
    starts = [Step("part", part, shelf.recall(part)) for part in field.parts] or [first]
    return Walk(first, tuple(follow(start, shelf, judge) for start in starts))


def findings_of(
    walk: Walk, shelf: Shelf, judge: Judge, strictness: float, now: datetime
) -> Sequence[Finding]:
    found = []
    for trail in walk.trails:
        question, hits = trail.steps[0].field.question, trail.steps[0].hits
        candidates = judge.scrutinise(question, hits, trail.candidates)
        found.append(conclude(question, candidates, shelf, judge, strictness, now))
    return found
