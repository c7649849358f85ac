"""What each memory is worth to a briefing, on the scale of recall scores."""

import heapq
from collections.abc import Iterator, Sequence
from itertools import count

from runtime.field import FieldState
from runtime.field.rotation import rotate
from runtime.models import Embedder
from runtime.retrieve.neighbours import neighbours_of
from runtime.retrieve.offers import Offer, offers_of
from runtime.retrieve.personal import personal_axis
from runtime.shelf import Shelf
from runtime.walk import Ranking
from vault.field import Field, Hit

Weighed = tuple[Hit, float]

LEADING = 3.0
CLOSENESS = 2.0
PERSONAL = 4.4
PERSONAL_IN_A_LOOKUP = 0.0
"""A lookup only holds small talk back: what is personal beyond this position gains nothing more."""
TOWARD_PERSONAL = 0.4
NEIGHBOUR = 0.5
_SURELY = 0.9
_USUAL_CLOSENESS = 0.7
_WITH_NEIGHBOURS = 8
_PERSONAL_HITS = 32


def weigh(
    field: FieldState, ranking: Ranking, shelf: Shelf, embedder: Embedder, depth: int, lookup: float
) -> list[Weighed]:
    """Best first: the walk's ranking, a deeper recall, and what the speaker has said of themselves.

    `lookup` is the chance that the turn asks for something that was told.
    """
    scored = {hit.memory.id: (hit, hit.score) for hit in shelf.recall_wide(field, depth)}
    axis = personal_axis(embedder) if embedder.dimension else None
    most_personal = 0.5 + lookup * (PERSONAL_IN_A_LOOKUP - 0.5)
    if axis and lookup < _SURELY and len(scored) < sum(map(len, shelf.vaults)):
        least = min((score for _, score in scored.values()), default=0.0)
        vector, _ = rotate(field.F, axis.direction, TOWARD_PERSONAL)
        for hit in shelf.recall_wide(
            Field(vector, scale=field.scale, speakers=field.speakers), _PERSONAL_HITS
        ):
            scored.setdefault(hit.memory.id, (hit, least))
    for place, (hit, score) in enumerate(ranking.hits, 1):
        scored[hit.memory.id] = hit, score + LEADING / place

    def worth(hit: Hit, score: float) -> float:
        if hit.vector is None or axis is None:
            return score + CLOSENESS * _USUAL_CLOSENESS
        closeness = (float((hit.vector * field.F).sum()) - field.scale.floor) / field.scale.span
        return score + CLOSENESS * closeness + PERSONAL * min(axis.position(hit), most_personal)

    return sorted(((hit, worth(hit, score)) for hit, score in scored.values()), key=lambda pair: -pair[1])


def best_offers(field: FieldState, hits: Sequence[Weighed], shelf: Shelf) -> Iterator[Offer]:
    """Best first. A hit is cut into offers only when its turn comes, since most never get one."""
    wanted = {
        term: weight * max(vault.rarity(term) for vault in shelf.vaults) for term, weight in field.terms
    }
    waiting: list[tuple[float, int, Offer]] = []
    arrival = count()
    for place, (hit, worth) in enumerate(hits):
        while waiting and -waiting[0][0] >= worth:
            yield heapq.heappop(waiting)[2]
        offers = list(offers_of(hit, worth, wanted))
        for memory in (
            neighbours_of(hit.memory, shelf.vault_of(hit.memory)) if place < _WITH_NEIGHBOURS else ()
        ):
            offers += offers_of(shelf.unranked(memory), worth - NEIGHBOUR, wanted)
        for offer in offers:
            heapq.heappush(waiting, (-offer.worth, next(arrival), offer))
    yield from (offer for *_, offer in sorted(waiting))
