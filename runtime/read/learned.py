"""Reading with the trained reader: it marks, and code decides how much of that to say."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from runtime.models.marks import Mark, Marking
from runtime.models.reader import TrainedReader
from runtime.read.confidence import SEVERAL, chance_of, signs, taken
from runtime.read.excerpts import Excerpt, Excerpts
from runtime.read.finding import MOST_QUOTES, Finding, as_cited, oldest_first
from runtime.read.operands import Operand, operand_of
from runtime.read.operations import Answer, work_out
from runtime.read.periods import is_background, is_of_the_time, names_a_time
from runtime.retrieve.statements import Statement
from runtime.understand.question import Question
from vault.terms import terms

GROUNDS = 1.0
"""The share of `gate_strictness` that the chance of any grounds must reach."""
GROUNDS_IN_A_DOCUMENT = 0.2
"""A passage that turns out not to help costs its reader little, and a refusal sends them away."""
SURE = 0.9
"""A short answer needs a confidence of `gate_strictness` to this power."""
WORTH_A_QUOTE = -7.0
FOCUS = 3
"""Lines for a second pass, and two more where several marks are wanted."""
SETTLED, HOPELESS = 0.85, 0.1
"""No second pass follows above this confidence, or below this chance of grounds."""
_FAINT = -2.0
"""An operation takes as many marks as it needs, and no answer rests on one with lower odds."""
_NEEDS_ALL = ("list", "count", "sum", "first", "last", "order")
_OF_A_TIME = ("span", "list", "count", "sum", "yes", "no")


@dataclass(frozen=True)
class _Pass:
    """`marked` has an operand for each of the marking's marks."""

    lines: Sequence[Excerpt]
    marking: Marking
    marked: Sequence[Operand]
    grounds: float
    confidence: float

    @property
    def operands(self) -> list[Operand]:
        chosen = self.marked[: len(taken(self.marking))]
        return sorted(
            chosen, key=lambda each: (self.lines.index(each.excerpt), each.sentence.start, each.span or ())
        )

    @property
    def decision(self) -> object:
        return self.marking.operation, [(each.sentence, each.span) for each in self.operands]


