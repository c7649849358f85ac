"""Claims: clauses in their context, with pronouns and clipped corrections filled in from what went before."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import islice

from runtime.revision.cues import lead_in, lowered
from runtime.revision.ellipsis import completed, is_clipped
from runtime.revision.grammar import clauses_of
from runtime.revision.grammar.clause import Clause
from runtime.revision.grammar.subjects import Subject
from runtime.revision.sentences import Sentence, within
from vault.records import Memory
from vault.store import VaultStore
from vault.terms import fold

Key = tuple[str, int]

NEARBY_MEMORIES = 4
_NEARBY_CLAUSES = 6
_NEARBY_CHARACTERS = 1000
_FRESH = timedelta(days=1)
_THIRD_PERSON = frozenset(["his", "her", "their"])
_LONGEST_LEAD_IN = 50
_LAST_SENTENCE = re.compile(r"(?:^|[.!?\n]\s*)(\w[^.!?\n]*)[.!\s]*$")
_LONGEST_CHAIN = 12


@dataclass(frozen=True, slots=True, eq=False)
class Claim:
    """`answers` is the claim that a clipped correction ("Sorry, 641") was completed from."""

    memory: Memory
    order: int
    sentence: tuple[int, int]
    clause: Clause
    answers: Key | None = None

    @property
    def span(self) -> tuple[int, int]:
        return self.sentence[0] + self.clause.start, self.sentence[0] + self.clause.end

    @property
    def key(self) -> Key:
        return self.memory.id, self.sentence[0] + self.clause.start

    @property
    def when(self) -> tuple[datetime, int, int]:
        return self.memory.at, self.order, self.sentence[0] + self.clause.start

    @property
    def speaker(self) -> str:
        return fold(self.memory.speaker or "")


class ClaimReader:
    """Reads claims from a vault, each once. It holds for one unchanged state of that vault."""

    def __init__(self, vault: VaultStore) -> None:
        self.vault = vault
        self._unresolved: dict[Key, list[Claim]] = {}
        self._claims: dict[Key, Claim] = {}

    def claims(self, memory: Memory, start: int, end: int) -> list[Claim]:
        """The claims of the sentences that overlap a span."""
        return [claim for sentence in within(memory.text, start, end) for claim in self.of(memory, sentence)]

    def of(self, memory: Memory, sentence: Sentence) -> list[Claim]:
        return [self._resolved(raw, 0) for raw in self._raw(memory, sentence)]

    def before(self, claim: Claim) -> Iterator[Claim]:
        """The few claims said just before this one, nearest first."""
        return (self._resolved(raw, 0) for raw in self._earlier(claim))

    def _raw(self, memory: Memory, sentence: Sentence) -> list[Claim]:
        start, end, _ = sentence
        if (memory.id, start) not in self._unresolved:
            order, clauses = self.vault.order(memory.id), clauses_of(memory.text[start:end])
            self._unresolved[memory.id, start] = [
                Claim(memory, order, (start, end), clause) for clause in clauses
            ]
        return self._unresolved[memory.id, start]

    def _earlier(self, claim: Claim) -> Iterator[Claim]:
        def backwards(memory: Memory, end: int) -> Iterator[Claim]:
            for sentence in reversed(within(memory.text, end - _NEARBY_CHARACTERS, end)):
                yield from (raw for raw in reversed(self._raw(memory, sentence)) if raw.span[0] < end)

        def every() -> Iterator[Claim]:
            yield from backwards(claim.memory, claim.span[0])
            for memory in self._previous(claim.memory):
                yield from backwards(memory, len(memory.text))

        return islice(every(), _NEARBY_CLAUSES)

    def _previous(self, memory: Memory) -> list[Memory]:
        """A turn that names no session opens one, so a session's first message follows on from the log."""
        previous = self.vault.preceding(memory.id, NEARBY_MEMORIES) or self.vault.preceding(
            memory.id, NEARBY_MEMORIES, any_session=True
        )
        alike = [
            m for m in previous if (m.role, m.title) == (memory.role, memory.title) and m.at <= memory.at
        ]
        return alike[:1] + [m for m in alike[1:] if memory.at - m.at <= _FRESH]

    def _resolved(self, raw: Claim, depth: int) -> Claim:
        if raw.key not in self._claims:
            self._claims[raw.key] = raw if depth > _LONGEST_CHAIN else self._in_context(raw, depth + 1)
        return self._claims[raw.key]

    def _in_context(self, claim: Claim, depth: int) -> Claim:
        claim = self._with_carried_cues(claim)
        clause = claim.clause
        earlier = (self._resolved(raw, depth) for raw in self._earlier(claim))
        if clause.subject.form == "person pronoun" or clause.subject.possessor & _THIRD_PERSON:
            person = next(filter(None, map(_person_in, earlier)), None)
            return replace(claim, clause=_about(person, clause)) if person else claim
        closes_message = claim.span[1] >= len(claim.memory.text) - 1
        if is_clipped(clause, closes_message):
            for distance, old in enumerate(c for c in earlier if c.clause.terms and _may_answer(claim, c)):
                if whole := completed(clause, old.clause, adjacent=distance == 0):
                    return replace(claim, clause=whole, answers=old.key)
        return claim

    def _with_carried_cues(self, claim: Claim) -> Claim:
        """In "That's wrong. It's Friday." the second sentence is the correction."""
        if claim.clause.start or not claim.sentence[0]:
            return claim
        opening = lowered(claim.memory.text[max(0, claim.sentence[0] - _LONGEST_LEAD_IN) : claim.sentence[0]])
        last = _LAST_SENTENCE.search(opening)
        read, cues = lead_in(last[1]) if last else (0, set())
        if not last or read < len(last[1]):
            return claim
        return replace(
            claim, clause=replace(claim.clause, cues=claim.clause.cues | (cues & {"correction", "change"}))
        )


def _person_in(claim: Claim) -> Subject | None:
    subject = claim.clause.subject
    return subject if subject.is_person and subject.terms else None


def _about(person: Subject, clause: Clause) -> Clause:
    """The clause with "she" or "her" replaced by the person meant."""
    own = clause.subject
    if own.terms:
        person = Subject(person.form, own.terms | person.terms, own.head, person.terms, person.names)
    return replace(clause, subject=person)


def _may_answer(new: Claim, old: Claim) -> bool:
    return new.speaker == old.speaker or old.clause.subject.form in ("the", "bare")
