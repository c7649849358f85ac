"""The fallback where no rule sees a revision: of rival answers to a question, the newest goes first.

Nothing is dropped here, and a question about an event or about the past keeps its order.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from runtime.revision.asked import Asked
from runtime.revision.claims import Claim, ClaimReader
from runtime.revision.cues import lowered, speaks_of_change
from runtime.revision.grammar.values import Value, values_in
from runtime.revision.sentences import holding
from runtime.revision.statements import Statement
from vault.terms import terms

_NEAR_TIE = 1.5
_PASSAGES_PER_TERM = 24
_RAREST_TERMS = 6
_SHARED_TERMS = 0.5
_RESTATED = 0.7
# In a statement this short, a term of the question that is missing was left out for a reason.
_TERSE_TERMS = 8
_NEAR_CHARACTERS = 25


@dataclass(frozen=True, slots=True)
class _Answer:
    """A statement as an answer: the question's terms that it has, and its values of the kind wanted."""

    statement: Statement
    terms: frozenset[str]
    shared: frozenset[str]
    values: tuple[Value, ...]
    scored: bool

    @property
    def gives(self) -> frozenset[str]:
        return frozenset(term for value in self.values for term in terms(value.text))

    def around(self, value: Value) -> set[str]:
        return set(
            terms(self.statement.text[max(0, value.start - _NEAR_CHARACTERS) : value.end + _NEAR_CHARACTERS])
        )

    def unit(self, value: Value) -> list[str]:
        return terms(f"{value.text} {''.join(self.statement.text[value.end :].split()[:1])}")[-1:]


def newest_first(statements: Sequence[Statement], asked: Asked, reader: ClaimReader) -> Statement | None:
    """The statement that is to overtake the first, if any. It need not be among those given."""
    if not statements or asked.view != "now" or not _is_chat(statements[0], reader):
        return None
    if not (asked.about_state or asked.recent or asked.measures):
        return None
    best = _answer(statements[0], asked, scored=True)
    given = {
        (s.memory.id, s.start): _answer(s, asked, scored=True) for s in statements if _is_chat(s, reader)
    }
    others = [
        answer
        for answer in (dict(_looked_up(best, asked, reader)) | given).values()
        if (answer.statement.memory.speaker, answer.statement.memory.title) == _voice(best.statement)
    ]
    rivals = [other for other in others if _is_later(other, best) and _is_rival(other, best, asked, reader)]
    newest = max(
        rivals, key=lambda r: (r.statement.memory.at, len(r.shared), r.statement.order), default=best
    )
    winner = _first_telling(newest, others).statement
    return None if winner is statements[0] else replace(winner, score=statements[0].score)


def _is_chat(statement: Statement, reader: ClaimReader) -> bool:
    return statement.memory.role == "user" and reader.vault.get(statement.memory.id) is not None


def _voice(statement: Statement) -> tuple[str | None, str | None]:
    return statement.memory.speaker, statement.memory.title


def _answer(statement: Statement, asked: Asked, *, scored: bool) -> _Answer:
    text = statement.text
    own = frozenset(terms(text))
    values = values_in(text, lowered(text), 0, len(text)) if asked.measures else ()
    wanted = tuple(
        v for v in values if v.kind in asked.measures and not asked.terms.issuperset(terms(v.text))
    )
    return _Answer(statement, own, own & asked.topic, wanted, scored)


def _looked_up(best: _Answer, asked: Asked, reader: ClaimReader) -> Iterator[tuple[tuple[str, int], _Answer]]:
    """A passing remark ("... so that's six times now") matches too poorly to be recalled."""
    vault, old = reader.vault, best.statement.memory
    known = sorted((count, term) for term in asked.topic if (count := vault.frequency(term)) > 1)
    for _, term in known[:_RAREST_TERMS]:
        for memory, start, end in vault.holding(term, _PASSAGES_PER_TERM):
            if (memory.role, memory.speaker) == ("user", old.speaker) and memory.at >= old.at:
                for first, last, own in holding(memory.text, start, end, term):
                    if len(own & asked.topic) >= _SHARED_TERMS * len(best.shared):
                        statement = Statement(memory, first, last, 0.0, vault.order(memory.id))
                        yield (memory.id, first), _answer(statement, asked, scored=False)


def _is_later(other: _Answer, best: _Answer) -> bool:
    return other.statement.memory.at > best.statement.memory.at


def _is_rival(other: _Answer, best: _Answer, asked: Asked, reader: ClaimReader) -> bool:
    covers = other.shared >= best.shared
    if not covers and max(len(other.terms), len(best.terms)) <= _TERSE_TERMS:
        return False
    if any(name & best.terms and not name & other.terms for name in asked.names):
        return False
    new, old = (reader.claims(a.statement.memory, a.statement.start, a.statement.end) for a in (other, best))
    on_topic = [claim for claim in new if _is_on_topic(claim, best, asked)]
    if not on_topic:
        return False
    if _has_new_value(other, best):
        same_verb = {claim.clause.relation for claim in on_topic} & {claim.clause.relation for claim in old}
        return len(other.shared) > 1 or (covers and bool(same_verb))
    if speaks_of_change(other.statement.text) and len(other.shared) > max(len(best.shared), 1) and covers:
        return True
    near = other.scored and best.statement.score - other.statement.score <= _NEAR_TIE
    alike = (covers or (asked.recent and len(other.shared) > 1)) and bool(other.values) >= bool(best.values)
    return near and alike and asked.about_state


def _is_on_topic(claim: Claim, best: _Answer, asked: Asked) -> bool:
    """A clause that states something about the question's topic, and not of someone or something else."""
    clause = claim.clause
    subject = clause.subject
    known = subject.terms <= asked.terms | best.terms or subject.head in subject.names & asked.terms
    stranger = not known and (subject.form != "bare" or subject.is_person)
    unsure = "addition" in clause.cues or ("doubt" in clause.cues and "intention" not in clause.cues)
    return bool(clause.terms & asked.topic) and not stranger and not unsure


def _has_new_value(other: _Answer, best: _Answer) -> bool:
    """A different value that counts the same thing: it has the old one's unit, or the topic beside it."""
    if not best.values or len(other.shared & best.shared) < _SHARED_TERMS * len(best.shared):
        return False
    units = [best.unit(value) for value in best.values]
    fresh = (value for value in other.values if not best.gives.issuperset(terms(value.text)))
    return any(other.unit(value) in units or other.around(value) & other.shared for value in fresh)


def _first_telling(newest: _Answer, others: Sequence[_Answer]) -> _Answer:
    """What comes up again within one conversation is cited where it was first told."""

    def tells_it(other: _Answer) -> bool:
        if newest.values:
            return other.gives == newest.gives and other.shared >= newest.shared
        return other.scored and len(other.terms & newest.terms) >= _RESTATED * len(other.terms | newest.terms)

    memory = newest.statement.memory
    together = (
        o
        for o in others
        if (o.statement.memory.session, o.statement.memory.at) == (memory.session, memory.at)
    )
    first = min(filter(tells_it, together), key=lambda other: other.statement.order, default=newest)
    return first if memory.session and len(newest.terms) > _TERSE_TERMS else newest
