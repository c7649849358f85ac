"""The passages of documents that lead a ranking, put in order by the cross-encoder.

Recall finds the right section among its first few, but a manual has many that share a question's words.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from runtime.models.judges import Reranker
from runtime.retrieve.statements import Statement
from runtime.retrieve.worth import Weighed
from runtime.understand.phrasing import is_english
from runtime.understand.question import Question
from vault.field import Hit
from vault.index.subjects import full_title

JUDGED = 16
FURTHER_PASSAGE = 0.5
"""A long section matches in many places by chance, and would crowd out the next one."""
_UNRELATED, _UNTELLING = -11.5, -6.0
"""The cross-encoder's logit for a text on another matter, and the one that speaks for neither side."""
_NEAR_THE_BEST = 0.3
_OF_A_SECTION = 4
_LONGEST_QUESTION, _LONGEST_PROBLEM, _LONGEST_TITLE = 300, 200, 100


@dataclass(frozen=True)
class Shortlist:
    """Both are best first. A document is among the `hits` once for each of its passages.

    `passages` are those worth showing. Each one's score is what the cross-encoder adds to the log odds of
    grounds. Without that there is one, and it adds nothing.
    """

    hits: Sequence[Weighed]
    passages: tuple[Statement, ...] = ()


def with_passages_judged(question: Question, hits: Sequence[Weighed], reranker: Reranker | None) -> Shortlist:
    """Passages only change places with one another, so that no other kind of memory gains or loses."""
    parted = sorted((part for each in hits for part in _apart(*each)), key=lambda pair: -pair[1])
    places = [place for place, (hit, _) in enumerate(parted[:JUDGED]) if hit.memory.role == "document"]
    leading = [parted[place] for place in places]
    if not (leading and reranker and question.english and is_english(_titled(leading[0][0]))):
        return Shortlist(parted, tuple(Statement(hit.memory, *hit.spans[0]) for hit, _ in leading[:1]))
    fits = reranker.score([(_with_its_problem(question), _titled(hit)) for hit, _ in leading])
    ordered = sorted(zip(leading, fits, strict=True), key=lambda pair: -pair[0][1] - pair[1])
    for place, ((hit, _), _) in zip(places, ordered, strict=True):
        parted[place] = hit, parted[place][1]
    least = min(_UNRELATED + _NEAR_THE_BEST * (ordered[0][1] - _UNRELATED), ordered[0][1])
    near = (
        Statement(hit.memory, *hit.spans[0], (fit - _UNTELLING) / 2)
        for (hit, _), fit in ordered
        if fit >= least
    )
    return Shortlist(parted, tuple(near))


def _with_its_problem(question: Question) -> str:
    """As in "The fan never stops. Why?". A longer text before a question is taken for a paste."""
    told = question.told if len(question.told) <= _LONGEST_PROBLEM else ""
    return f"{told} {question.asked}".strip()[-_LONGEST_QUESTION:]


def _apart(hit: Hit, worth: float) -> Iterator[Weighed]:
    if hit.memory.role != "document":
        yield hit, worth
        return
    for number, part in enumerate(hit.apart()[:_OF_A_SECTION]):
        yield replace(part, vector=hit.vector), worth - (hit.score - part.score) - FURTHER_PASSAGE * number


def _titled(hit: Hit) -> str:
    return f"{full_title(hit.memory)[-_LONGEST_TITLE:]}. {hit.memory.text[slice(*hit.spans[0])]}"
