"""What a trail comes to: the statements that answer its question, or the reason why none does."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from runtime.revision import Statement
from runtime.shelf import Shelf
from runtime.support.answer_kinds import holds_kind, is_another_time, is_echo
from runtime.support.candidate import Candidate
from runtime.support.excerpts import Sentence
from runtime.support.judge import Judge
from runtime.support.reading import Answer
from runtime.support.verdict import Verdict, assess
from runtime.understand.question import Question
from runtime.walk.answers import joined, short_answer
from runtime.walk.gathering import gather, may_join
from runtime.walk.standing import Standing, has_stale_bridge, statement_of, what_stands

READING = 0.15
RIGHT_KIND = 1.5
OTHER_TIME = 4.0
ECHO = 1.0
CLOSE_CALL = 1.6
_MOST_READ = 2
_DOUBTFUL = -3.0


@dataclass(frozen=True)
class Finding:
    """`evidence` is cited, best first, and empty on a refusal.

    `episodes` are the other statements that hold.
    """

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
    merit = {each: _merit(question, each) for each in candidates if each.about}
    close, others = _contenders(question, merit, shelf, now)
    own = [*_after_reading(question, close, merit, judge), *others]
    best, answer = (own[0], judge.read(question, own[:1])[0]) if own else (None, None)
    verdict = assess(question, candidates, judge.vocabulary, strictness, best=best, answer=answer)
    if verdict.reason:
        return Finding(question, verdict)
    bystanders = [each for each in own[1:] if not may_join(question, each)]
    standing = what_stands(question, own, answer.sentence if answer else None, shelf, now, bystanders)
    evidence, answers = _evidence(question, standing, shelf, judge)
    cited = {(each.memory.id, each.start): each for each in evidence}
    episodes = tuple(each for each in standing.settled.current if (each.memory.id, each.start) not in cited)
    return Finding(
        question, verdict, joined(answers), tuple(cited.values()), episodes, standing.settled.superseded
    )


def _merit(question: Question, candidate: Candidate) -> float:
    return (
        candidate.strength
        + RIGHT_KIND * holds_kind(question, candidate)
        - OTHER_TIME * (candidate.note and is_another_time(question, candidate))
    )


def _contenders(
    question: Question, merit: Mapping[Candidate, float], shelf: Shelf, now: datetime
) -> tuple[list[Candidate], list[Candidate]]:
    """The few that are close to the best, and the others. One that was reached over a bridge stays only if
    it may be cited and its bridge still holds."""
    close: list[Candidate] = []
    others: list[Candidate] = []
    for each in sorted(merit, key=lambda each: -merit[each]):
        near = not close or (len(close) < _MOST_READ and merit[close[0]] - merit[each] < CLOSE_CALL)
        if not each.excerpt.bridge or (
            (near or may_join(question, each)) and not has_stale_bridge(question, each, shelf, now)
        ):
            (close if near else others).append(each)
    return close, others


def _after_reading(
    question: Question, close: Sequence[Candidate], merit: Mapping[Candidate, float], judge: Judge
) -> list[Candidate]:
    """The reader decides a close call."""
    read = {each: merit[each] for each in close}
    for candidate, answer in zip(close, judge.read(question, close), strict=True):
        if answer:
            read[candidate] += READING * answer.margin - ECHO * is_echo(question, candidate.excerpt, answer)
    return sorted(close, key=lambda each: -read[each])


def _evidence(
    question: Question, standing: Standing, shelf: Shelf, judge: Judge
) -> tuple[list[Statement], list[str]]:
    """What to cite and the short answers in it.

    A further item of a list is dropped if the reader doubts it.
    """
    chosen = gather(question, standing, judge.vocabulary)
    evidence: list[Statement] = []
    answers = []
    for candidate, answer in zip(chosen, judge.read(question, chosen), strict=True):
        if evidence and answer and answer.margin < _DOUBTFUL and not candidate.note:
            continue
        sentence = answer.sentence if answer else candidate.excerpt.key
        answers.append(short_answer(question, sentence, answer.span if answer else None))
        evidence += [
            statement_of(each, candidate.relevance, shelf) for each in _cited(question, candidate, answer)
        ]
    return evidence, list(filter(None, answers))


def _cited(question: Question, candidate: Candidate, answer: Answer | None) -> list[Sentence]:
    """The answering sentence, then any that ties it to the question."""
    excerpt = candidate.excerpt
    sentence = answer.sentence if answer else excerpt.key
    ties = [
        each
        for each in (excerpt.key, *excerpt.context)
        if not each.asks and not each.terms.isdisjoint(question.terms)
    ]
    explained = not excerpt.bridge and not sentence.terms.isdisjoint(question.terms)
    needed = [each for each in ties if each is not excerpt.key or not explained]
    if (
        answer is None
    ):  # without the reader, any sentence with a further word of the question may be the answer
        needed += [
            each for each in excerpt.sentences if (each.terms - sentence.terms).intersection(question.terms)
        ][:2]
    return list(dict.fromkeys([sentence, *needed, *reversed(excerpt.bridge)]))
