"""One ranking of all that a walk recalled. `/recall` lists it, and a briefing is filled from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from runtime.revision import Statement, rerank
from runtime.revision.cues import is_correction
from runtime.shelf import Shelf
from runtime.support.judge import is_subject
from runtime.understand.phrasing import is_nested
from runtime.walk.standing import what_stands
from runtime.walk.trail import Step, Trail
from vault.field import Hit
from vault.terms import terms

Scored = dict[str, tuple[Hit, float]]

SEEN = 2.0
HOP = 2.5
PLAIN_HOP = 6.0  # for a question that neither names a thing nor nests one in another
SIBLING = 0.35
MENTION = 1.5


@dataclass(frozen=True)
class Ranking:
    """`hits` are best first, each memory once. `superseded` has the ids of those plainly changed."""

    hits: Sequence[tuple[Hit, float]]
    superseded: frozenset[str] = frozenset()


def rank(trails: Sequence[Trail], shelf: Shelf, now: datetime) -> Ranking:
    """A revision stands just above what it replaced, and each part's best before any part's second."""
    rankings = list(map(_ranked, trails))
    top = max((ranking[0][1] for ranking in rankings if ranking), default=0.0)
    best: Scored = {}
    superseded: set[str] = set()
    for trail, ranking in zip(trails, rankings, strict=True):
        own = [each for each in trail.candidates if each.about]
        settled = what_stands(trail.steps[0].field.question, own, None, shelf, now).settled
        superseded.update(old.memory.id for old, new in settled.superseded if _plainly_replaces(new, old))
        hits = {hit.memory.id: hit for hit, _ in ranking}
        for memory, score in rerank([(hit.memory, score) for hit, score in ranking], settled):
            level = score + top - ranking[0][1]
            if memory.id not in best or level > best[memory.id][1]:
                best[memory.id] = (hits.get(memory.id) or shelf.unranked(memory), level)
    return Ranking(sorted(best.values(), key=lambda pair: -pair[1]), frozenset(superseded))


def _plainly_replaces(new: Statement, old: Statement) -> bool:
    """A wrong mark is worse than none, so one that would cover a message's other facts too is not made."""
    linked = is_correction(new.memory.text) or not set(terms(old.text)).isdisjoint(terms(new.text))
    return linked and set(terms(old.memory.text)) <= set(terms(old.text))


def _ranked(trail: Trail) -> list[tuple[Hit, float]]:
    """Best first, each memory once. What a lead reached ranks just under the hit that led to it."""
    scores = _first_scores(trail)
    for step in trail.steps[1:]:
        _add_reached(step, scores)
    return sorted(scores.values(), key=lambda pair: -pair[1])


def _first_scores(trail: Trail) -> Scored:
    """A follow-up seeks something new, and each thing that the question names has its best passage on top."""
    first = trail.steps[0]
    scores = {hit: hit.score - SEEN * (hit.memory.id in first.field.seen) for hit in first.hits}
    top = max(scores.values(), default=0.0)
    for title in first.field.question.titles:
        about = [hit for hit in first.hits if is_subject(hit, title)]
        if about and not title.islower():
            best = max(about, key=scores.__getitem__)
            scores[best] = top - (top - scores[best]) / 10
    return {hit.memory.id: (hit, score) for hit, score in scores.items()}


def _add_reached(step: Step, scores: Scored) -> None:
    if step.lead is None or not (reached := step.reached):
        return
    question = step.field.question
    hop = HOP if question.names or is_nested(question.text) else PLAIN_HOP
    source = scores[step.lead.source.excerpt.hit.memory.id][1]
    for hit in reached:
        score = (
            source
            - hop
            - SIBLING * (reached[0].score - hit.score)
            - MENTION * (not is_subject(hit, hit.name or ""))
        )
        if hit.memory.id not in scores or score > scores[hit.memory.id][1]:
            scores[hit.memory.id] = (hit, score)
