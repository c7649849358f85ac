"""What the reader is shown and what it can say. Training uses this too, so that the two cannot drift."""

from collections.abc import Sequence
from dataclasses import dataclass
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
    tokens = [(each, -1, (0, 0)) for each in ids]
    for number, line in enumerate(lines):
        encoding = tokenizer.encode(f" {line}", add_special_tokens=False)
        tokens.append((_NEW_LINE, number, (0, 0)))
        tokens += [
            (each, number, (max(start - 1, 0), max(end - 1, 1)))
            for each, (start, end) in zip(encoding.ids, encoding.offsets, strict=True)
        ]
    if lines:
        tokens = [*tokens[: WINDOW - 1], (_CLOSE, -1, (0, 0))]
    return Layout(*zip(*tokens, strict=True))
