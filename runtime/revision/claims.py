"""Claims: clauses in their context, with pronouns and clipped corrections filled in from what went before."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import islice

from runtime.language.acts import acts
from runtime.revision.ellipsis import completed, is_clipped
from runtime.revision.grammar import clauses_of
from runtime.revision.grammar.clause import Clause
from runtime.revision.grammar.subjects import Subject
from vault.records import Memory
from vault.store import VaultStore
from vault.terms import fold, terms

Key = tuple[str, int]
Sentence = tuple[int, int, frozenset[str]]

NEARBY_MEMORIES = 4
_NEARBY_CLAUSES = 6
_FRESH = timedelta(days=1)
_THIRD_PERSON = frozenset(["his", "her", "their"])
_LONGEST_CHAIN = 12
_LONGEST_CACHED = 4000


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


@lru_cache(maxsize=2048)
def _told(text: str) -> tuple[Sentence, ...]:
    return tuple(
        (start, end, frozenset(terms(text[start:end]))) for (start, end), asks in acts(text) if not asks
    )


class ClaimReader:
    """Reads claims from a vault, each once. It holds for one unchanged state of that vault."""

    def __init__(self, vault: VaultStore) -> None:
        self.vault = vault
        self._sentences: dict[str, tuple[Sentence, ...]] = {}
        self._claims: dict[Key, Claim] = {}

    def sentences(self, memory: Memory) -> tuple[Sentence, ...]:
        """The sentences that tell something, with their terms."""
        if memory.id not in self._sentences:
            split = _told if len(memory.text) <= _LONGEST_CACHED else _told.__wrapped__
            self._sentences[memory.id] = split(memory.text)
        return self._sentences[memory.id]

    def claims(self, memory: Memory, start: int, end: int) -> list[Claim]:
        """The claims of the sentences that overlap a span."""
        sentences = self._within(memory, start, end)
        return [self._resolved(raw, 0) for sentence in sentences for raw in self._raw(memory, sentence)]

    def holding(self, memory: Memory, start: int, end: int, term: str) -> list[Claim]:
        """The claims of the last few sentences in a span that have a term."""
        sentences = [sentence for sentence in self._within(memory, start, end) if term in sentence[2]]
        return [claim for s in sentences[-_NEARBY_CLAUSES:] for claim in self.claims(memory, s[0], s[1])]

    def before(self, claim: Claim) -> Iterator[Claim]:
        """The few claims said just before this one, nearest first."""
        return (self._resolved(raw, 0) for raw in self._earlier(claim))

    def _within(self, memory: Memory, start: int, end: int) -> tuple[Sentence, ...]:
        sentences = self.sentences(memory)
        first = bisect_right(sentences, start, key=lambda sentence: sentence[1])
        return sentences[first : bisect_right(sentences, end - 1, key=lambda sentence: sentence[0])]

    def _raw(self, memory: Memory, sentence: Sentence) -> list[Claim]:
        start, end, _ = sentence
        order = self.vault.order(memory.id)
        return [Claim(memory, order, (start, end), clause) for clause in clauses_of(memory.text[start:end])]

    def _earlier(self, claim: Claim) -> Iterator[Claim]:
        def backwards(memory: Memory, sentences: tuple[Sentence, ...]) -> Iterator[Claim]:
            return (raw for sentence in reversed(sentences) for raw in reversed(self._raw(memory, sentence)))

        def every() -> Iterator[Claim]:
            own = self.sentences(claim.memory)
            upto = bisect_right(own, claim.sentence[0], key=lambda sentence: sentence[0])
            nearby = own[max(0, upto - _NEARBY_CLAUSES) : upto]
            yield from (raw for raw in backwards(claim.memory, nearby) if raw.key < claim.key)
            for memory in self._previous(claim.memory):
                yield from backwards(memory, self.sentences(memory))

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
        closes_message = claim.span[1] >= self.sentences(claim.memory)[-1][1]
        if is_clipped(clause, closes_message):
            for distance, old in enumerate(c for c in earlier if c.clause.terms and _may_answer(claim, c)):
                if whole := completed(clause, old.clause, adjacent=distance == 0):
                    return replace(claim, clause=whole, answers=old.key)
        return claim

    def _with_carried_cues(self, claim: Claim) -> Claim:
        """In "That's wrong. It's Friday." the second sentence is the correction."""
        if claim.key[1] == 0:
            return claim
        last = next(self._earlier(claim), None)
        if last is None or last.memory is not claim.memory or last.clause.terms:
            return claim
        cues = claim.clause.cues | (last.clause.cues & {"correction", "change"})
        return replace(claim, clause=replace(claim.clause, cues=cues))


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
