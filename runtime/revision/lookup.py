"""Finds the claims that revise a claim, or that it revises, at a cost that does not grow with the vault."""

from collections.abc import Iterator
from functools import lru_cache

from runtime.revision.claims import NEARBY_MEMORIES, Claim, ClaimReader, Key
from runtime.revision.cues import is_correction, speaks_of_change
from runtime.revision.grammar.clause import Clause
from runtime.revision.lexicon import PERSONAL_KINDS, SLOT_CLUES, term_set
from runtime.revision.rules import adds_to, revises
from runtime.revision.rules.identity import Context
from runtime.revision.rules.replacements import HABITS
from runtime.revision.sentences import holding
from vault.records import Memory
from vault.store import VaultStore
from vault.terms import fold

_RAREST_TERMS = 3
_PASSAGES_PER_TERM = 12
_FOLLOWING_CHARACTERS = 300
_LINKED_CHARACTERS = 4000
_TERSE_TERMS = 5
_LONGEST_CHAIN = 24
_SWITCHES = tuple(term_set("switches"))


class Revisions:
    """The revisions around claims, in one unchanged state of a vault."""

    def __init__(self, vault: VaultStore) -> None:
        self.vault = vault
        self.reader = ClaimReader(vault)
        self._context = Context(self.reader)
        self._related: dict[tuple[Key, bool], list[Claim]] = {}
        self._signalling: dict[str, list[Memory]] = {}
        self._passages: dict[str, list[tuple[Memory, int, int]]] = {}

    def revises(self, new: Claim, old: Claim) -> bool:
        return revises(new, old, self._context)

    def adds_to(self, new: Claim, old: Claim) -> bool:
        return adds_to(new, old, self._context)

    def newer(self, claim: Claim) -> list[Claim]:
        candidates = self._candidates(claim, later_only=not _may_look_back(claim.clause))
        return [other for other in candidates if self.revises(other, claim)]

    def older(self, claim: Claim) -> list[Claim]:
        return [other for other in self._candidates(claim, later_only=False) if self.revises(claim, other)]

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

    def _candidates(self, claim: Claim, *, later_only: bool) -> list[Claim]:
        key = (claim.key, later_only)
        if key not in self._related:
            found = (*self._nearby(claim), *self._linked(claim), *self._by_keyword(claim, later_only))
            self._related[key] = list({other.key: other for other in found}.values())
        return self._related[key]

    def _nearby(self, claim: Claim) -> Iterator[Claim]:
        memory, start = claim.memory, claim.sentence[0]
        end = claim.sentence[1] + _FOLLOWING_CHARACTERS
        if _signals(memory.text[start:end]):
            yield from self.reader.claims(memory, start, end)
        if claim.clause.cues & {"correction", "change"}:
            yield from self.reader.before(claim)
        for later in self._following(memory):
            if _could_bear_on(later, claim):
                yield from self.reader.claims(later, 0, _FOLLOWING_CHARACTERS)

    def _following(self, memory: Memory) -> list[Memory]:
        """Those of the next memories, in the session and in the log, that signal a correction or a change."""
        if memory.id not in self._signalling:
            later = self.vault.following(memory.id, NEARBY_MEMORIES)
            later += self.vault.following(memory.id, NEARBY_MEMORIES, any_session=True)
            self._signalling[memory.id] = [m for m in later if _signals(m.text[:_FOLLOWING_CHARACTERS])]
        return self._signalling[memory.id]

    def _linked(self, claim: Claim) -> Iterator[Claim]:
        for link in self.vault.links(claim.memory.id):
            other = self.vault.get(link.older if link.newer == claim.memory.id else link.newer)
            if other:
                yield from self.reader.claims(other, 0, _LINKED_CHARACTERS)

    def _by_keyword(self, claim: Claim, later_only: bool) -> Iterator[Claim]:
        clause = claim.clause
        if not _is_revisable(clause):
            return
        own = clause.terms | clause.subject.terms
        shared = sorted((count, term) for term in own if (count := self.vault.frequency(term)) > 1)
        clues = (clause.subject.head, *sorted(self._context.names(claim)), *sorted(_clues(clause)))
        for term in dict.fromkeys(filter(None, (*(term for _, term in shared[:_RAREST_TERMS]), *clues))):
            for memory, start, end in self._holding(term):
                if (later_only and memory.at < claim.memory.at) or not _could_bear_on(memory, claim):
                    continue
                for sentence in holding(memory.text, start, end, term):
                    first, last, said = sentence
                    promising = term in clues or len(said) <= _TERSE_TERMS or len(said & own) > 1
                    if promising or _signals(memory.text[first:last]):
                        yield from self.reader.of(memory, sentence)

    def _holding(self, term: str) -> list[tuple[Memory, int, int]]:
        if term not in self._passages:
            self._passages[term] = self.vault.holding(term, _PASSAGES_PER_TERM)
        return self._passages[term]


def _is_revisable(clause: Clause) -> bool:
    """Wishes, bare events and clauses about an unknown "it" are only ever corrected on the spot."""
    is_event = "past" in clause.cues and clause.relation not in SLOT_CLUES and not clause.values
    has_subject = clause.subject.form == "self" or bool(clause.subject.terms)
    return bool(clause.relation) and has_subject and not is_event and "doubt" not in clause.cues


def _may_look_back(clause: Clause) -> bool:
    """Only such a clause can give way to one that was said before it."""
    return clause.year is not None or not clause.cues.isdisjoint(("past", "former", "negative"))


def _clues(clause: Clause) -> Iterator[str]:
    """Terms that a revision may have although the clause has not."""
    yield from SLOT_CLUES.get(clause.relation, _SWITCHES if clause.relation in HABITS else ())
    if clause.subject.is_person and clause.relation == "be":  # "I'm vegetarian": the other diets
        yield from (term for kind in clause.kinds for term in PERSONAL_KINDS.get(kind, ()))


def _could_bear_on(memory: Memory, claim: Claim) -> bool:
    """Spares reading what the rules would turn away."""
    own = claim.memory
    if claim.clause.subject.form in ("self", "mine") and fold(memory.speaker or "") != claim.speaker:
        return False
    if memory.role == own.role:
        return memory.role in ("user", "assistant") and memory.title == own.title
    return "assistant" not in (memory.role, own.role)


@lru_cache(maxsize=4096)
def _signals(text: str) -> bool:
    return is_correction(text) or speaks_of_change(text)


def _in_force_from(claim: Claim) -> tuple[object, ...]:
    """A look back ("I used to", "in 2015") goes before what was said in the present tense."""
    looks_back = bool(claim.clause.cues & {"former", "past"}) and claim.clause.relation in SLOT_CLUES
    return claim.clause.year or claim.memory.at.year, not looks_back, claim.when
