"""What the reader is shown and what it can say. Training uses this too, so that the two cannot drift."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, get_args

from tokenizers import Tokenizer

Operation = Literal[
    "none",
    "span",
    "list",
    "count",
    "sum",
    "diff",
    "when",
    "since",
    "between",
    "first",
    "last",
    "order",
    "yes",
    "no",
    "advice",
    "quote",
]
Act = Literal[
    "tell", "ask", "ask-tell", "request", "request-tell", "none", "suppose", "paste", "private", "retract"
]
OPERATIONS: tuple[Operation, ...] = get_args(Operation)
ACTS: tuple[Act, ...] = get_args(Act)

# The columns of the model's output, for each token. Operation and act are read over the question.
START, END, EARLIER = 0, 1, 2
_REACH = 16
FROM, TO = slice(3, 3 + _REACH), slice(3 + _REACH, 3 + 2 * _REACH)
"""A start's FROM times an end's TO says how well the two belong together."""
OPERATION = slice(TO.stop, TO.stop + len(OPERATIONS))
ACT = slice(OPERATION.stop, OPERATION.stop + len(ACTS))
COLUMNS = ACT.stop
LINE = COLUMNS
"""One more column: the log odds, as judged halfway up, that the token's line holds a mark."""

SIFTED_AFTER = 3
SIFT_MARGIN = 3.5
ALWAYS_KEPT = 56
DROPPED = -30.0
"""The layers after `SIFTED_AFTER` see only the lines whose odds are within `SIFT_MARGIN` of the best, and
the best as far as `ALWAYS_KEPT` tokens go. The other lines' tokens get `DROPPED` in every other column."""

LONGEST_SPAN = 40
LONGEST_QUESTION = 64
WINDOW = 512
REPLACED = "What has replaced this: "
"""Put before a statement, it asks for the line that overturns it."""

_OPEN, _CLOSE, _NEW_LINE = 0, 2, 50118


@dataclass(frozen=True, slots=True)
class Layout:
    """For each token, its line (-1 outside the lines) and its characters there.

    Each line opens with a token of no characters. Marking it means the line as a whole.
    """

    ids: tuple[int, ...]
    lines: tuple[int, ...]
    offsets: tuple[tuple[int, int], ...]

    @property
    def question(self) -> slice:
        """Its tokens, without the first one of all."""
        return slice(1, self.ids.index(_CLOSE) + 1)


def lay_out(tokenizer: Tokenizer, question: str, lines: Sequence[str] = ()) -> Layout:
    """A long question keeps its end, where its point is. Without lines, the turn itself is to be judged."""
    asked = tokenizer.encode(question, add_special_tokens=False).ids[-LONGEST_QUESTION:]
    ids = [_OPEN, *asked, _CLOSE, *([_CLOSE] if lines else [])]
    numbers, offsets = [-1] * len(ids), [(0, 0)] * len(ids)
    for number, line in enumerate(lines):
        line_ids, line_offsets = _tokens_of(tokenizer, line)
        ids += line_ids
        numbers += [number] * len(line_ids)
        offsets += line_offsets
    if lines:
        ids[WINDOW - 1 :], numbers[WINDOW - 1 :], offsets[WINDOW - 1 :] = [_CLOSE], [-1], [(0, 0)]
    return Layout(tuple(ids), tuple(numbers), tuple(offsets))


@lru_cache(maxsize=256)  # a second pass reads the same lines, and often so does the next turn
def _tokens_of(tokenizer: Tokenizer, line: str) -> tuple[Sequence[int], Sequence[tuple[int, int]]]:
    encoding = tokenizer.encode(f" {line}", add_special_tokens=False)
    offsets = [(start - 1 if start else 0, end - 1 if end > 1 else 1) for start, end in encoding.offsets]
    return (_NEW_LINE, *encoding.ids), ((0, 0), *offsets)
