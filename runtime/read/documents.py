"""What reading adds for documents: a FAQ's own questions, and the passage around a quote."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rapidfuzz.fuzz import ratio

from runtime.read.excerpts import Excerpts
from runtime.read.finding import MOST_UNITS, Finding, as_cited
from runtime.read.operations import Answer
from runtime.retrieve.statements import Statement
from runtime.retrieve.units import faq_question, passage_around
from vault.terms import terms, words

SURE_OF_A_QUOTE = 0.95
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
    """Without a short answer the quotes are the reply, and a procedure may run over several units.

    Unless the reader is very sure, the section that recall put first is shown too.
    """
    written = [each for each in found.evidence if each.memory.role == "document"]
    if found.disputed or not written:
        return found
    best = max((each for each in excerpts.lines if each.evidence), key=lambda each: each.worth)
    is_shown = any(each.memory.id == best.memory.id for each in written)
    if best.memory.role == "document" and not is_shown and found.confidence < SURE_OF_A_QUOTE:
        key = max(best.evidence, key=lambda each: len(each.terms.intersection(found.question.terms)))
        written.insert(1, *as_cited([key]))
    others = (each for each in found.evidence if each.memory.role != "document")
    shown = written if found.answer else list(_passages(written))
    return replace(found, evidence=(*shown[:MOST_UNITS], *others))


def _passages(quotes: Sequence[Statement]) -> Iterator[Statement]:
    """A quote stays as it is where its passage would repeat some of another."""
    shown: list[Statement] = []
    for quote in quotes:
        start, end = passage_around(quote.memory, quote.start, quote.end)
        for each in (replace(quote, start=start, end=end), quote):
            if not any(each.overlaps(other) for other in shown):
                shown.append(each)
                yield each
                break


def _is_same(asked: str, entry: str | None) -> bool:
    if entry is None or set(terms(asked)) != set(terms(entry)):
        return False
    said, written = words(asked), words(entry)
    return said[:1] == written[:1] and ratio(" ".join(said), " ".join(written)) >= _SAME_WORDING
