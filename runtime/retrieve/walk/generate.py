"""A whole walk: one trail for each part of a question."""

from dataclasses import dataclass

from runtime.field import FieldState
from runtime.retrieve.searcher import Hits, Searcher
from runtime.retrieve.walk.trail import Step, Trail, follow
from vault.field import Hit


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


def generate(field: FieldState, searcher: Searcher, prebuilt_first_recall: list[Hit] | None = None) -> Walk:
    """`prebuilt_first_recall` saves the first recall if it was made for this field and these vaults."""
    prebuilt = prebuilt_first_recall
    fits = isinstance(prebuilt, Hits) and searcher.would_recall(prebuilt, field)
    first = Step(
        "question", field, prebuilt if isinstance(prebuilt, Hits) and fits else searcher.recall(field)
    )
    starts = [Step("part", part, searcher.recall(part)) for part in field.parts] or [first]
    return Walk(first, tuple(follow(start, searcher) for start in starts))
