"""Finds the claims that revise a claim, or that it revises, at a cost that does not grow with the vault."""

from collections.abc import Iterator

from runtime.revision.claims import NEARBY_MEMORIES, Claim, ClaimReader, Key
from runtime.revision.cues import is_correction, speaks_of_change
from runtime.revision.lexicon import PERSONAL_KINDS, SLOT_CLUES, term_set
from runtime.revision.rules import revises
from runtime.revision.rules.identity import Context
from runtime.revision.rules.replacements import HABITS
from vault.records import Memory
from vault.store import VaultStore

_RAREST_TERMS = 3
_PASSAGES_PER_TERM = 12
_FOLLOWING_CHARACTERS = 300
_LINKED_CHARACTERS = 4000
_LONGEST_CHAIN = 24
_SWITCHES = tuple(term_set("switches"))


class Revisions:
    """The revisions around claims, in one unchanged state of a vault."""

    def __init__(self, vault: VaultStore) -> None:
        self.vault = vault
        self.reader = ClaimReader(vault)
        self._context = Context(self.reader)
        self._related: dict[Key, list[Claim]] = {}
        self._found: dict[tuple[str, str, str | None], list[Claim]] = {}

    def revises(self, new: Claim, old: Claim) -> bool:
        return revises(new, old, self._context)

    def newer(self, claim: Claim) -> list[Claim]:
        return [other for other in self._candidates(claim) if self.revises(other, claim)]

    def older(self, claim: Claim) -> list[Claim]:
        return [other for other in self._candidates(claim) if self.revises(claim, other)]

    def latest(self, claim: Claim) -> list[Claim]:
        """What holds in place of a claim today, newest first. Empty if it still holds itself."""
        seen, ends, frontier = {claim.key}, [], self.newer(claim)
        while frontier and len(seen) < _LONGEST_CHAIN:
            frontier.sort(key=lambda other: other.when)
            other = frontier.pop()
            if other.key not in seen:
                seen.add(other.key)
                later = self.newer(other)
                frontier += later
                ends += [] if later else [other]
        return ends

    def chain(self, claim: Claim) -> list[Claim]:
        """Every version of a claim, itself included, oldest first."""
        versions, frontier = {claim.key: claim}, [claim]
        while frontier and len(versions) < _LONGEST_CHAIN:
            version = frontier.pop()
            for other in (*self.newer(version), *self.older(version)):
                if other.key not in versions:
                    versions[other.key] = other
                    frontier.append(other)
        return sorted(versions.values(), key=_in_force_from)

    def _candidates(self, claim: Claim) -> list[Claim]:
        if claim.key not in self._related:
            found = (*self._nearby(claim), *self._linked(claim), *self._by_keyword(claim))
            self._related[claim.key] = list({other.key: other for other in found}.values())
        return self._related[claim.key]

    def _nearby(self, claim: Claim) -> Iterator[Claim]:
        memory, start = claim.memory, claim.sentence[0]
        yield from self.reader.claims(memory, start, claim.sentence[1] + _FOLLOWING_CHARACTERS)
        if claim.clause.cues & {"correction", "change"}:
            yield from self.reader.before(claim)
        for any_session in (False, True):
            for later in self.vault.following(memory.id, NEARBY_MEMORIES, any_session=any_session):
                if _could_bear_on(later, claim) and _signals(later.text[:_FOLLOWING_CHARACTERS]):
                    yield from self.reader.claims(later, 0, _FOLLOWING_CHARACTERS)

    def _linked(self, claim: Claim) -> Iterator[Claim]:
        for link in self.vault.links(claim.memory.id):
            other = self.vault.get(link.older if link.newer == claim.memory.id else link.newer)
            if other:
                yield from self.reader.claims(other, 0, _LINKED_CHARACTERS)

    def _by_keyword(self, claim: Claim) -> Iterator[Claim]:
        clause = claim.clause
        is_event = "past" in clause.cues and clause.relation not in SLOT_CLUES and not clause.values
        if not clause.relation or "doubt" in clause.cues or is_event:
            return
        own = sorted(clause.terms | clause.subject.terms, key=lambda term: (self.vault.frequency(term), term))
        shared = [term for term in own if self.vault.frequency(term) > 1][:_RAREST_TERMS]
        clues = SLOT_CLUES.get(clause.relation, _SWITCHES if clause.relation in HABITS else ())
        if clause.subject.is_person and clause.relation == "be":  # "I'm vegetarian": look for the other diets
            clues = (
                *clues,
                *(term for kind in sorted(clause.kinds) for term in PERSONAL_KINDS.get(kind, ())),
            )
        subject = (clause.subject.head, *sorted(self._context.names(claim)))
        for term in dict.fromkeys(filter(None, (*shared, *subject, *sorted(clues)))):
            yield from self._holding(term, claim)

    def _holding(self, term: str, claim: Claim) -> list[Claim]:
        key = (term, claim.memory.role, claim.memory.title)
        if key not in self._found:
            self._found[key] = [
                other
                for memory, start, end in self.vault.holding(term, _PASSAGES_PER_TERM)
                if _could_bear_on(memory, claim)
                for other in self.reader.holding(memory, start, end, term)
            ]
        return self._found[key]


def _could_bear_on(memory: Memory, claim: Claim) -> bool:
    """Spares reading what `same_voice` would turn away."""
    if memory.role == claim.memory.role:
        return memory.role in ("user", "assistant") and memory.title == claim.memory.title
    return "assistant" not in (memory.role, claim.memory.role)


def _signals(text: str) -> bool:
    return is_correction(text) or speaks_of_change(text)


def _in_force_from(claim: Claim) -> tuple[object, ...]:
    """A look back ("I used to", "in 2015") goes before what was said in the present tense."""
    looks_back = bool(claim.clause.cues & {"former", "past"}) and claim.clause.relation in SLOT_CLUES
    return claim.clause.year or claim.memory.at.year, not looks_back, claim.when
