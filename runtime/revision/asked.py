"""What a question wants, and which version of a changed fact it is about."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from runtime.revision.claims import Claim
from runtime.revision.cues import lowered
from runtime.revision.grammar.subjects import PADDING
from runtime.revision.grammar.values import values_in
from runtime.revision.lexicon import QUESTIONS, SLOT_CLUES, SLOT_NOUNS, term_set
from runtime.understand.dates import Period, period_in
from vault.terms import terms

_KINDS = ("number", "day", "time", "place", "name", "colour")
_ASKING = term_set("asking")
_NEXT_WORD = re.compile(r"\w+")
_VIEWS = ("ever", "first", "previous", "after")


@dataclass(frozen=True, slots=True)
class Asked:
    """`view` is "now", "then" (see `period`), "first", "previous", "after" or "ever".

    `names` has the terms of each name, number or date in the question.
    """

    terms: frozenset[str]
    names: tuple[frozenset[str], ...]
    kinds: frozenset[str]
    view: str
    period: Period | None
    past_tense: bool
    about_state: bool
    recent: bool

    @classmethod
    def of(cls, question: str, now: datetime, best_match: str = "") -> Self:
        """Words that the best match also has ("my old sneakers") name a thing and no time."""
        low = lowered(question).strip()
        found = {name: match for name, pattern in QUESTIONS.items() if (match := pattern.search(low))}
        has = {
            name for name, match in found.items() if not (name in _VIEWS and _is_quoted(match, best_match))
        }
        period = period_in(question, now) if "past_tense" in has else None
        return cls(
            terms=frozenset(terms(question)),
            names=tuple(
                frozenset(terms(value.text))
                for value in values_in(question, lowered(question), 0, len(question))
            ),
            kinds=frozenset(has.intersection(_KINDS)),
            view=_view(has, period),
            period=period,
            past_tense="past_tense" in has,
            about_state=not has & {"past_tense", "perfect"},
            recent="present" in has,
        )

    @property
    def topic(self) -> frozenset[str]:
        return self.terms - PADDING - _ASKING

    @property
    def measures(self) -> frozenset[str]:
        """The kinds wanted whose values get updated. What an event cost, or when it was, does not."""
        return frozenset() if self.past_tense else self.kinds - {"name", "place"}

    def overlap(self, claim: Claim) -> frozenset[str]:
        """The question's terms that a claim speaks to, in its own words or as its attribute."""
        clause = claim.clause
        nouns = (noun for noun, slot in SLOT_NOUNS.items() if slot == clause.relation)
        return self.terms & {*clause.terms, clause.relation, *SLOT_CLUES.get(clause.relation, ()), *nouns}

    def is_open_in(self, claim: Claim) -> bool:
        """Whether the question leaves a claim's object open, as "Do I like figs?" does not."""
        own = claim.clause.terms | set(terms(claim.speaker))
        return (
            self.terms <= own
            and bool(claim.clause.object - self.terms)
            and not self.kinds - {"name", "place"}
        )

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


def _is_quoted(match: re.Match[str], text: str) -> bool:
    phrase = match[0].split()[-1:] + _NEXT_WORD.findall(match.string[match.end() :])[:1]
    return (
        len(phrase) == 2
        and phrase[0] in ("old", "former", "first", "original")
        and " ".join(phrase) in lowered(text)
    )


def _view(has: set[str], period: Period | None) -> str:
    view = next((view for view in _VIEWS if view in has), "then" if period else "now")
    if view in ("first", "previous") and not has & {"past_tense", "past_version"}:
        return "now"  # "What do I need before the party?"
    if view == "after" and ("past_tense" not in has or "present" in has):
        return "now"
    return "ever" if view != "now" and "present" in has else view


def _in_force(chain: Sequence[Claim], period: Period) -> list[Claim]:
    """The version that held when the period began and those that came in during it, newest first."""

    def since(claim: Claim) -> datetime:
        year = claim.clause.year
        return datetime(year, 1, 1, tzinfo=period.start.tzinfo) if year else claim.memory.at

    began = [claim for claim in chain if since(claim) <= period.start][-1:]
    during = [claim for claim in chain if period.start < since(claim) < period.end]
    corrected = {claim.answers for claim in during}
    return [claim for claim in began + during if claim.key not in corrected][::-1] or [chain[0]]
