"""The steps of a walk for one question, and the ranking of all that they recalled."""

from dataclasses import dataclass, replace
from typing import Literal

from runtime.field import FieldState
from runtime.shelf import Hits, Shelf
from runtime.support.judge import RECALL, RELEVANCE, Candidate, Judge
from runtime.walk.leads import Lead, next_lead
from vault.field import Hit

MOST_LEADS = 3
HOP_COST = 0.5
SIBLING_COST = 1.0
SEEN_COST = 1.5
_WEIGHED_PER_LEAD = 2


@dataclass(frozen=True)
class Step:
    """One recall: for the whole question, for a part of it, or to follow a lead."""

    reason: Literal["question", "part", "lead"]
    field: FieldState
    hits: Hits
    lead: Lead | None = None


@dataclass(frozen=True)
class Trail:
    """`candidates` are strongest first; `ranked` holds every hit once, best first, with its final score."""

    steps: tuple[Step, ...]
    candidates: tuple[Candidate, ...]
    ranked: tuple[tuple[Hit, float], ...]


def follow(first: Step, shelf: Shelf, judge: Judge, most_leads: int = MOST_LEADS) -> Trail:
    """Take evidence, turn the field toward it, recall again; until the question is covered or no lead is left."""
    question = first.field.question
    steps, candidates = [first], list(judge.weigh(question, first.hits))
    scores = _first_scores(first, candidates)
    followed: set[str] = set()
    while len(steps) <= most_leads and (lead := next_lead(question, candidates, judge, followed)):
        source = lead.source.excerpt.hit
        followed.add(source.memory.id)
        field = lead.turn(first.field)
        steps.append(Step("lead", field, shelf.recall(field), lead))
        reached = [hit for hit in steps[-1].hits if hit.name and hit.memory.id not in followed]
        for hit in reached:
            score = scores[source.memory.id][1] - HOP_COST - SIBLING_COST * (reached[0].score - hit.score)
            if hit.memory.id not in scores or score > scores[hit.memory.id][1]:
                scores[hit.memory.id] = (hit, score)
        for hit in reached[:_WEIGHED_PER_LEAD]:
            bridge = (*lead.source.excerpt.context[-1:], lead.names[hit.name or ""][1])
            recall = lead.source.recall - (reached[0].score - hit.score) / 2
            candidates += [
                replace(each, recall=recall, hops=lead.source.hops + 1)
                for each in judge.weigh(question, [hit], bridge)[:1]
            ]
        candidates.sort(key=lambda each: -each.strength)
    return Trail(tuple(steps), tuple(candidates), tuple(sorted(scores.values(), key=lambda pair: -pair[1])))


def _first_scores(first: Step, candidates: list[Candidate]) -> dict[str, tuple[Hit, float]]:
    """The cross-encoder lifts the hits that it saw above the least relevant of them. A follow-up seeks something new."""
    relevance = {each.excerpt.hit: each.relevance for each in reversed(candidates) if each.reranked}
    least = min(relevance.values(), default=0.0)
    return {
        hit.memory.id: (
            hit,
            hit.score
            + RELEVANCE / RECALL * (relevance.get(hit, least) - least)
            - SEEN_COST * (hit.memory.id in first.field.seen),
        )
        for hit in first.hits
    }
