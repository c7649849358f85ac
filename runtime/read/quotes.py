"""What to quote where the reader gives no short answer."""

from runtime.read.excerpts import Excerpt
from runtime.read.finding import MOST_QUOTES, oldest_first
from runtime.read.passes import Pass
from runtime.retrieve.statements import Statement

WORTH_A_QUOTE = -4.2
RECALL = 0.2
"""The weight of a line's worth to recall, beside the reader's odds that it bears on the question."""
_FEWEST_FOR_ADVICE = 3


def quotes_of(read: Pass, *, only_marked: bool) -> list[Statement]:
    """What was marked, then the other lines that bear most.

    What bears on a request goes by that order, and all else by time.
    """
    quotes = dict.fromkeys((each.excerpt, each.sentence) for each in read.taken)
    first = read.before or read
    best = max(each.worth for each in first.lines)
    odds = {
        line: bearing + RECALL * (line.worth - best)
        for line, bearing in zip(first.lines, first.marking.bearing, strict=False)
        if line.evidence and not only_marked and all(line is not quoted for quoted, _ in quotes)
    }
    for line in sorted(odds, key=lambda each: -odds[each]):
        if odds[line] > WORTH_A_QUOTE:
            quotes[line, _key_sentence(line, first)] = None
    if read.marking.operation == "advice":
        return [sentence for _, sentence in quotes][
            : min(max(len(read.taken), _FEWEST_FOR_ADVICE), MOST_QUOTES)
        ]
    return oldest_first(list(quotes)[:MOST_QUOTES])


def _key_sentence(line: Excerpt, read: Pass) -> Statement:
    marked = (each.sentence for each in read.marked if each.excerpt is line)
    return next(marked, None) or max(line.evidence, key=lambda each: (not each.asks, len(each.terms)))
