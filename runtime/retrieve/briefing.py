"""The briefing: all that bears on a turn, within a budget, for whoever answers it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from runtime.field import FieldState
from runtime.retrieve.lines import Line, write_briefing
from runtime.retrieve.neighbours import neighbours_of
from runtime.retrieve.offers import Offer, offers_of
from runtime.retrieve.packing import pack
from runtime.retrieve.tokens import estimate_tokens
from runtime.shelf import Shelf
from runtime.walk import Ranking
from vault.field import Hit

NEIGHBOUR = 0.5
_WITH_NEIGHBOURS = 8
_TOKENS_PER_HIT = 20
_FEWEST_HITS, _MOST_HITS = 64, 2000


@dataclass(frozen=True, slots=True)
class Briefing:
    """`lines` are oldest first, as in `text`. Without any, `text` is empty."""

    text: str = ""
    tokens: int = 0
    lines: tuple[Line, ...] = ()


def brief(
    field: FieldState,
    ranking: Ranking,
    shelf: Shelf,
    budget: int,
    *,
    today: datetime,
    asker: str | None,
    own: str | None = None,
) -> Briefing:
    """The walk's ranking, then a wider recall for what budget is left. `own` is the turn's own memory."""
    wider = shelf.recall_wide(field, min(max(budget // _TOKENS_PER_HIT, _FEWEST_HITS), _MOST_HITS))
    scored = {hit.memory.id: (hit, hit.score) for hit in wider}
    scored |= {hit.memory.id: (hit, score) for hit, score in ranking.hits}
    ranked = sorted(scored.values(), key=lambda pair: -pair[1])
    offers = (each for each in _offers(field, ranked, shelf) if each.hit.memory.id != own)
    frame = estimate_tokens(write_briefing([], today, asker))
    written = pack(offers, budget - frame, ranking.superseded)
    if not written:
        return Briefing()
    lines = sorted(written, key=lambda line: (line.memory.at, line.space, line.order))
    text = write_briefing([written[line] for line in lines], today, asker)
    return Briefing(text, estimate_tokens(text), tuple(lines))


def _offers(field: FieldState, ranked: Sequence[tuple[Hit, float]], shelf: Shelf) -> Iterator[Offer]:
    wanted = {
        term: weight * max(vault.rarity(term) for vault in shelf.vaults) for term, weight in field.terms
    }
    for place, (hit, score) in enumerate(ranked):
        yield from offers_of(hit, score, wanted)
        if place < _WITH_NEIGHBOURS:
            for memory in neighbours_of(hit.memory, shelf.vault_of(hit.memory)):
                yield from offers_of(shelf.unranked(memory), score - NEIGHBOUR, wanted)
