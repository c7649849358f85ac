"""Which memories a retraction takes back."""

from collections.abc import Iterable

from runtime.read.excerpts import Excerpts, excerpts_of
from runtime.retrieve.offers import Offer
from runtime.retrieve.searcher import Searcher
from runtime.retrieve.statements import Statement
from runtime.understand.question import Question
from runtime.understand.turn_inputs import TurnInputs
from vault.records import Memory

_SURE = 0.5
_MOST = 5


def retracted(
    question: Question, offers: Iterable[Offer], searcher: Searcher, inputs: TurnInputs
) -> list[Statement]:
    """Only the speaker's own messages in their own space. "Forget that" means the last of them."""
    reader, asker, vault = inputs.models.trained, inputs.request.speaker, searcher.vaults[0]

    def is_own(memory: Memory) -> bool:
        return memory.role == "user" and memory.speaker == asker and vault.get(memory.id) is not None

    last = vault.newest()
    first = [Offer(searcher.unranked(last), ((0, 1),), 0.0)] if last and _is_just_said(last, inputs) else []
    own = (each for each in (*first, *offers) if is_own(each.hit.memory))
    excerpts: Excerpts = excerpts_of(question, own, asker, searcher)
    lines = [each for each in excerpts.lines if each.evidence]
    if reader is None or not lines:
        return []
    marking = reader.read(inputs.utterance.tells, [each.text for each in lines])
    marks = [mark for mark in marking.marks if mark.odds > 0] or marking.marks[:1]
    chosen = {
        lines[mark.line]: None for mark in marks if mark.end or (first and lines[mark.line].memory == last)
    }
    return [each.evidence[0] for each in chosen][:_MOST] if marking.grounds > _SURE else []


def _is_just_said(memory: Memory, inputs: TurnInputs) -> bool:
    """In this session; or, since many callers send none, within the last minutes."""
    return memory.session == inputs.session or abs(inputs.at - memory.at).total_seconds() < 600
