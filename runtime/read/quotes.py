"""What to quote where the reader gives no short answer."""

from runtime.read.excerpts import Excerpt
from runtime.read.finding import MOST_QUOTES, oldest_first
from runtime.read.passes import SEVERAL, Pass
from runtime.retrieve.statements import Statement

WORTH_A_QUOTE, WORTH_ONE_OF_SEVERAL = -2.5, -4.5
"""The reader's log odds that a line bears on the question. Among several items, a missed one costs more."""
RECALL = 0.5
"""The weight of a line's worth to recall, beside those odds, in the order of the lines."""
_FEWEST_FOR_ADVICE = 3


def quotes_of(read: Pass, *, only_marked: bool) -> list[Statement]:
    """What was marked, then the other lines that bear most.

    What bears on a request goes by that order, and all else by time.
    """
    quotes = dict.fromkeys((each.excerpt, each.sentence) for each in read.taken)
    first = read.before or read
    least = WORTH_ONE_OF_SEVERAL if read.marking.operation in SEVERAL else WORTH_A_QUOTE
    others = {
        line: odds + RECALL * line.worth
        for line, odds in zip(first.lines, first.marking.bearing, strict=False)
        if odds > least and line.evidence and all(line is not quoted for quoted, _ in quotes)
    }
    for line in () if only_marked else sorted(others, key=lambda each: -others[each]):
        quotes[line, _key_sentence(line, first)] = None
    if read.marking.operation == "advice":
        return [sentence for _, sentence in quotes][
            : min(max(len(read.taken), _FEWEST_FOR_ADVICE), MOST_QUOTES)
        ]
    return oldest_first(list(quotes)[:MOST_QUOTES])


def _key_sentence(line: Excerpt, read: Pass) -> Statement:
    marked = (each.sentence for each in read.marked if each.excerpt is line)
    return next(marked, None) or max(line.evidence, key=lambda each: (not each.asks, len(each.terms)))
