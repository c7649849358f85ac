"""One ranking of all that a trail recalled."""

from runtime.language.phrasing import is_nested
from runtime.support.judge import is_subject
from runtime.walk.trail import Step, Trail
from vault.field import Hit

Scored = dict[str, tuple[Hit, float]]

RELEVANCE = 0.3
SEEN = 2.0
HOP = 2.5
PLAIN_HOP = 6.0  # for a question that neither names a thing nor nests one in another
SIBLING = 0.35
MENTION = 1.5


def ranked(trail: Trail) -> list[tuple[Hit, float]]:
    """Best first, each memory once. What a lead reached ranks just under the hit that led to it."""
    scores = _first_scores(trail)
    for step in trail.steps[1:]:
        _add_reached(step, scores)
    return sorted(scores.values(), key=lambda pair: -pair[1])


def _first_scores(trail: Trail) -> Scored:
    """The cross-encoder lifts the hits that it saw above the least relevant of them; a follow-up seeks
    something new; and each thing that the question names has its best passage at the top."""
    first = trail.steps[0]
    relevance = {
        each.excerpt.hit.memory.id: each.relevance
        for each in reversed(trail.candidates)
        if each.reranked and not each.hops
    }
    least = min(relevance.values(), default=0.0)
    scores = {
        hit: hit.score
        + RELEVANCE * (relevance.get(hit.memory.id, least) - least)
        - SEEN * (hit.memory.id in first.field.seen)
        for hit in first.hits
    }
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
