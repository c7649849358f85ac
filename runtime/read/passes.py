"""Passes of the trained reader over some lines, with what it marked traced back to the memories."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from unicodedata import normalize

from runtime.models.layout import Operation
from runtime.models.marks import Marking
from runtime.models.reader import TrainedReader
from runtime.read.excerpts import Excerpt
from runtime.read.operands import Operand, operand_of
from runtime.read.quantities import has_figure

SEVERAL = ("list", "count", "sum", "first", "last", "order", "advice", "quote")
PAIRED = ("diff", "between")

_FOCUS = 3
"""Lines for a second pass, and two more where several marks are wanted."""
_UNACCENTED = {code: normalize("NFD", chr(code))[0] for code in range(0xC0, 0x250)}
_CLEAR_LEAD = 3.0
_HOPELESS, _SETTLED = 0.05, 0.9


@dataclass(frozen=True)
class Pass:
    """`marked` is likeliest first, and goes on past what belongs to the answer. A second pass has the first
    as `before`."""

    lines: Sequence[Excerpt]
    marking: Marking
    marked: Sequence[Operand]
    before: "Pass | None" = None

    @cached_property
    def taken(self) -> Sequence[Operand]:
        return self.marked[: how_many(self.marking.operation, [each.odds for each in self.marked])]

    @property
    def rivals(self) -> Sequence[Operand]:
        return self.marked[len(self.taken) :]

    @cached_property
    def operands(self) -> list[Operand]:
        """What was taken, in the order in which it was said."""
        return sorted(
            self.taken,
            key=lambda each: (self.lines.index(each.excerpt), each.sentence.start, each.span or ()),
        )

    @property
    def decision(self) -> object:
        return self.marking.operation, [(each.sentence, each.span) for each in self.operands]


def how_many(operation: Operation, odds: Sequence[float]) -> int:
    """How many of the likeliest marks an operation takes."""
    if operation not in SEVERAL:
        return 2 if operation in PAIRED else 1
    fewest = 2 if operation in ("sum", "first", "last", "order") else 1
    return max(sum(each > 0 for each in odds), fewest)


def read_once(reader: TrainedReader, asked: str, lines: Sequence[Excerpt], recall: float = 0.0) -> Pass:
    """`recall` weighs a line's worth to recall beside the odds of its mark, where one mark is wanted.

    One who types without accents has the lines read without them, letter for letter.
    """
    texts = [each.text.translate(_UNACCENTED) if asked.isascii() else each.text for each in lines]
    marking = reader.read(asked, texts)
    marked = list(_operands(marking, lines))
    if marking.operation == "span" and "how many" in asked.lower():
        # The reader may waver between a stated figure and the things that it would count.
        marked = [each for each in marked if has_figure(each.text)] or marked
    if marking.operation in ("span", "when"):
        marked.sort(key=lambda each: -each.odds - recall * each.excerpt.worth)
    return Pass(lines, marking, marked)


def read_again(reader: TrainedReader, asked: str, first: Pass) -> Pass:
    """Just the likeliest lines, as the reader does better on few. A pass that left no doubt stands."""
    if len(first.lines) <= _FOCUS or not first.taken or not _in_doubt(first):
        return first
    most = max(_FOCUS + 2 * (first.marking.operation in SEVERAL), len(first.taken))
    likely = list(dict.fromkeys(each.excerpt for each in first.marked))[:most]
    best = max(first.lines, key=lambda each: each.worth)
    lines = [each for each in first.lines if each in likely or each is best]
    return first if len(lines) == len(first.lines) else replace(read_once(reader, asked, lines), before=first)


def _in_doubt(read: Pass) -> bool:
    marking = read.marking
    close = any(read.taken[-1].odds - each.odds < _CLEAR_LEAD for each in read.rivals[:1])
    return marking.grounds > _HOPELESS and (close or marking.grounds * marking.chance < _SETTLED)


def _operands(marking: Marking, lines: Sequence[Excerpt]) -> Iterator[Operand]:
    """The same answer in another line is no rival to it, and the same figure or date no second operand."""
    seen = set()
    for mark in marking.marks:
        if operand := operand_of(lines[mark.line], mark.start, mark.end, mark.odds):
            text, day = operand.text.lower(), operand.sentence.memory.local.date()
            key = {"span": text, "diff": text, "between": (text, day)}.get(marking.operation, mark)
            if key not in seen:
                seen.add(key)
                yield operand
