"""An example as tokens and targets, and how far the reader's output is from them."""

import re
from dataclasses import dataclass

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from runtime.models import layout
from runtime.models.layout import ACTS, OPERATIONS, Layout, lay_out
from runtime.models.marks import overall
from training.episodes import WHOLE_MESSAGE, Mark
from training.examples import Example, LabelledTurn

_EARLIER_WEIGHT = 0.4
_TURN_WEIGHT = 0.7
_SIFT_WEIGHT = 0.12
_MARKED_LINE_WEIGHT = 2.0


@dataclass(frozen=True)
class Target:
    """`spans` are first and last tokens. A labelled turn has `acts` and nothing else."""

    layout: Layout
    operation: int = 0
    spans: tuple[tuple[int, int], ...] = ()
    earlier: tuple[int, ...] | None = None
    acts: tuple[int, ...] = ()

    @property
    def marked_lines(self) -> set[int]:
        starts = (*(start for start, _ in self.spans), *(self.earlier or ()))
        return {self.layout.lines[token] for token in starts}


def target_of(example: Example | LabelledTurn, tokenizer: Tokenizer) -> Target | None:
    """None if a mark falls outside the window."""
    if isinstance(example, LabelledTurn):
        return Target(lay_out(tokenizer, example.text), acts=tuple(map(ACTS.index, example.acts)))
    laid = lay_out(tokenizer, example.question, example.lines)
    spans, earlier = (
        [_tokens(mark, example, laid) for mark in marks] for marks in (example.marks, example.earlier or ())
    )
    if not all([*spans, *earlier]):
        return None
    starts = None if example.earlier is None else tuple(tokens[0] for tokens in earlier)
    ends = tuple((tokens[0], tokens[: layout.LONGEST_SPAN][-1]) for tokens in spans)
    return Target(laid, OPERATIONS.index(example.operation), ends, starts)


def loss_of(output: Tensor, target: Target) -> Tensor:
    summed = overall(target.layout, output)
    if target.acts:
        return -_TURN_WEIGHT * summed[layout.ACT].log_softmax(0)[list(target.acts)].logsumexp(0)
    lines = torch.tensor(target.layout.lines)
    output = output[: len(lines)]
    loss = -summed[layout.OPERATION].log_softmax(0)[target.operation]
    loss += _above_the_first(output[:, layout.START], lines, [start for start, _ in target.spans])
    for start, end in target.spans:
        reach = slice(start, start + int((lines[start : start + layout.LONGEST_SPAN] == lines[start]).sum()))
        ends = output[reach, layout.END] + output[reach, layout.TO] @ output[start, layout.FROM]
        loss -= 0.5 * ends.log_softmax(0)[end - start] / len(target.spans)
    if target.earlier is not None:
        loss += _EARLIER_WEIGHT * _above_the_first(output[:, layout.EARLIER], lines, list(target.earlier))
    return loss + _SIFT_WEIGHT * _of_the_lines(output[:, layout.LINE], target)


def _of_the_lines(odds: Tensor, target: Target) -> Tensor:
    tokens = {line: token for token, line in enumerate(target.layout.lines) if line >= 0}
    marked = torch.tensor([float(line in target.marked_lines) for line in tokens])
    return functional.binary_cross_entropy_with_logits(
        odds[list(tokens.values())], marked, reduction="sum", pos_weight=torch.tensor(_MARKED_LINE_WEIGHT)
    )


def _above_the_first(logits: Tensor, lines: Tensor, marked: list[int]) -> Tensor:
    """Marked tokens are to score above the first token, and all others below it."""
    others = lines >= 0
    others[marked] = False
    rest = torch.logaddexp(logits[0], logits[others].logsumexp(0))
    missed = (torch.logaddexp(logits[marked], rest) - logits[marked]).sum() / max(len(marked), 1) ** 0.5
    return missed + 0.6 * (rest - logits[0])


def _tokens(mark: Mark, example: Example, laid: Layout) -> list[int]:
    inside = [token for token, line in enumerate(laid.lines) if line == mark.message]
    if mark.text == WHOLE_MESSAGE:
        return inside[:1]
    line, text = example.lines[mark.message], re.escape(mark.text)
    start, end = (re.search(rf"(?<!\w){text}(?!\w)", line) or re.search(text, line)).span()
    return [token for token in inside if laid.offsets[token][0] < end and laid.offsets[token][1] > start]
