"""Reading without the trained reader, or in a language that it cannot read: by shared words."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import pairwise

from runtime.models import Models
from runtime.models.judges import SpanReader
from runtime.models.layout import Operation
from runtime.read.excerpts import Excerpt, Excerpts
from runtime.read.finding import MOST_QUOTES, Finding, as_cited, oldest_first
from runtime.read.operands import Operand, operand_of
from runtime.read.operations import work_out
from runtime.read.periods import is_of_the_time, names_a_time
from runtime.retrieve.coverage import Coverage
from runtime.retrieve.statements import Statement
from runtime.understand.cues import is_correction, restatements
from runtime.understand.dates import dates_in
from runtime.understand.phrasing import is_english, wants_time
from runtime.understand.question import Question
from runtime.understand.reference import leans_back
from vault.terms import fold, terms

NEAR_BEST = 2.5
_SHORT_VALUE = 3
_SORT_ASKED = re.compile(r"(?:what|which) (\w+)", re.IGNORECASE)
_ALL_BUT_THE_SORT = 0.7
RERANKER_SLACK = 2.0
FOREIGN_SLACK = 1.5
"""Another language's endings and function words are unknown here, so less of it is ever covered."""


def relevance_by_words(share: float) -> float:
    """As a logit, which is 0 where a little over half of the question is covered."""
    return 14 * share - 8


@dataclass(frozen=True)
class PlainReading:
    """`bridges` has, by memory id, the sentences through which the walk reached it. `closeness` has its
    vector's closeness to the question, where a multilingual embedder can tell."""

    models: Models
    question: Question
    strictness: float
    now: datetime
    coverage: Coverage
    bridges: Mapping[str, Sequence[Statement]]
    closeness: Mapping[str, float]

    def find(self, excerpts: Excerpts) -> Finding:
        lines = excerpts.lines
        scores = self._scores(lines)
        best = max(scores.values(), default=-30.0)
        found = Finding(self.question, (1 + math.tanh(best / 2)) / 2)
        if found.score < self.strictness or not scores:
            return replace(found, reason="no_support")
        near = [each for each in scores if scores[each] >= best - NEAR_BEST]
        near += [after for before, after in pairwise(lines) if before in near and _corrects(after, near)]
        replaced = {old.id for old, _ in restatements([each.memory for each in lines if each in near])}
        standing = [each for each in near if each.memory.id not in replaced]
        standing.sort(key=lambda each: (-round(scores.get(each, best)), -lines.index(each)))
        quotes = [(each, key) for each in standing for key in self._keys(each, scores.get(each, best))][
            :MOST_QUOTES
        ]
        found = replace(found, operation="quote", evidence=as_cited(oldest_first(quotes)))
        return self._with_span(found, standing[0]) if len(standing) == 1 else found

    def _scores(self, lines: Sequence[Excerpt]) -> dict[Excerpt, float]:
        usable = {
            each: self._context(lines, number) for number, each in enumerate(lines) if self._is_usable(each)
        }
        scores = {each: self._by_words(each, context) for each, context in usable.items()}
        if self.models.reranker and self.question.english:
            readable = [each for each in usable if is_english(each.text)]
            pairs = [(self.question.text, f"{usable[each]} {each.text}".strip()) for each in readable]
            scores |= zip(
                readable, (each + RERANKER_SLACK for each in self.models.reranker.score(pairs)), strict=True
            )
        return scores

    def _is_usable(self, excerpt: Excerpt) -> bool:
        """Not what another person says of themselves, nor what was said of another time."""
        question, speaker = self.question, excerpt.memory.speaker
        theirs = not speaker or not question.speakers or fold(speaker) in map(fold, question.speakers)
        about_them = theirs or not excerpt.terms.isdisjoint(terms(" ".join(question.speakers)))
        timely = not names_a_time(question) or is_of_the_time(excerpt, question, self.now)
        return bool(excerpt.evidence) and about_them and timely

    def _context(self, lines: Sequence[Excerpt], number: int) -> str:
        """What the line leans on, and the way by which the walk came to it."""
        excerpt = lines[number]
        leans = number and (leans_back(excerpt.sentences[0].text) or lines[number - 1].sentences[-1].asks)
        before = [lines[number - 1].text] if leans and excerpt.follows == lines[number - 1].memory.id else []
        return " ".join([*(each.text for each in self.bridges.get(excerpt.memory.id, ())), *before])

    def _by_words(self, excerpt: Excerpt, context: str) -> float:
        question = self.question
        if not question.terms:
            return 1.0 if question.period or question.speakers else -8.0
        foreign = not (question.english and is_english(excerpt.text))
        across = self.closeness.get(excerpt.memory.id, 0.0) - 0.2 if foreign else 0.0
        share = max(self._share(excerpt.terms.union(terms(context))), across)
        return relevance_by_words(share) + FOREIGN_SLACK * (foreign and excerpt.text.count(" ") > 1)

    def _share(self, found: frozenset[str]) -> float:
        """The word after "what" names the sort of answer, which an answer seldom repeats: "it is green"."""
        share, sort = self.coverage.share(found), _SORT_ASKED.match(self.question.text)
        lacks_only_the_sort = sort and share and self.coverage.uncovered(found) == list(terms(sort[1]))
        return max(share, _ALL_BUT_THE_SORT) if lacks_only_the_sort else share

    def _keys(self, excerpt: Excerpt, score: float) -> Iterator[Statement]:
        """Its sentence that shares most with the question, and those that add to that or lean on it."""
        share, met, last = self.coverage.share, frozenset[str](), None
        chosen: list[Statement] = []
        for each in sorted(excerpt.evidence, key=lambda each: -share(each.terms)):
            if not chosen or share(met | each.terms) > share(met):
                chosen.append(each)
                met |= each.terms
        for each in excerpt.evidence:
            if each in chosen or (last in chosen and leans_back(each.text)):
                yield replace(each, score=score)
            last = each

    def _with_span(self, found: Finding, excerpt: Excerpt) -> Finding:
        operand = self._marked(excerpt) if self.question.english and is_english(excerpt.text) else None
        if operand is None:
            return found
        operation: Operation = "when" if wants_time(self.question.text) else "span"
        answer = work_out(operation, [operand], self.question, self.now)
        found = replace(
            found, operation=operation, operands=(operand,), answer=answer, confidence=found.score
        )
        return replace(found, evidence=as_cited([replace(operand.sentence, score=found.evidence[0].score)]))

    def _marked(self, excerpt: Excerpt) -> Operand | None:
        """A SQuAD model's span. Without one, a fact's short value, or the one date in reply to "when"."""
        reader, memory = self.models.reader, excerpt.memory
        if memory.role == "fact" and len(memory.text.split()) <= _SHORT_VALUE:
            return operand_of(excerpt, len(excerpt.label), len(excerpt.text), 0.0)
        if isinstance(reader, SpanReader):
            (span,) = reader.read([(self.question.asked, excerpt.text)])
            return (
                operand_of(excerpt, span.start, span.end, span.margin) if span and span.margin > 0 else None
            )
        dates = dates_in(excerpt.text, memory.local) if self.question.text.startswith("When") else []
        return operand_of(excerpt, dates[0].start, dates[0].end, 0.0) if len(dates) == 1 else None


def _corrects(excerpt: Excerpt, near: Sequence[Excerpt]) -> bool:
    return excerpt not in near and bool(excerpt.evidence) and is_correction(excerpt.evidence[0].text)
