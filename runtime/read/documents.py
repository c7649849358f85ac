"""What reading adds for documents: a FAQ's own questions, and the passage around a quote."""

from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz.fuzz import ratio

from runtime.read.excerpts import Excerpts
from runtime.read.finding import MOST_QUOTES, Finding, as_cited
from runtime.read.operations import Answer
from runtime.retrieve.statements import Statement
from runtime.retrieve.units import faq_question, passage_around, unit_around
from vault.terms import terms, words

FAIRLY_SURE, SURE_OF_A_QUOTE = 0.3, 0.95
REPLY_CHARS = 4000
_SAME_WORDING = 90
_SHORT_ANSWER = 80


def from_faq(found: Finding, excerpts: Excerpts) -> Finding:
    """An entry answers its own question, whatever it says. Other wordings are the reader's to match."""
    entries = [
        each.memory for each in excerpts.lines if _is_same(found.question.asked, faq_question(each.memory))
    ]
    if not entries or found.disputed:
        return found
    evidence = as_cited(Statement(memory, 0, 1) for memory in entries)
    text = evidence[0].text
    is_short = len(entries) == 1 and len(entries[0].text) <= _SHORT_ANSWER and "\n" not in entries[0].text
    answer = found.answer if all(each.memory in entries for each in found.evidence) else None
    answer = answer or (Answer(text.removesuffix(".")) if is_short else None)
    return Finding(found.question, 1.0, None, evidence, answer, "quote", confidence=1.0)


def with_passages(found: Finding, excerpts: Excerpts) -> Finding:
    """Without a short answer the quotes are the reply, and the best passages make most of it.

    What the reader marked leads them if it is fairly sure, and stands alone if it is very sure.
    """
    written = [each for each in found.evidence if each.memory.role == "document"]
    if found.disputed or not written:
        return found
    passages = excerpts.passages if found.confidence < SURE_OF_A_QUOTE else ()
    if found.answer:
        beside = (each for each in passages[:1] if all(each.memory != own.memory for own in written))
        shown = as_cited([*written, *beside])
    else:
        trusted = not (passages and found.signs) or found.confidence > FAIRLY_SURE
        marked = [each for each in written if any(each.overlaps(own.sentence) for own in found.operands)]
        shown = _within_a_reply([*((marked or written) if trusted else ()), *passages])
    return replace(found, evidence=(*shown, *(each for each in found.evidence if each not in written)))


def _within_a_reply(quotes: Sequence[Statement]) -> tuple[Statement, ...]:
    """Whole units, and the first with its neighbours: a procedure may run over several."""
    first = quotes[0]
    shown = [Statement(first.memory, *passage_around(first.memory, first.start, first.end), first.score)]
    for quote in quotes[1:]:
        unit = Statement(quote.memory, *unit_around(quote.memory, quote.start, quote.end))
        met = [each for each in shown if each.overlaps(unit)]
        whole = [unit, *met]
        unit = replace(unit, start=min(each.start for each in whole), end=max(each.end for each in whole))
        longer = list(dict.fromkeys(unit if each in whole else each for each in (*shown, unit)))
        if len(longer) <= MOST_QUOTES and sum(len(each.text) for each in longer) <= REPLY_CHARS:
            shown = longer
    return tuple(shown)


def _is_same(asked: str, entry: str | None) -> bool:
    if entry is None or set(terms(asked)) != set(terms(entry)):
        return False
    said, written = words(asked), words(entry)
    return said[:1] == written[:1] and ratio(" ".join(said), " ".join(written)) >= _SAME_WORDING