@dataclass(frozen=True)
class LearnedReading:
    reader: TrainedReader
    question: Question
    strictness: float
    now: datetime

    def find(self, excerpts: Excerpts) -> Finding:
        question = self.question
        dated = names_a_time(question)
        read = self._closely(excerpts.lines, question.timeless if dated and is_background(question) else "")
        found = self._conclude(read, excerpts.partial)
        if dated and read.marking.operation in _OF_A_TIME:
            timely = [each for each in excerpts.lines if is_of_the_time(each, question, self.now)]
            if found.reason or any(each.excerpt not in timely for each in read.operands):
                return self._find_again(read, timely, excerpts.partial)
        return self._disputed(found, excerpts.lines) or found

    def _closely(self, lines: Sequence[Excerpt], wording: str) -> _Pass:
        """Where a first pass is unsure, a second reads just the lines that it found likeliest.

        The reader does better on few lines. If the two passes differ, the lower confidence counts.
        """
        first = self._read(lines, wording)
        if len(lines) <= FOCUS or first.confidence > SETTLED or first.grounds < HOPELESS:
            return first
        most = max(FOCUS + 2 * (first.marking.operation in SEVERAL), len(first.operands))
        likely = list(dict.fromkeys(each.excerpt for each in first.marked))[:most]
        best = max(lines, key=lambda each: each.worth)
        second = self._read([each for each in lines if each in likely or each is best], wording)
        pick = max if first.decision == second.decision else min
        return replace(
            second,
            grounds=(first.grounds + second.grounds) / 2,
            confidence=pick(first.confidence, second.confidence),
        )

    def _find_again(self, first: _Pass, timely: Sequence[Excerpt], partial: bool) -> Finding:
        """Where the lines of that time give nothing, one who may misremember the date gets quotes."""
        if timely and (found := self._conclude(self._read(timely, self.question.timeless), partial)).evidence:
            return found
        period = self.question.period
        recent = period is not None and abs(self.now - period.start).days <= 14
        found = self._conclude(first, partial, may_answer=False)
        return Finding(self.question, 0.0, "no_grounds") if recent or self.question.lasting else found

    def _read(self, lines: Sequence[Excerpt], wording: str = "") -> _Pass:
        asked, texts = wording or self.question.asked, [each.text for each in lines]
        marking = self.reader.read(asked, texts)
        found = [
            (mark, operand_of(lines[mark.line], mark.start, mark.end, mark.odds)) for mark in marking.marks
        ]
        kept = list(_once_each([(mark, each) for mark, each in found if each], marking))
        marking = replace(marking, marks=tuple(mark for mark, _ in kept))
        seen = signs(marking, asked, texts)
        return _Pass(
            lines, marking, [each for _, each in kept], chance_of("grounds", seen), chance_of("right", seen)
        )

    def _conclude(self, read: _Pass, partial: bool, may_answer: bool = True) -> Finding:
        marking, operands = read.marking, read.operands
        in_a_document = bool(operands) and read.marked[0].sentence.memory.role == "document"
        bar = self.strictness * (GROUNDS_IN_A_DOCUMENT if in_a_document else GROUNDS)
        if not operands or read.grounds < bar:
            return Finding(self.question, read.grounds, "no_support")
        found = Finding(
            self.question,
            read.grounds,
            operation=marking.operation,
            confidence=read.confidence,
            operands=tuple(operands),
        )
        complete = not (partial and marking.operation in _NEEDS_ALL)
        complete = complete and min(each.odds for each in operands) > _FAINT
        sure = may_answer and complete and read.confidence >= self.strictness**SURE
        if sure and (answer := work_out(marking.operation, operands, self.question, self.now)):
            cited = as_cited(each.sentence for each in operands)
            return replace(found, answer=answer, evidence=cited, superseded=_superseded(read))
        return replace(found, evidence=as_cited(_quotes(read, sure and marking.operation == "quote")))

    def _disputed(self, found: Finding, lines: Sequence[Excerpt]) -> Finding | None:
        """A document and a remark that each give their own answer are both shown, and neither wins."""
        written = [each for each in lines if each.memory.role == "document"]
        said = [each for each in lines if each.memory.role == "user"]
        if not (written and said and found.operation in ("span", "yes", "no")):
            return None
        one, other = (self._conclude(self._read(each), partial=False) for each in (written, said))
        if not (one.score > 0.5 < other.score and one.evidence and other.evidence):
            return None
        values = [work_out(each.operation, each.operands, self.question, self.now) for each in (one, other)]
        if not (values[0] and values[1]) or _agree(values[0], values[1]):
            return None
        operands = (*one.operands, *other.operands)
        cited = as_cited(each.sentence for each in operands)
        return replace(found, answer=None, evidence=cited, operands=operands, superseded=(), disputed=True)


def _once_each(marked: Sequence[tuple[Mark, Operand]], marking: Marking) -> Iterator[tuple[Mark, Operand]]:
    """The same answer in another line is no rival to it."""
    seen = set()
    for mark, operand in marked:
        if marking.operation != "span" or operand.text.lower() not in seen:
            seen.add(operand.text.lower())
            yield mark, operand


def _quotes(read: _Pass, only_marked: bool) -> list[Statement]:
    """What was marked, then the likeliest sentence of other memories.

    What bears on a request goes by that order, and all else by time.
    """
    chosen = read.marked[: len(read.operands)]
    quotes = dict.fromkeys((each.excerpt, each.sentence) for each in chosen)
    for each in () if only_marked else read.marked:
        if each.odds > WORTH_A_QUOTE and all(each.excerpt is not excerpt for excerpt, _ in quotes):
            quotes[each.excerpt, each.sentence] = None
    if read.marking.operation == "advice":
        return [sentence for _, sentence in quotes][: min(max(len(chosen), 3), MOST_QUOTES)]
    return oldest_first(list(quotes)[:MOST_QUOTES])


def _superseded(read: _Pass) -> tuple[tuple[Statement, Statement], ...]:
    current = read.operands[0]
    before = read.lines[: read.lines.index(current.excerpt)] if read.marking.operation == "span" else ()
    replaced = (each for each, odds in zip(before, read.marking.earlier, strict=False) if odds > 0)
    return tuple((each.evidence[0], current.sentence) for each in replaced if each.evidence)


def _agree(one: Answer, other: Answer) -> bool:
    first, second = (set(terms(each.text)) or {each.text} for each in (one, other))
    figures = [{term for term in each if term.isdigit()} for each in (first, second)]
    return figures[0] == figures[1] if all(figures) else first <= second or second <= first
