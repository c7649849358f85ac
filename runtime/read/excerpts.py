"""What the reader is shown: the best of what a briefing would hold, oldest first."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from runtime.retrieve.offers import Offer
from runtime.retrieve.searcher import Searcher
from runtime.retrieve.statements import Statement, statements_in, term_set
from runtime.understand.acts import VOICE
from runtime.understand.question import Question
from runtime.understand.wording import asks_by_wording, chance_that
from vault.index.subjects import full_title
from vault.records import Memory
from vault.terms import fold, terms

ROOM, ROOM_BY_NAME = 1500, 1000
"""Characters, which the reader's time follows. A speaker's name narrows the recall, so less will do."""
MOST_EXCERPTS = 18
WHOLE = 200
_LONGEST_TITLE = 100
_MOST_MISFITS = 3
_ALIKE = 6
_ENDS = 2
_SURELY = 0.95
_HARDLY_GRANTS, _MAY_GRANT = 0.03, 0.4
_PUTS_A_CLAIM = re.compile(
    r"(?:^|[,;:] ?(?:so |and |but )?)(?:is|are|was|were) (?:my|our)\b| whether\b", re.IGNORECASE
)
_WE = re.compile(r"\b(?:we|our|us)\b", re.IGNORECASE)
_OTHER_SPACE = re.compile(r"[^\S ]")


@dataclass(frozen=True, eq=False)
class Excerpt:
    """Sentences of one memory, in order. Those in `context` only say what others mean, and hold no answer."""

    sentences: tuple[Statement, ...]
    context: frozenset[Statement]
    label: str
    order: int
    worth: float
    follows: str | None = None
    """The id of the memory that was stored just before. `order` cannot tell, as it has gaps."""
    closeness: float | None = None
    """The hit's, where its vector was compared."""

    @property
    def memory(self) -> Memory:
        return self.sentences[0].memory

    @cached_property
    def text(self) -> str:
        return _OTHER_SPACE.sub(" ", self.label + " ".join(each.text for each in self.sentences))

    @cached_property
    def evidence(self) -> list[Statement]:
        return [each for each in self.sentences if each not in self.context]

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.label)).union(*(each.terms for each in self.evidence))

    def placed(self) -> Iterator[tuple[int, Statement]]:
        """Each sentence with where it starts in `text`."""
        start = len(self.label)
        for sentence in self.sentences:
            yield start, sentence
            start += len(sentence.text) + 1


@dataclass(frozen=True)
class Excerpts:
    """`partial` says that more memories say much the same than there was room for.

    `passages` are the best of the documents, whether or not the reader is shown any of them.
    """

    lines: tuple[Excerpt, ...]
    partial: bool = False
    passages: tuple[Statement, ...] = ()


def excerpts_of(
    question: Question, offers: Iterable[Offer], asker: str | None, searcher: Searcher
) -> Excerpts:
    """`offers` come best first."""
    taken: dict[str, Excerpt] = {}
    room, misfits = ROOM_BY_NAME if question.called else ROOM, 0
    for offer in offers:
        memory, known = offer.hit.memory, taken.get(offer.hit.memory.id)
        if misfits > _MOST_MISFITS:
            break
        new = _excerpt(question, _sentences(offer), asker, offer.hit.order, offer.worth)
        if new is None or (not known and _asked_before(memory, taken.values())):
            continue
        closeness = None if offer.hit.vector is None else offer.hit.closeness
        new = _joined(known, new) if known else replace(new, closeness=closeness)
        cost = len(new.text) - (len(known.text) if known else 0)
        if taken and (cost > room or (not known and len(taken) == MOST_EXCERPTS)):
            misfits += 1
            continue
        taken[memory.id], room = new, room - cost
    ends = _ends(question, list(taken.values()), asker, searcher) if misfits else {}
    lines = dict(list(taken.items())[: max(len(taken) - len(ends), _ENDS)]) | ends
    in_order = sorted(lines.values(), key=lambda each: (each.memory.at, each.order))
    return Excerpts(tuple(_with_predecessor(each, searcher) for each in in_order), bool(ends))


def _with_predecessor(excerpt: Excerpt, searcher: Searcher) -> Excerpt:
    before = searcher.vault_of(excerpt.memory).preceding(excerpt.memory.id, 1, any_session=True)
    return replace(excerpt, follows=before[0].id) if before else excerpt


