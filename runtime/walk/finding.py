"""What a trail comes to: the statements that answer its question, or the reason why none does."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from runtime.language.question import Question
from runtime.models.judges import Reading
from runtime.revision import Settled, Statement, settle
from runtime.shelf import Shelf
from runtime.support.coverage import Coverage
from runtime.support.excerpts import Excerpt, Sentence
from runtime.support.judge import Candidate, Judge
from runtime.support.signals import holds_kind
from runtime.support.verdict import Verdict, assess
from runtime.walk.answers import short_answer
from vault.terms import terms

READING = 0.1
CLOSE_CALL = 1.5
MOST_GATHERED = 5
LIST_REACH = 2.0
_ADDITIVE = re.compile(r"\b(?:also|too|as well|another)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Finding:
    """`evidence` is cited, best first, and empty on a refusal. `episodes` are the other statements that hold."""

    question: Question
    verdict: Verdict
    answer: str | None = None
    evidence: tuple[Statement, ...] = ()
    episodes: tuple[Statement, ...] = ()
    superseded: tuple[tuple[Statement, Statement], ...] = ()


def conclude(
    question: Question,
    candidates: Sequence[Candidate],
    shelf: Shelf,
    judge: Judge,
    strictness: float,
    now: datetime,
) -> Finding:
    """Support is judged on what was recalled; the answer comes from what still holds after any revisions."""
    own = _after_reading(question, [each for each in candidates if each.about], judge)
    if not own:
        return Finding(question, assess(question, candidates, judge.vocabulary, strictness))
    reading = judge.read(question, own[:1])[0]
    verdict = assess(
        question, candidates, judge.vocabulary, strictness, best=own[0], margin=reading and reading.margin
    )
    if verdict.reason:
        return Finding(question, verdict)
    origins = _statements(question, own, shelf, judge)
    settled = settle(question.text, list(origins), shelf.vaults[0], now)
    standing = _standing(settled, origins)
    together = [standing[each] for each in settled.alongside if each in standing]
    chosen = list(dict.fromkeys([*_gather(question, list(standing.values()) or own, judge), *together]))[
        :MOST_GATHERED
    ]
    evidence, answers = [], []
    for candidate, read in zip(chosen, judge.read(question, chosen), strict=True):
        sentence, span = (
            candidate.excerpt.locate(read.start, read.end) if read else (candidate.excerpt.key, None)
        )
        answers.append(short_answer(question, sentence, span))
        evidence += [
            _statement(each, candidate.relevance, shelf) for each in _cited(sentence, candidate, question)
        ]
    unique = {(each.memory.id, each.start): each for each in evidence}
    episodes = tuple(each for each in settled.current if (each.memory.id, each.start) not in unique)
    answer = ", ".join({each.lower(): each for each in answers if each}.values()) or None
    return Finding(question, verdict, answer, tuple(unique.values()), episodes, settled.superseded)


def settled(
    question: Question, candidates: Sequence[Candidate], shelf: Shelf, judge: Judge, now: datetime
) -> Settled:
    """The revisions among the candidates, without the reader or a verdict."""
    statements = [_statement(each.excerpt.key, each.relevance, shelf) for each in candidates if each.about]
    return settle(question.text, statements, shelf.vaults[0], now)


def _after_reading(question: Question, own: list[Candidate], judge: Judge) -> list[Candidate]:
    """Those with the right kind of answer first. The reader decides a close call between the best two."""

    def standing(candidate: Candidate, reading: Reading | None = None) -> float:
        return (
            candidate.strength
            + 1.5 * holds_kind(question, candidate.excerpt)
            + (READING * reading.margin if reading else 0)
        )

    own = sorted(own, key=lambda each: -standing(each))
    if len(own) > 1 and standing(own[0]) - standing(own[1]) < CLOSE_CALL:
        first, second = judge.read(question, own[:2])
        if standing(own[1], second) > standing(own[0], first):
            return [own[1], own[0], *own[2:]]
    return own


def _statements(
    question: Question, own: Sequence[Candidate], shelf: Shelf, judge: Judge
) -> dict[Statement, Candidate]:
    """One sentence for each candidate: for the best, the one in which the reader found the answer."""
    reading = judge.read(question, own[:1])[0]
    first = own[0].excerpt.locate(reading.start, reading.end)[0] if reading else own[0].excerpt.key
    sentences = [first, *(each.excerpt.key for each in own[1:])]
    found: dict[Statement, Candidate] = {}
    for sentence, candidate in zip(sentences, own, strict=True):
        found.setdefault(_statement(sentence, candidate.relevance, shelf), candidate)
    return found


def _standing(settled: Settled, origins: dict[Statement, Candidate]) -> dict[Statement, Candidate]:
    """A candidate for each current statement. A revision stands in for the candidate that it replaced."""
    replaced = {(new.memory.id): old for old, new in (*settled.superseded, *settled.displaced)}
    standing = {}
    for statement in settled.current:
        if statement in origins and all(
            old.memory.id != statement.memory.id for old, _ in settled.superseded
        ):
            standing[statement] = origins[statement]
            continue
        source = replaced.get(statement.memory.id, statement).memory
        origin = next(
            (each for each in origins.values() if each.excerpt.hit.memory.id == source.id),
            next(iter(origins.values())),
        )
        sentence = Sentence(statement.memory, statement.start, statement.end)
        hit = replace(origin.excerpt.hit, memory=statement.memory, spans=((statement.start, statement.end),))
        standing[statement] = replace(
            origin, excerpt=Excerpt(hit, (sentence,), sentence, origin.excerpt.context if origin.hops else ())
        )
    return standing


def _gather(question: Question, standing: Sequence[Candidate], judge: Judge) -> list[Candidate]:
    """The best, and others where the question wants a list, joins two things, or a statement adds to it."""
    best, coverage = standing[0], Coverage(question, judge.vocabulary)
    chosen = [best]
    for candidate in standing[1:]:
        excerpt = candidate.excerpt
        told = frozenset().union(*(each.excerpt.terms for each in chosen))
        if (
            len(chosen) == MOST_GATHERED
            or excerpt.key.terms <= told
            or coverage.contradicted(excerpt.terms) > coverage.contradicted(best.excerpt.terms)
            and " and " not in question.text
        ):
            continue
        alike = candidate.coverage >= best.coverage - 0.15 and len(
            coverage.missing_names(excerpt.terms)
        ) <= len(coverage.missing_names(best.excerpt.terms))
        near = candidate.strength >= best.strength - LIST_REACH or candidate.coverage > 0.79
        adds = (
            candidate.coverage > 0.79
            and len(excerpt.text) < 120
            and bool(_ADDITIVE.search(f"{excerpt.key.text} {best.excerpt.key.text}"))
        )
        joined = (
            re.search(r"\b(?:and|or)\b", question.text)
            and len(excerpt.text) < 120
            and coverage.share(told | excerpt.terms) > coverage.share(told) + 0.15
        )
        if (alike and near and (question.several or adds)) or joined:
            chosen.append(candidate)
    return chosen


def _cited(sentence: Sentence, candidate: Candidate, question: Question) -> list[Sentence]:
    """The answering sentence, then any that says whom it is about."""
    excerpt = candidate.excerpt
    context = [
        each
        for each in reversed(excerpt.context)
        if not each.asks and (candidate.hops or not each.terms.isdisjoint(question.terms))
    ]
    unexplained = excerpt.key is not sentence and sentence.terms.isdisjoint(terms(question.text))
    return [
        sentence,
        *([excerpt.key] if unexplained and not excerpt.key.terms.isdisjoint(question.terms) else []),
        *context,
    ]


def _statement(sentence: Sentence, score: float, shelf: Shelf) -> Statement:
    order = shelf.vault_of(sentence.memory).order(sentence.memory.id)
    return Statement(sentence.memory, sentence.start, sentence.end, score, order)
