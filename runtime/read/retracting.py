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


def own_excerpts(
    question: Question, offers: Iterable[Offer], searcher: Searcher, inputs: TurnInputs
) -> Excerpts:
    """Only the speaker's own messages in their own space can be taken back."""
    asker, vault = inputs.request.speaker, searcher.vaults[0]

    def is_own(memory: Memory) -> bool:
        return memory.role == "user" and memory.speaker == asker and vault.get(memory.id) is not None

    last = _just_said(searcher, inputs)
    first = [Offer(searcher.unranked(last), ((0, 1),), 0.0)] if last else []
    own = (each for each in (*first, *offers) if is_own(each.hit.memory))
    return excerpts_of(question, own, asker, searcher)


def retracted(excerpts: Excerpts, searcher: Searcher, inputs: TurnInputs) -> list[Statement]:
    """ "Forget that" means what was just said."""
    reader, last = inputs.models.trained, _just_said(searcher, inputs)
    lines = [each for each in excerpts.lines if each.evidence]
    if reader is None or not lines:
        return []
    marking = reader.read(inputs.utterance.tells, [each.text for each in lines])
    marks = [mark for mark in marking.marks if mark.odds > 0] or marking.marks[:1]
    chosen = {lines[mark.line]: None for mark in marks if mark.end or lines[mark.line].memory == last}
    return [each.evidence[0] for each in chosen][:_MOST] if marking.grounds > _SURE else []


def _just_said(searcher: Searcher, inputs: TurnInputs) -> Memory | None:
    """The last memory, if of this session; or, since many callers send none, of the last minutes."""
    last = searcher.vaults[0].newest()
    recent = last and (last.session == inputs.session or abs(inputs.at - last.at).total_seconds() < 600)
    return last if recent else None
