"""What each memory is worth to a briefing, on the scale of recall scores."""

import heapq
import math
from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np

from runtime.field import FieldState
from runtime.field.rotation import rotate
from runtime.models import Embedder
from runtime.retrieve.neighbours import follows_reply, linked_to, neighbours_of
from runtime.retrieve.offers import Offer, offers_of
from runtime.retrieve.personal import PersonalAxis, personal_axis
from runtime.retrieve.searcher import Searcher
from runtime.retrieve.walk.ranking import Ranking
from vault.field import Field, Hit

Weighed = tuple[Hit, float]
Blend = tuple[float, float]
"""A weight in a request for help, and in a lookup of something told."""

RECALLED: Blend = (0.5, 1.0)
PERSONAL: Blend = (9.0, 1.0)
CLOSENESS = 6.0
CLOSENESS_OF_OTHERS = 2.0
"""Where the turn names a speaker: the name is in the turn's vector, and not in those of their messages."""
LEADING = 5
LINKED = 2.0
LENGTH = 2.0
FULL_LENGTH = 120
NEIGHBOUR = 0.5
AFTER_REPLY = 2.0
"""A recall credits a message with the words before it, and an assistant's reply has a great many."""
TOWARD_PERSONAL = 0.4
_SURELY = 0.8
_USUAL_CLOSENESS = 0.7
_WITH_NEIGHBOURS = 8
_PERSONAL_HITS = 32


def weigh(
    field: FieldState, ranking: Ranking, searcher: Searcher, embedder: Embedder, depth: int, lookup: float
) -> list[Weighed]:
    """Best first: the walk's ranking, a deeper recall, and what the speaker has said of themselves.

    `lookup` is the chance that the turn asks for something that was told. Past its first few hits a recall
    ranks chatter with a stray keyword above a paraphrase, so the vector and a message's length count again.
    """
    axis = personal_axis(embedder) if embedder.dimension else None
    scored = _recalled(field, searcher, depth, axis if lookup < _SURELY else None)
    for hit, score in ranking.hits:
        # What a lead reached may answer the turn itself better than it answers the lead.
        _, direct = scored.get(hit.memory.id, (hit, score))
        if score >= direct or hit.memory.id in field.seen:
            scored[hit.memory.id] = hit, score
    links = linked_to(ranking.hits, dict(field.terms), searcher)
    recalled, personal = (helping + lookup * (asking - helping) for helping, asking in (RECALLED, PERSONAL))
    close = CLOSENESS_OF_OTHERS if field.speakers else CLOSENESS

    near = _by_vector([hit for hit, _ in scored.values()], field, axis, close, personal) if axis else {}

    def worth(hit: Hit, score: float) -> float:
        length = math.log(min((len(hit.memory.text) + 1) / FULL_LENGTH, 1))
        total = recalled * score + LINKED * links.get(hit.memory.id, 0.0) + LENGTH * length
        return total + near.get(hit.memory.id, close * _USUAL_CLOSENESS)

    return _led_by(ranking, {key: (hit, worth(hit, score)) for key, (hit, score) in scored.items()})


def _by_vector(
    hits: Sequence[Hit], field: FieldState, axis: PersonalAxis, close: float, personal: float
) -> dict[str, float]:
    """What closeness and being personal add to each hit that has a vector."""
    memories = [hit.memory for hit in hits if hit.vector is not None]
    vectors = np.array([hit.vector for hit in hits if hit.vector is not None]).reshape(-1, len(field.F))
    closeness = ((vectors * field.F).sum(axis=1) - field.scale.floor) / field.scale.span
    return {
        memory.id: close * near + personal * position
        for memory, near, position in zip(
            memories, closeness.tolist(), axis.positions(memories, vectors), strict=True
        )
    }


def _led_by(ranking: Ranking, weighed: dict[str, Weighed]) -> list[Weighed]:
    """The walk's best stays first, and its next few take at least every second place."""
    levels = sorted((worth for _, worth in weighed.values()), reverse=True)[::2]
    led = {
        hit.memory.id: (hit, max(level, weighed[hit.memory.id][1]))
        for (hit, _), level in zip(ranking.hits[:LEADING], levels, strict=False)
    }
    others = (pair for key, pair in weighed.items() if key not in led)
    return sorted([*led.values(), *others], key=lambda pair: -pair[1])


def _recalled(
    field: FieldState, searcher: Searcher, depth: int, axis: PersonalAxis | None
) -> dict[str, Weighed]:
    scored = {hit.memory.id: (hit, hit.score) for hit in searcher.recall_wide(field, depth)}
    if axis and len(scored) < sum(map(len, searcher.vaults)):
        least = min((score for _, score in scored.values()), default=0.0)
        vector, _ = rotate(field.F, axis.direction, TOWARD_PERSONAL)
        leaning = Field(vector, scale=field.scale, speakers=field.speakers)
        for hit in searcher.recall_wide(leaning, _PERSONAL_HITS):
            scored.setdefault(hit.memory.id, (hit, least))
    return scored


def best_offers(field: FieldState, hits: Sequence[Weighed], searcher: Searcher) -> Iterator[Offer]:
    """Best first. A hit is cut into offers only when its turn comes, since most never get one."""
    wanted = {
        term: weight * max(vault.rarity(term) for vault in searcher.vaults) for term, weight in field.terms
    }
    waiting: list[tuple[float, int, Offer]] = []
    arrival = count()
    vaults = {vault.space: vault for vault in searcher.vaults}
    replied = any(hit.memory.role == "assistant" for hit, _ in hits)
    for place, (hit, worth) in enumerate(hits):
        while waiting and -waiting[0][0] >= worth:
            yield heapq.heappop(waiting)[2]
        vault = vaults[hit.space]
        own = worth - AFTER_REPLY * (replied and place > 0 and follows_reply(hit.memory, vault))
        aside = hit.memory.role == "assistant" and place > 0 and not field.about_assistant
        offers = list(offers_of(hit, own, wanted, aside=aside))
        for memory in neighbours_of(hit.memory, vault) if place < _WITH_NEIGHBOURS else ():
            offers += offers_of(searcher.unranked(memory), own - NEIGHBOUR, wanted)
        for offer in offers:
            heapq.heappush(waiting, (-offer.worth, next(arrival), offer))
    yield from (offer for *_, offer in sorted(waiting))
