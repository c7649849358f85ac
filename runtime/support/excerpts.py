"""Cuts from a hit the few sentences that may answer a question, with the context that they lean on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from runtime.support.coverage import Coverage
from runtime.understand.acts import acts
from runtime.understand.granted import granted_in
from runtime.understand.reference import LEANS, leans_back, open_pronoun, referents_in
from runtime.understand.sentences import LONGEST_SENTENCE
from vault.field import Hit, Span
from vault.records import Memory
from vault.store import VaultStore
from vault.terms import terms

LONGEST_EXCERPT = 300
_BRIEF = 120
_LONG_TEXT = 1500
_LOOK_BACK = 3


@dataclass(frozen=True, eq=False)
class Sentence:
    """`within` has the terms of the request that takes this for granted, if it is no sentence of its own."""

    memory: Memory
    start: int
    end: int
    asks: bool = False
    within: frozenset[str] = frozenset()

    @property
    def text(self) -> str:
        return self.memory.text[self.start : self.end]

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.text))


@dataclass(frozen=True, eq=False)
class Excerpt:
    """`sentences` may hold the answer; `key` is the one that shares most with the question.

    `context` cannot hold it, but tells what they mean: a pronoun's antecedent, or the question that they
    reply to. `bridge` is the evidence through which the walk came here. `gloss` tells the models what kind
    of thing the sentences name: "job" for a nurse.
    """

    hit: Hit
    sentences: tuple[Sentence, ...]
    key: Sentence
    context: tuple[Sentence, ...] = ()
    bridge: tuple[Sentence, ...] = ()
    gloss: str = ""

    @property
    def is_brief(self) -> bool:
        return len(self.hit.memory.text) < _BRIEF

    @cached_property
    def lead_in(self) -> str:
        title = (self.hit.memory.title or "").replace("_", " ")[:120]
        return "".join(
            [
                *(f"{each.text} " for each in self.context),
                *(f"{each}: " for each in (title, self.gloss) if each),
            ]
        )

    @cached_property
    def text(self) -> str:
        bridge = "".join(f"{each.text} " for each in self.bridge)
        return bridge + self.lead_in + " ".join(sentence.text for sentence in self.sentences)

    @cached_property
    def key_terms(self) -> frozenset[str]:
        """Those of the key sentence and of all that it leans on."""
        labels = frozenset(terms(f"{self.hit.memory.title or ''} {self.gloss}"))
        return labels.union(*(each.terms for each in (*self.bridge, *self.context, self.key)))

    @cached_property
    def terms(self) -> frozenset[str]:
        return self.key_terms.union(*(each.terms for each in self.sentences))


def is_reference_text(memory: Memory) -> bool:
    """Written for anyone to look up, not said by someone about themselves."""
    return memory.role != "user" or bool(memory.title)


def is_long(memory: Memory) -> bool:
    """Long enough to be about several things, so that sentences near each other may be unrelated."""
    return len(memory.text) > _LONG_TEXT


def sentences_of(memory: Memory, spans: Sequence[Span]) -> list[Sentence]:
    """The whole sentences that the spans touch, in order."""
    found: dict[int, Sentence] = {}
    for start, end in sorted(spans):
        low, high = max(start - LONGEST_SENTENCE, 0), end + LONGEST_SENTENCE
        for (first, last), asks in acts(memory.text[low:high]):
            if low + first < end and low + last > start:
                marked = "?" in memory.text[low + first : low + last] or not is_reference_text(memory)
                found.setdefault(low + last, Sentence(memory, low + first, low + last, asks and marked))
    return [part for sentence in found.values() for part in _with_granted(sentence)]


def _with_granted(sentence: Sentence) -> list[Sentence]:
    """A request, followed by the part of it that is evidence."""
    if not sentence.asks or is_reference_text(sentence.memory) or not (span := granted_in(sentence.text)):
        return [sentence]
    granted = Sentence(
        sentence.memory, sentence.start + span[0], sentence.start + span[1], within=sentence.terms
    )
    return [sentence, granted]


def excerpts_of(
    hit: Hit, sentences: Sequence[Sentence], coverage: Coverage, vault: VaultStore
) -> Iterator[Excerpt]:
    """Best first, without overlap. A question is never among an excerpt's sentences."""
    left = {number: coverage.share(each.terms) for number, each in enumerate(sentences) if not each.asks}
    if is_reference_text(hit.memory):  # in a list of questions and answers, the answer follows its question
        for number in left:
            if number and sentences[number - 1].asks:
                left[number] = coverage.share(sentences[number].terms | sentences[number - 1].terms)
    while left:
        key = max(left, key=lambda number: (left[number], -number))
        chosen = _window(key, sentences, left)
        context = _context(sentences, chosen[0], key, vault)
        yield Excerpt(hit, tuple(sentences[number] for number in chosen), sentences[key], context)
        for number in chosen:
            del left[number]


