"""The hits that a walk may go on from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from runtime.retrieve.coverage import Coverage
from runtime.retrieve.statements import Statement, statements_in
from runtime.understand.question import Question
from vault.field import Hit
from vault.index.subjects import subject_key, subject_keys
from vault.terms import terms

CLOSE = 3.0
MOST_CANDIDATES = 6
COVERAGE, RECALL = 4.8, 0.7
_PASSAGES = 2


@dataclass(frozen=True, eq=False)
class Candidate:
    """`key` is the sentence that shares most with the question. `bridge` is how the walk came here.

    `key_terms` are those of both, and of the title. `terms` also has those of the other sentences.
    """

    hit: Hit
    sentences: Sequence[Statement]
    key: Statement
    bridge: tuple[Statement, ...]
    key_terms: frozenset[str]
    terms: frozenset[str]
    coverage: float
    recall: float

    @property
    def strength(self) -> float:
        return COVERAGE * self.coverage + RECALL * self.recall


def shortlist(question: Question, hits: Sequence[Hit], coverage: Coverage) -> list[Candidate]:
    """The hits that come close to the best, and one for each thing that the question names."""
    found: list[Candidate] = []
    for hit in hits:
        far = found and (len(found) >= MOST_CANDIDATES or hit.score < found[0].recall - CLOSE)
        named = hit.name in question.titles and all(each.hit.name != hit.name for each in found)
        if named or not far:
            found += candidate_of(question, hit, coverage)
    return sorted(found, key=lambda each: -each.strength)


def candidate_of(
    question: Question, hit: Hit, coverage: Coverage, bridge: tuple[Statement, ...] = ()
) -> Iterator[Candidate]:
    """None for a hit that only asks, or that is the assistant's own claim."""
    sentences = statements_in(hit.memory, hit.spans[:_PASSAGES])
    stating = [each for each in sentences if not each.asks]
    if stating and (question.about_assistant or hit.memory.role != "assistant"):
        key, *others = sorted(stating, key=lambda each: -coverage.share(each.terms))
        key_terms = key.terms.union(terms(hit.memory.title or ""), *(each.terms for each in bridge))
        near = key_terms.union(*(each.terms for each in others[:2]))
        yield Candidate(hit, stating, key, bridge, key_terms, near, coverage.share(near), hit.score)


def is_subject(hit: Hit, name: str) -> bool:
    """Whether the hit is titled with the name, or opens with it."""
    return subject_key(name) in subject_keys(hit.memory)
