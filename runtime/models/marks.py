"""From the reader's output to an operation and marked spans."""

from dataclasses import dataclass, replace

import numpy as np

from runtime.models import layout
from runtime.models.layout import OPERATIONS, Layout, Operation
from vault.records import Vector

_STARTS_TRIED = 40
_HOPELESS = -9.0


@dataclass(frozen=True, slots=True)
class Mark:
    """Characters of a line; none at all for the line as a whole. `odds` are the log odds that it belongs."""

    line: int
    start: int
    end: int
    odds: float


@dataclass(frozen=True, slots=True)
class Marking:
    """`operation` is the likeliest but for "none", with `chance` among those; `grounds` is the chance of any.

    `marks` are likeliest first, and go on well past those that belong. `earlier` has, for each line, the
    log odds that it holds a value since replaced.
    """

    operation: Operation
    chance: float
    grounds: float
    marks: tuple[Mark, ...]
    earlier: tuple[float, ...]


def decode(laid: Layout, output: Vector) -> Marking:
    logits, lines = overall(laid, output)[layout.OPERATION], np.array(laid.lines)
    chances = softmax(logits[1:])
    earlier = output[:, layout.EARLIER] - output[0, layout.EARLIER]
    return Marking(
        OPERATIONS[1 + int(chances.argmax())],
        float(chances.max()),
        1 - float(softmax(logits)[0]),
        _marks(laid, output),
        tuple(float(np.logaddexp.reduce(earlier[lines == line])) for line in range(lines.max() + 1)),
    )


def overall(laid: Layout, output: Vector) -> Vector:
    """The first token knows whether there is an answer, and the question's own tokens what kind it wants."""
    summed: Vector = output[0] + output[laid.question].mean(0)
    return summed


def softmax(logits: Vector) -> Vector:
    weights: Vector = np.exp(logits - logits.max())
    weights /= weights.sum()
    return weights


def _marks(laid: Layout, output: Vector) -> tuple[Mark, ...]:
    """Spans that overlap are one mark: where the model wavers over its edges, their odds add up."""
    lines = np.array(laid.lines)
    odds = np.where(lines >= 0, output[:, layout.START] - output[0, layout.START], -np.inf)
    marks: list[Mark] = []
    for first in np.argsort(-odds, kind="stable")[:_STARTS_TRIED].tolist():
        if lines[first] < 0 or (marks and odds[first] < _HOPELESS):
            break
        reach = slice(first, first + int((lines[first : first + layout.LONGEST_SPAN] == lines[first]).sum()))
        ends = output[reach, layout.END] + (output[reach, layout.TO] * output[first, layout.FROM]).sum(1)
        start, end = laid.offsets[first]
        end = end and laid.offsets[first + int(ends.argmax())][1]
        new = Mark(laid.lines[first], start, end, float(odds[first]))
        same = next((number for number, mark in enumerate(marks) if _overlap(mark, new)), None)
        if same is None:
            marks.append(new)
        else:
            marks[same] = replace(marks[same], odds=float(np.logaddexp(marks[same].odds, new.odds)))
    return tuple(sorted(marks, key=lambda mark: -mark.odds))


def _overlap(one: Mark, other: Mark) -> bool:
    return one.line == other.line and one.start < other.end and other.start < one.end