def _window(key: int, sentences: Sequence[Sentence], shares: dict[int, float]) -> list[int]:
    """The key sentence and, while they fit, the nearby ones that share most with the question."""
    chosen, room = [key], LONGEST_EXCERPT - len(sentences[key].text)
    nearby = [number for number in range(key - 4, key + 5) if number in shares and number != key]
    if is_long(sentences[key].memory) and shares[key]:
        nearby = [
            number
            for number in nearby
            if shares[number] or _continues(sentences[key], sentences[number], number - key)
        ]
    for number in sorted(nearby, key=lambda number: abs(number - key - 0.2) - 6 * shares[number]):
        if len(sentences[number].text) <= room:
            chosen.append(number)
            room -= len(sentences[number].text) + 1
    return sorted(chosen)


def _continues(key: Sentence, other: Sentence, distance: int) -> bool:
    """Whether a neighbour goes on from the key sentence: by a pronoun, a shared word, or as the
    list that it opens."""
    if distance > 0 and (key.text.endswith(":") or len(key.terms) < 4):
        return True
    return abs(distance) == 1 and (
        not key.terms.isdisjoint(other.terms) or (distance > 0 and leans_back(other.text))
    )


def _context(sentences: Sequence[Sentence], first: int, key: int, vault: VaultStore) -> tuple[Sentence, ...]:
    memory, opening = sentences[first].memory, sentences[first]
    if is_reference_text(memory):
        if first and sentences[first - 1].asks:
            return (sentences[first - 1],)
        if memory.title:
            return ()
    pronoun = open_pronoun(sentences[key].text) if not any(map(_has_referent, sentences[first:key])) else None
    earlier = _earlier(sentences, first, vault)
    if pronoun:
        gender = "he" if pronoun[0].lower() in ("he", "him", "his") else "she"
        return _first(
            each for each in earlier if any(r.sort in (gender, "person") for r in referents_in(each.text))
        )
    if LEANS.match(opening.text) and key == first:
        return _first(
            each for each in earlier if each.terms and not LEANS.match(each.text) and _may_lead(each, memory)
        )
    last = next(earlier, None) if opening.start < 60 else None
    return (last,) if last and last.asks and _may_lead(last, memory) else ()


def _earlier(sentences: Sequence[Sentence], first: int, vault: VaultStore) -> Iterator[Sentence]:
    """What was said just before, nearest first: in the same message, then in its session."""
    yield from reversed(sentences[max(first - 6, 0) : first])
    if sentences[0].start < LONGEST_SENTENCE:
        for memory in vault.preceding(sentences[0].memory.id, _LOOK_BACK):
            yield from reversed(
                sentences_of(memory, [(max(len(memory.text) - LONGEST_EXCERPT, 0), len(memory.text))])
            )


def _may_lead(sentence: Sentence, memory: Memory) -> bool:
    """Someone else's question gives a reply its meaning; one's own grounds nothing.

    Nor do an assistant's claims.
    """
    if sentence.asks:
        return (sentence.memory.speaker, sentence.memory.role) != (memory.speaker, memory.role)
    return sentence.memory.role != "assistant" or memory.role == "assistant"


def _has_referent(sentence: Sentence) -> bool:
    return any(referent.sort != "thing" for referent in referents_in(sentence.text))


def _first(sentences: Iterator[Sentence]) -> tuple[Sentence, ...]:
    return next(((each,) for each in sentences if not (each.asks and each.memory.speaker is None)), ())
