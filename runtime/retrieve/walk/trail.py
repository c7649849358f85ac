"""The steps of a walk for one question."""

from dataclasses import dataclass, replace
from typing import Literal

from runtime.field import FieldState
from runtime.retrieve.coverage import Coverage
from runtime.retrieve.searcher import Hits, Searcher
from runtime.retrieve.walk.candidates import Candidate, candidate_of, shortlist
from runtime.retrieve.walk.leads import Lead, next_lead
from vault.field import Hit

MOST_LEADS = 3
NEW_GROUND = 6.0
_WEIGHED_PER_LEAD = 2


@dataclass(frozen=True)
class Step:
    """One recall: for the whole question, for a part of it, or to follow a lead."""

    reason: Literal["question", "part", "lead"]
    field: FieldState
    hits: Hits
    lead: Lead | None = None

    @property
    def reached(self) -> list[Hit]:
        """The hits, other than the lead's source, that hold one of its names."""
        source = self.lead and self.lead.source.hit.memory.id
        return [hit for hit in self.hits if hit.name and hit.memory.id != source]


@dataclass(frozen=True)
class Trail:
    """`candidates` are strongest first."""

    steps: tuple[Step, ...]
    candidates: tuple[Candidate, ...]


def follow(first: Step, searcher: Searcher) -> Trail:
    """Take evidence, turn the field toward it, recall again; until the question is covered or no
    lead is left."""
    question = first.field.question
    coverage = Coverage(question, searcher.vocabulary)
    steps, candidates = [first], shortlist(question, first.hits, coverage)
    followed: set[str] = set()
    while len(steps) <= MOST_LEADS and (
        lead := next_lead(question, candidates, searcher.vocabulary, followed)
    ):
        followed.add(lead.source.hit.memory.id)
        field = lead.turn(first.field)
        steps.append(Step("lead", field, searcher.recall(field), lead))
        reached = [hit for hit in steps[-1].reached if hit.memory.id not in followed]
        candidates += _bridged(first, lead, reached[:_WEIGHED_PER_LEAD], coverage)
        candidates.sort(key=lambda each: -each.strength)
    return Trail(tuple(steps), tuple(candidates))


def _bridged(first: Step, lead: Lead, hits: list[Hit], coverage: Coverage) -> list[Candidate]:
    """Each hit as a candidate, read after the sentence that led to it.

    It beats its source only by covering more.
    """
    source, question = lead.source, first.field.question
    return [
        replace(
            each,
            recall=source.recall
            - (hits[0].score - each.hit.score) / 2
            + NEW_GROUND * (each.coverage - source.coverage - 0.2),
        )
        for hit in hits
        for each in candidate_of(
            question, hit, coverage, (*source.bridge[-1:], lead.names[hit.name or ""][1])
        )
    ]
