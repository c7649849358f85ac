"""What a question wants, and which version of a changed fact it is about."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from runtime.language.dates import Period, period_in
from runtime.revision.claims import Claim
from runtime.revision.cues import lowered
from runtime.revision.lexicon import QUESTIONS, SLOT_CLUES, SLOT_NOUNS
from vault.terms import terms

_KINDS = ("number", "day", "time", "place", "name", "colour")
_VIEWS = ("ever", "first", "previous", "after")


@dataclass(frozen=True, slots=True)
class Asked:
    """`view` is "now", "then" (see `period`), "first", "previous", "after" or "ever"."""

    terms: frozenset[str]
    kinds: frozenset[str]
    view: str
    period: Period | None
    past_tense: bool

    @classmethod
    def of(cls, question: str, now: datetime) -> Self:
        low = lowered(question).strip()
        has = {name for name, pattern in QUESTIONS.items() if pattern.search(low)}
        period = period_in(question, now) if "past_tense" in has else None
        view = next((view for view in _VIEWS if view in has), "then" if period else "now")
        if view != "ever" and "past_tense" not in has and not has & {"first", "previous"}:
            view = "now"
        elif view != "now" and "present" in has:
            view = "ever"
        return cls(
            frozenset(terms(question)), frozenset(has.intersection(_KINDS)), view, period, "past_tense" in has
        )

    def overlap(self, claim: Claim) -> frozenset[str]:
        """The question's terms that a claim speaks to, in its own words or as its attribute."""
        clause = claim.clause
        nouns = (noun for noun, slot in SLOT_NOUNS.items() if slot == clause.relation)
        return self.terms & {*clause.terms, clause.relation, *SLOT_CLUES.get(clause.relation, ()), *nouns}

    def names_value_of(self, claim: Claim, others: Sequence[Claim]) -> bool:
        own = claim.clause.object.difference(*(other.clause.object for other in others if other is not claim))
        return bool(own & self.terms)

    def pick(self, chain: Sequence[Claim]) -> list[Claim]:
        """The versions asked about, out of all versions of a fact, oldest first."""
        stated = [claim for claim in chain if "negative" not in claim.clause.cues] or list(chain)
        named = next(
            (index for index, claim in enumerate(stated) if self.names_value_of(claim, stated)), None
        )
        if self.view == "ever":
            return stated[::-1]
        if self.view == "first":
            return stated[:1]
        if self.view == "after":
            return stated[-1:] if named is None else stated[named + 1 :][:1] or [stated[named]]
        if self.period and self.view == "then":
            return _in_force(chain, self.period)
        if named is not None:
            return [stated[max(0, named - 1)]]
        return stated[-1:] if stated[-1] is not chain[-1] else [stated[max(0, len(stated) - 2)]]


def _in_force(chain: Sequence[Claim], period: Period) -> list[Claim]:
    """The version that held when the period began and those that came in during it, newest first."""

    def since(claim: Claim) -> datetime:
        year = claim.clause.year
        return datetime(year, 1, 1, tzinfo=period.start.tzinfo) if year else claim.memory.at

    began = [claim for claim in chain if since(claim) <= period.start][-1:]
    during = [claim for claim in chain if period.start < since(claim) < period.end]
    corrected = {claim.answers for claim in during}
    return [claim for claim in began + during if claim.key not in corrected][::-1] or [chain[0]]
