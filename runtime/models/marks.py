"""From the reader's output to an operation and marked spans."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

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
    log odds that it holds a value since replaced, and `bearing` those that it bears on the question at all.
    """

    operation: Operation
    chance: float
    grounds: float
    marks: tuple[Mark, ...]
    earlier: tuple[float, ...]
    bearing: tuple[float, ...]


def decode(laid: Layout, output: Vector) -> Marking:
    logits, lines = overall(laid, output)[layout.OPERATION], np.array(laid.lines)
    chances = softmax(logits[1:])
    earlier = output[:, layout.EARLIER] - output[0, layout.EARLIER]
    return Marking(
        OPERATIONS[1 + int(chances.argmax())],
        float(chances.max()),
        1 - float(softmax(logits)[0]),
        _marks(laid, lines, output),
        tuple(float(np.logaddexp.reduce(earlier[lines == line])) for line in range(lines.max() + 1)),
        tuple(output.item(laid.lines.index(line), layout.LINE) for line in range(lines.max() + 1)),
    )


def overall(laid: Layout, output: Vector) -> Vector:
    """The first token knows whether there is an answer, and the question's own tokens what kind it wants."""
    summed: Vector = output[0] + output[laid.question].mean(0)
    return summed


def softmax(logits: Vector) -> Vector:
    weights: Vector = np.exp(logits - logits.max())
    weights /= weights.sum()
    return weights


def _marks(laid: Layout, lines: NDArray[np.intp], output: Vector) -> tuple[Mark, ...]:
    """Spans that overlap are one mark: where the model wavers over its edges, their odds add up."""
    odds = np.where(lines >= 0, output[:, layout.START] - output[0, layout.START], -np.inf)
    firsts = np.argsort(-odds, kind="stable")[:_STARTS_TRIED]
    firsts = firsts[: max(np.count_nonzero(odds >= _HOPELESS), 1)]
    marks: list[Mark] = []
    for first, last in zip(firsts.tolist(), _best_ends(firsts, lines, output), strict=True):
        if laid.lines[first] < 0:
            break
        start, end = laid.offsets[first]
        new = Mark(laid.lines[first], start, end and laid.offsets[last][1], odds.item(first))
        same = next((number for number, mark in enumerate(marks) if _overlap(mark, new)), None)
        if same is None:
            marks.append(new)
        else:
            old = marks[same]
            marks[same] = Mark(old.line, old.start, old.end, float(np.logaddexp(old.odds, new.odds)))
    return tuple(sorted(marks, key=lambda mark: -mark.odds))


def _best_ends(firsts: NDArray[np.intp], lines: NDArray[np.intp], output: Vector) -> list[int]:
    """For each first token, the last one that suits it best, within its line."""
    reach = np.minimum(firsts[:, None] + np.arange(layout.LONGEST_SPAN), len(lines) - 1)
    fit = output[reach, layout.END] + (output[reach, layout.TO] * output[firsts, None, layout.FROM]).sum(2)
    fit[lines[reach] != lines[firsts, None]] = -np.inf
    lasts: list[int] = (firsts + fit.argmax(1)).tolist()
    return lasts


def _overlap(one: Mark, other: Mark) -> bool:
    return one.line == other.line and one.start < other.end and other.start < one.end
