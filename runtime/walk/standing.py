"""Which candidates still stand once changed facts are settled."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from runtime.revision import Settled, Statement, settle
from runtime.shelf import Shelf
from runtime.support.candidate import Candidate
from runtime.support.excerpts import Excerpt, Sentence
from runtime.understand.question import Question


@dataclass(frozen=True)
class Standing:
    """`candidates` hold for the time asked about, best first; `alongside` are true together with the best."""

    candidates: Sequence[Candidate]
    alongside: Sequence[Candidate]
    settled: Settled


def what_stands(
    question: Question,
    own: Sequence[Candidate],
    answering: Sentence | None,
    shelf: Shelf,
    now: datetime,
    bystanders: Container[Candidate] = (),
) -> Standing:
    """Each candidate is settled by its key sentence; the best by the `answering` one, if the reader
    found one. `bystanders` are as in `settle`."""
    origins: dict[Statement, Candidate] = {}
    for candidate in own:
        sentence = answering if answering and not origins else candidate.excerpt.key
        origins.setdefault(statement_of(sentence, candidate.relevance, shelf), candidate)
    passing = [statement for statement, candidate in origins.items() if candidate in bystanders]
    settled = settle(question.text, list(origins), shelf.vaults[0], now, passing)
    standing = {each: _candidate_for(each, settled, origins) for each in settled.current}
    alongside = [standing[each] for each in settled.alongside if each in standing]
    return Standing(list(standing.values()) or own[:1], alongside, settled)


def has_stale_bridge(question: Question, candidate: Candidate, shelf: Shelf, now: datetime) -> bool:
    """Where "my manager is Ada" has been revised, what the walk found about Ada is no answer."""
    bridge = (statement_of(each, candidate.relevance, shelf) for each in candidate.excerpt.bridge)
    return any(settle(question.text, [each], shelf.vaults[0], now).displaced for each in bridge)


def statement_of(sentence: Sentence, score: float, shelf: Shelf) -> Statement:
    order = shelf.vault_of(sentence.memory).order(sentence.memory.id)
    return Statement(sentence.memory, sentence.start, sentence.end, score, order)


def _candidate_for(statement: Statement, settled: Settled, origins: dict[Statement, Candidate]) -> Candidate:
    """A revision, or what is left of a partly revised message, takes the place of the candidate
    that it came from."""
    memory = statement.memory
    if statement in origins and all(old.memory.id != memory.id for old, _ in settled.superseded):
        return origins[statement]
    replaced = {
        old.memory.id for old, new in (*settled.superseded, *settled.displaced) if new.memory.id == memory.id
    }
    related = (each for said, each in origins.items() if said.memory.id in replaced | {memory.id})
    origin = next(related, next(iter(origins.values())))
    sentence = Sentence(memory, statement.start, statement.end)
    hit = replace(origin.excerpt.hit, memory=memory, spans=((statement.start, statement.end),), further=())
    bridge = tuple(each for each in origin.excerpt.bridge if each.memory.id not in replaced)
    return replace(origin, excerpt=Excerpt(hit, (sentence,), sentence, bridge=bridge))
