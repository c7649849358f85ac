"""The gate: is anything recalled worth reading? It costs one recall, and leaves close calls to the reader."""

import re
from dataclasses import dataclass
from typing import Literal

from runtime.field import FieldState
from runtime.retrieve.coverage import Coverage
from runtime.retrieve.searcher import Hits, Searcher
from runtime.retrieve.statements import statements_in
from runtime.understand.acts import Utterance
from runtime.understand.question import Question
from runtime.understand.reference import open_pronoun
from runtime.understand.wording import chance_that
from vault.field import Hit
from vault.index.subjects import full_title
from vault.terms import terms

Reason = Literal[
    "empty", "unknown_name", "wrong_person", "unclear_reference", "no_grounds", "wrong_kind", "no_support"
]

BAR = 0.2
"""The share of `gate_strictness` that the best hit's closeness or coverage must reach."""
_CODE = re.compile(r"\b[A-Za-z]+-\d{2,}\b")
_WEIGHED = 4
_SURELY_HELP = 0.3


@dataclass(frozen=True)
class GateCheck:
    """`hits` are the recall on the whole field, and `of_parts` those on its parts, if it has any.

    `reason` is None if the turn may go on.
    """

    reason: Reason | None
    score: float
    field: FieldState
    hits: Hits
    of_parts: tuple[Hits, ...]

    @property
    def fired(self) -> bool:
        return self.reason is not None


def check(field: FieldState, searcher: Searcher, strictness: float, said: Utterance) -> GateCheck:
    """Fires only if no part of the question has grounds. All parts are recalled in one batch.

    A request for help need share nothing with the facts that bear on it, so it always goes on.
    """
    helping = said.request or chance_that("looks_up", said.asks) < _SURELY_HELP
    hits, *of_parts = searcher.recall_batch([field, *field.parts])
    if not hits:
        return GateCheck(
            "no_grounds" if searcher.vocabulary.size else "empty", 0.0, field, hits, tuple(of_parts)
        )
    verdicts: list[tuple[Reason | None, float]] = []
    for part, found in zip(field.parts or [field], of_parts or [hits], strict=True):
        score = _grounds(part.question, found, searcher)
        reason = ruled_out(part.question, found, searcher) or (
            "no_grounds" if score < BAR * strictness else None
        )
        verdicts.append(
            (None, score) if helping or not reason else (reason, score * (reason == "no_grounds"))
        )
    reason, score = max(verdicts, key=lambda verdict: (verdict[0] is None, verdict[1]))
    return GateCheck(reason, score, field, hits, tuple(of_parts))


def ruled_out(question: Question, hits: Hits, searcher: Searcher) -> Reason | None:
    """The refusals that no score makes up for."""
    vocabulary = searcher.vocabulary
    codes = _CODE.findall(question.text)
    if any(not vocabulary.has_word(code) for code in codes):
        return "unknown_name"
    names = [name for name in question.names if not name.isupper()]  # "GPS" names a kind of thing
    if names and not any(map(vocabulary.knows, names)):
        return "unknown_name"
    if question.english and not question.speakers and open_pronoun(question.text):
        shares = sorted(_shares(question, hits, searcher), reverse=True)
        if not question.terms or (len(shares) > 1 and shares[0] == shares[1]):
            return "unclear_reference"
    return None


def _grounds(question: Question, hits: Hits, searcher: Searcher) -> float:
    if question.period and not question.terms:
        return 1.0
    return min(max([0.0, *(hit.closeness for hit in hits), *_shares(question, hits, searcher)]), 1.0)


def _shares(question: Question, hits: Hits, searcher: Searcher) -> list[float]:
    coverage = Coverage(question, searcher.vocabulary)
    return [coverage.share(_terms_of(hit)) for hit in hits[:_WEIGHED]]


def _terms_of(hit: Hit) -> set[str]:
    sentences = statements_in(hit.memory, hit.spans[:1])
    return set(terms(full_title(hit.memory))).union(*(each.terms for each in sentences))