def _sentences(offer: Offer) -> list[Statement]:
    """A short message is read whole, since its sentences lean on one another."""
    memory = offer.hit.memory
    return statements_in(memory, [(0, len(memory.text))] if len(memory.text) <= WHOLE else offer.choices[-1:])


def _asked_before(memory: Memory, taken: Iterable[Excerpt]) -> bool:
    return memory.text.endswith("?") and any(each.memory.text == memory.text for each in taken)


def _excerpt(
    question: Question, sentences: Sequence[Statement], asker: str | None, order: int, worth: float
) -> Excerpt | None:
    """A question that someone else put is kept as context, since a reply may mean nothing without it."""
    if not sentences:
        return None
    memory = sentences[0].memory
    if question.personal and memory.metadata.get(VOICE) == "supposed":
        return None
    if memory.role == "assistant" and not question.about_assistant:
        context = set(sentences := [each for each in sentences if each.asks])
    elif memory.role == "user" and not memory.title:
        context = {each for each in sentences if _only_asks(each, question)}
        sentences = [each if each in context else _without_claim(each) for each in sentences]
        if memory.speaker in (None, asker):
            sentences, context = [each for each in sentences if each not in context], set()
    else:
        context = set()
    label = _label(memory, question, asker)
    return Excerpt(tuple(sentences), frozenset(context), label, order, worth) if sentences else None


def _only_asks(sentence: Statement, question: Question) -> bool:
    """A question is no evidence for what it asks, when it is put again."""
    asked = term_set(question.text)
    repeats = len(asked & sentence.terms) > 0.7 * len(asked | sentence.terms)
    if repeats or not (sentence.asks or chance_that("asks", sentence.text) > _SURELY):
        return repeats and asks_by_wording(sentence.text)
    doubt = _HARDLY_GRANTS if len(sentence.memory.text) <= WHOLE else _MAY_GRANT
    return chance_that("grants", sentence.text) < doubt or not _without_claim(sentence).terms


def _without_claim(sentence: Statement) -> Statement:
    """A question grounds nothing from where it puts a claim up for checking: "..., is my code 1234?"."""
    claim = _PUTS_A_CLAIM.search(sentence.text) if sentence.asks else None
    return replace(sentence, end=sentence.start + claim.start()) if claim else sentence


def _label(memory: Memory, question: Question, asker: str | None) -> str:
    """Lines of whoever the reader takes for "I" have none. Without an asker that is anyone, as "we" is."""
    if memory.role == "assistant":
        return "assistant: "
    if memory.speaker and not _is_me(memory.speaker, question, asker):
        return f"{memory.speaker[:_LONGEST_TITLE]}: "
    title = full_title(memory).replace("_", " ")[-_LONGEST_TITLE:]
    return f"[{title}] " if title else ""


def _is_me(speaker: str, question: Question, asker: str | None) -> bool:
    if question.called:
        return False
    return bool(_WE.search(question.text)) or (fold(speaker) == fold(asker) if asker else question.personal)


def _joined(one: Excerpt, other: Excerpt) -> Excerpt:
    sentences = {each.end: each for each in (*other.sentences, *one.sentences)}
    return replace(
        one, sentences=tuple(sentences[end] for end in sorted(sentences)), context=one.context | other.context
    )


def _ends(
    question: Question, taken: Sequence[Excerpt], asker: str | None, searcher: Searcher
) -> dict[str, Excerpt]:
    """Where one fact was stated more often than there is room for, its first and last statements."""
    best, found = taken[0], {}
    shared = sorted(best.terms.intersection(question.terms))
    alike = [each for each in taken if len(each.terms & best.terms) >= 0.5 * len(each.terms | best.terms)]
    for vault in searcher.vaults if shared and len(alike) >= _ALIKE else ():
        for memory, start, end in vault.holding_all(shared, _ENDS):
            sentences = [
                each for each in statements_in(memory, [(start, end)]) if each.terms.intersection(shared)
            ]
            if excerpt := _excerpt(question, sentences[:1], asker, vault.order(memory.id), best.worth):
                found[memory.id] = excerpt
    return found
