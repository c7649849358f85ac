"""The briefing: all that bears on a turn, within a budget, for whoever answers it."""

from dataclasses import dataclass

from runtime.field import FieldState
from runtime.retrieve.lines import Line, write_briefing
from runtime.retrieve.packing import pack
from runtime.retrieve.tokens import estimate_tokens
from runtime.retrieve.worth import best_offers, weigh
from runtime.scene import Scene
from runtime.shelf import Shelf
from runtime.understand.wording import chance_that
from runtime.walk import Ranking

_TOKENS_PER_HIT = 20
_FEWEST_HITS = 64
_ENDING = 400


@dataclass(frozen=True, slots=True)
class Briefing:
    """`lines` are oldest first, as in `text`. Without any, `text` is empty."""

    text: str = ""
    tokens: int = 0
    lines: tuple[Line, ...] = ()


def brief(field: FieldState, ranking: Ranking, shelf: Shelf, scene: Scene, budget: int) -> Briefing:
    """Filled by worth, then set out by time. The turn's own memory is left out."""
    today, asker = scene.at, scene.request.speaker
    depth = max(budget // _TOKENS_PER_HIT, _FEWEST_HITS)
    lookup = chance_that("looks_up", scene.request.text[-_ENDING:])
    hits = weigh(field, ranking, shelf, scene.models.embedder, depth, lookup)
    offers = (each for each in best_offers(field, hits, shelf) if each.hit.memory != scene.told)
    room = budget - estimate_tokens(write_briefing([], today, asker))
    written = pack(offers, room, ranking.superseded)
    if not written:
        return Briefing()
    lines = sorted(written, key=lambda line: (line.memory.at, line.space, line.order))
    text = write_briefing([written[line] for line in lines], today, asker)
    return Briefing(text, estimate_tokens(text), tuple(lines))
