"""One ranking of all that a walk recalled. `/recall` lists it, and a briefing is filled from it."""

from collections.abc import Sequence
from dataclasses import dataclass

from runtime.retrieve.changes import plain_changes
from runtime.retrieve.searcher import Searcher
from runtime.retrieve.walk.candidates import is_subject
from runtime.retrieve.walk.trail import Step, Trail
from runtime.understand.phrasing import is_nested
from vault.field import Hit

Scored = dict[str, tuple[Hit, float]]

SEEN = 1.0
HOP = 2.5
PLAIN_HOP = 6.0  # for a question that neither names a thing nor nests one in another
SIBLING = 0.35
MENTION = 1.5
JUST_ABOVE = 0.001


@dataclass(frozen=True)
class Ranking:
    """`hits` are best first, each memory once. `superseded` has the ids of those plainly changed."""

    hits: Sequence[tuple[Hit, float]]
    superseded: frozenset[str] = frozenset()


def rank(trails: Sequence[Trail], searcher: Searcher) -> Ranking:
    """A plain change stands just above what it replaced, and each part's best before any part's second."""
    rankings = list(map(_ranked, trails))
    top = max((ranking[0][1] for ranking in rankings if ranking), default=0.0)
    best: Scored = {}
    for ranking in rankings:
        for hit, score in ranking:
            _raise(best, hit, score + top - ranking[0][1])
    changes = plain_changes([hit for hit, _ in best.values()], searcher)
    for old, new in changes:
        _raise(
            best, best[new.id][0] if new.id in best else searcher.unranked(new), best[old.id][1] + JUST_ABOVE
        )
    return Ranking(sorted(best.values(), key=lambda pair: -pair[1]), frozenset(old.id for old, _ in changes))


def _raise(scores: Scored, hit: Hit, score: float) -> None:
    if hit.memory.id not in scores or score > scores[hit.memory.id][1]:
        scores[hit.memory.id] = (hit, score)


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
    source = scores[step.lead.source.hit.memory.id][1]
    for hit in reached:
        score = (
            source
            - hop
            - SIBLING * (reached[0].score - hit.score)
            - MENTION * (not is_subject(hit, hit.name or ""))
        )
        _raise(scores, hit, score)
