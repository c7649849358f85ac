"""The briefing for an LLM's prompt. It holds whatever the turn would have cited without one."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from fieldwalk.values import Citation
from runtime.field import FieldState
from runtime.retrieve.briefing import Briefing, brief
from runtime.retrieve.origin import origin
from runtime.retrieve.searcher import Searcher
from runtime.retrieve.walk.ranking import Ranking
from runtime.understand.turn_inputs import TurnInputs

_AHEAD = 100.0


def brief_llm(
    field: FieldState, ranking: Ranking, searcher: Searcher, inputs: TurnInputs, cited: Sequence[Citation]
) -> Briefing:
    """What `/context` gives, unless that leaves out something `cited`, as a tight budget may."""
    budget = inputs.config.llm_evidence_tokens
    briefing = brief(field, ranking, searcher, inputs, budget)
    held = {line.memory.id: " ".join(line.quotes) for line in briefing.lines}
    if all(each.quote in held.get(each.memory_id, "") for each in cited):
        return briefing
    if inputs.told and any(each.memory_id == inputs.told.id for each in cited):
        inputs = replace(inputs, told=None)
    return brief(field, _cited_first(ranking, cited, searcher), searcher, inputs, budget)


def describe_briefing(briefing: Briefing) -> list[dict[str, Any]]:
    """For the trace: each quote as the log holds a citation, and its memory's role."""
    return [
        {
            "memory_id": memory.id,
            "space": line.space,
            "ref": memory.ref,
            "quote": quote,
            "speaker": memory.speaker,
            "role": memory.role,
            "at": memory.at.isoformat(),
            "day": memory.local.date().isoformat(),
            **asdict(origin(memory)),
        }
        for line in briefing.lines
        for memory in [line.memory]
        for quote in line.quotes
    ]


def _cited_first(ranking: Ranking, cited: Sequence[Citation], searcher: Searcher) -> Ranking:
    hits = {hit.memory.id: (hit, score) for hit, score in ranking.hits}
    ids = dict.fromkeys(each.memory_id for each in cited)
    memories = [memory for each in ids for vault in searcher.vaults if (memory := vault.get(each))]
    for place, memory in enumerate(memories):
        quotes = [each.quote for each in cited if each.memory_id == memory.id]
        spans = tuple((at, at + len(quote)) for quote in quotes for at in [max(memory.text.find(quote), 0)])
        hit = replace(searcher.unranked(memory), spans=spans, further=((0.0, 0.0),) * (len(spans) - 1))
        hits[memory.id] = hit, _AHEAD - place
    return replace(ranking, hits=sorted(hits.values(), key=lambda pair: -pair[1]))
