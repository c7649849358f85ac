"""The briefing: all that bears on a turn, within a budget, for whoever answers it."""

from dataclasses import dataclass

from runtime.field import FieldState
from runtime.retrieve.lines import Line, write_briefing
from runtime.retrieve.packing import pack
from runtime.retrieve.passages import Shortlist, with_passages_judged
from runtime.retrieve.searcher import Searcher
from runtime.retrieve.tokens import estimate_tokens
from runtime.retrieve.walk.ranking import Ranking
from runtime.retrieve.worth import best_offers, weigh
from runtime.understand.turn_inputs import TurnInputs
from runtime.understand.wording import chance_that

_TOKENS_PER_HIT = 20
_FEWEST_HITS = 96
_ENDING = 400


@dataclass(frozen=True, slots=True)
class Briefing:
    """`lines` are oldest first, as in `text`. Without any, `text` is empty."""

    text: str = ""
    tokens: int = 0
    lines: tuple[Line, ...] = ()


def brief(
    field: FieldState, ranking: Ranking, searcher: Searcher, inputs: TurnInputs, budget: int
) -> Briefing:
    """Filled by worth, then set out by time. The turn's own memory is left out."""
    today, asker = inputs.at, inputs.request.speaker
    own, depth = inputs.told and inputs.told.id, max(budget // _TOKENS_PER_HIT, _FEWEST_HITS)
    hits = shortlist_for(field, ranking, searcher, inputs, depth).hits
    offers = (each for each in best_offers(field, hits, searcher) if each.hit.memory.id != own)
    room = budget - estimate_tokens(write_briefing([], today, asker))
    lines = pack(offers, room, ranking.superseded)
    if not lines:
        return Briefing()
    text = write_briefing(lines, today, asker)
    return Briefing(text, estimate_tokens(text), tuple(lines))


def shortlist_for(
    field: FieldState, ranking: Ranking, searcher: Searcher, inputs: TurnInputs, depth: int
) -> Shortlist:
    """From a recall of `depth` hits. The turn's own memory is among them."""
    lookup = chance_that("looks_up", inputs.request.text[-_ENDING:])
    hits = weigh(field, ranking, searcher, inputs.models.embedder, depth, lookup)
    return with_passages_judged(field.question, hits, inputs.models.reranker)
