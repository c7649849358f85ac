"""Reading with the trained reader: it marks, and code decides how much of that to say."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from runtime.models.layout import Operation
from runtime.models.reader import TrainedReader
from runtime.read.confidence import Signs, among_speakers, chance_of, signs
from runtime.read.excerpts import Excerpt, Excerpts
from runtime.read.finding import Finding, as_cited
from runtime.read.operations import Answer, work_out
from runtime.read.passes import Pass, read_again, read_once
from runtime.read.periods import is_background, is_of_the_time, names_a_time
from runtime.read.quotes import quotes_of
from runtime.retrieve.coverage import Coverage
from runtime.retrieve.statements import Statement
from runtime.understand.question import Question
from vault.terms import terms

GROUNDS = 0.7
"""The chance of any grounds must reach `gate_strictness` to this power."""
GROUNDS_IN_A_DOCUMENT = 0.04
"""A share of `gate_strictness`. A passage that does not help costs less than a refusal."""
SURE = 1.25
"""A short answer needs a confidence of `gate_strictness` to this power."""
SURER = 0.25
"""The same for a document, whose passage is a good reply, and for items of which one may be missed."""
RECALL_BY_NAME = 0.5
"""The weight of a line's worth to recall beside the reader's odds, where a question names a speaker."""
_FAINT = -2.0
"""An operation takes as many marks as it needs, and no answer rests on one with lower odds."""
_COMPARING = ("first", "last", "order")
_NEEDS_ALL = ("list", "count", "sum", *_COMPARING)
_OF_A_TIME = ("span", "list", "count", "sum", "yes", "no")


@dataclass(frozen=True)
class LearnedReading:
    reader: TrainedReader
    question: Question
    strictness: float
    now: datetime
    coverage: Coverage
    fit: float = 0.0
    """What the best passage of a document adds to the log odds of grounds."""

    def find(self, excerpts: Excerpts) -> Finding:
        question, excerpts = self.question, self._within_the_window(excerpts)
        dated = names_a_time(question)
        wording = question.timeless if dated and is_background(question) else question.asked
        read, seen = self._read(excerpts.lines, wording)
        found = self._conclude(read, seen, excerpts.partial)
        if dated and read.marking.operation in _OF_A_TIME:
            timely = [each for each in excerpts.lines if is_of_the_time(each, question, self.now)]
            if found.reason or any(each.excerpt not in timely for each in read.operands):
                return self._find_again(timely, excerpts.partial) or self._out_of_time(read, seen)
        return self._disputed(found, excerpts.lines) or found

    def _within_the_window(self, excerpts: Excerpts) -> Excerpts:
        """Figures and codes take many tokens. The window would cut the newest lines; the least worthy go."""
        lines = list(excerpts.lines)
        while len(lines) > 1 and not self.reader.fits(self.question.asked, [each.text for each in lines]):
            lines.remove(min(lines, key=lambda each: each.worth))
        return replace(
            excerpts, lines=tuple(lines), partial=excerpts.partial or len(lines) < len(excerpts.lines)
        )

    def _find_again(self, timely: Sequence[Excerpt], partial: bool) -> Finding | None:
        found = self._conclude(*self._read(timely, self.question.timeless), partial) if timely else None
        return found if found and found.evidence else None

    def _out_of_time(self, read: Pass, seen: Signs) -> Finding:
        """Where the lines of that time give nothing, one who may misremember the date gets the quotes."""
        question, period = self.question, self.question.period
        if question.lasting or (period is not None and abs(self.now - period.start).days <= 14):
            return Finding(question, 0.0, "no_grounds")
        return self._conclude(read, seen, may_answer=False)

    def _read(self, lines: Sequence[Excerpt], wording: str) -> tuple[Pass, Signs]:
        """A question about one of several speakers gets one pass: the others' lines tell whose a fact is."""
        by_name = among_speakers(self.question, lines)
        first = read_once(self.reader, wording, lines, RECALL_BY_NAME if by_name else 0.0)
        last = first if by_name else read_again(self.reader, wording, first)
        return last, signs(first, last, self.question, self.coverage) if last.taken else {}

    def _conclude(self, read: Pass, seen: Signs, partial: bool = False, may_answer: bool = True) -> Finding:
        operation, operands = read.marking.operation, read.operands
        if not operands:
            return Finding(self.question, 0.0, "no_support")
        in_a_document = read.taken[0].sentence.memory.role == "document"
        grounds, confidence = chance_of("grounds", seen, self.fit * in_a_document), chance_of("right", seen)
        if grounds < (self.strictness * GROUNDS_IN_A_DOCUMENT if in_a_document else self.strictness**GROUNDS):
            return Finding(self.question, grounds, "no_support", signs=seen)
        found = Finding(
            self.question,
            grounds,
            operation=operation,
            confidence=confidence,
            operands=tuple(operands),
            signs=seen,
        )
        complete = not (partial and operation in _NEEDS_ALL) and read.taken[-1].odds > _FAINT
        bar = self.strictness ** (SURER if in_a_document or self._may_miss_an_item(operation) else SURE)
        sure = may_answer and complete and confidence >= bar
        if sure and (answer := work_out(operation, operands, self.question, self.now)):
            cited = as_cited(each.sentence for each in operands)
            return replace(found, answer=answer, evidence=cited, superseded=_superseded(read))
        return replace(found, evidence=as_cited(quotes_of(read, only_marked=sure and operation == "quote")))

    def _may_miss_an_item(self, operation: Operation) -> bool:
        """Asked "this or that?", the question itself names them all."""
        return operation in ("list", "count") or (
            operation in _COMPARING and " or " not in self.question.text
        )

    def _disputed(self, found: Finding, lines: Sequence[Excerpt]) -> Finding | None:
        """A document and a remark that each give their own answer are both shown, and neither wins.

        The side that `found` does not rest on is read by itself.
        """
        written = [each for each in lines if each.memory.role == "document"]
        said = [each for each in lines if each.memory.role == "user"]
        if not (written and said and found.operation in ("span", "yes", "no")):
            return None
        marked = {each.sentence.memory.role: found for each in found.operands}
        one, other = (
            marked.get(role) or self._conclude(*self._read(each, self.question.asked))
            for role, each in (("document", written), ("user", said))
        )
        if not (one.score > 0.5 < other.score and one.evidence and other.evidence):
            return None
        values = [work_out(each.operation, each.operands, self.question, self.now) for each in (one, other)]
        if not (values[0] and values[1]) or _agree(values[0], values[1]):
            return None
        operands = (*one.operands, *other.operands)
        cited = as_cited(each.sentence for each in operands)
        return replace(found, answer=None, evidence=cited, operands=operands, superseded=(), disputed=True)


def _superseded(read: Pass) -> tuple[tuple[Statement, Statement], ...]:
    current = read.operands[0]
    before = read.lines[: read.lines.index(current.excerpt)] if read.marking.operation == "span" else ()
    replaced = (each for each, odds in zip(before, read.marking.earlier, strict=False) if odds > 0)
    return tuple((each.evidence[0], current.sentence) for each in replaced if each.evidence)


def _agree(one: Answer, other: Answer) -> bool:
    first, second = (set(terms(each.text)) or {each.text} for each in (one, other))
    figures = [{term for term in each if term.isdigit()} for each in (first, second)]
    return figures[0] == figures[1] if all(figures) else first <= second or second <= first
