"""What reading comes to."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from runtime.models.layout import Operation
from runtime.read.excerpts import Excerpt
from runtime.read.operands import Operand
from runtime.read.operations import Answer
from runtime.retrieve.gate import Reason
from runtime.retrieve.statements import Statement
from runtime.retrieve.units import unit_around
from runtime.understand.question import Question

MOST_QUOTES = 5
MOST_UNITS = 3


@dataclass(frozen=True)
class Finding:
    """`evidence` is what to cite; a refusal has none, and a `reason`. `score` is the chance that there are
    grounds, and `confidence` that the reader's answer is right. `answer` is given only where that is enough.

    `superseded` pairs each replaced statement with the one that holds. A `disputed` one cites a document and
    a remark that differ. `unquoted` are the other sentences that a reserved position may draw on. `signs`
    are what the two chances were worked out from.
    """

    question: Question
    score: float
    reason: Reason | None = None
    evidence: tuple[Statement, ...] = ()
    answer: Answer | None = None
    operation: Operation = "none"
    confidence: float = 0.0
    operands: tuple[Operand, ...] = ()
    superseded: tuple[tuple[Statement, Statement], ...] = ()
    disputed: bool = False
    unquoted: tuple[Statement, ...] = ()
    signs: Mapping[str, float] = field(default_factory=dict)


def as_cited(sentences: Iterable[Statement]) -> tuple[Statement, ...]:
    """A document's sentence grows to the unit that its author wrote. Nothing is cited twice."""
    cited: list[Statement] = []
    for each in sentences:
        if each.memory.role == "document":
            if sum(other.memory.role == "document" for other in cited) == MOST_UNITS:
                continue
            each = Statement(each.memory, *unit_around(each.memory, each.start, each.end), each.score)
        if not any(map(each.overlaps, cited)):
            cited.append(each)
    return tuple(cited)


def oldest_first(quotes: Iterable[tuple[Excerpt, Statement]]) -> list[Statement]:
    """Documents are not of a time. They come first, in the order given."""

    def place(quote: tuple[Excerpt, Statement]) -> tuple[float, ...]:
        excerpt, memory = quote[0], quote[0].memory
        return () if memory.role == "document" else (memory.at.timestamp(), excerpt.order, quote[1].start)

    return [sentence for _, sentence in sorted(quotes, key=place)]
