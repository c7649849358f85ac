"""Whether evidence holds the kind of answer that a question wants: a figure, a time, a place, a person."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from runtime.support.candidate import Candidate
from runtime.support.excerpts import Excerpt, is_reference_text
from runtime.support.reading import Answer
from runtime.understand.dates import dates_in
from runtime.understand.kinds import closed_kind, members, rivals
from runtime.understand.lexicon import any_of, word_set
from runtime.understand.names import PERSON_NOUNS, names_in
from runtime.understand.phrasing import Kind, is_english
from runtime.understand.question import Question
from vault.terms import terms, words
from vault.weights import said_in

_LASTING = frozenset(terms(" ".join(word_set("lasting_verbs"))))
_PAST = re.compile(r"\b(?:did|was|were|had|\w{3,}ed)\b", re.IGNORECASE)

_NUMBERS, _TIMES, _RECENT = map(word_set, ("number_words", "time_words", "recency_words"))
_PLACES, _REASONS = word_set("place_words"), word_set("reason_words")
_PEOPLE = PERSON_NOUNS | {"i", "i'm", "i've", "we", "me", "people", "team", "family", "everyone", "nobody"}
_TIME_FIGURE = re.compile(
    rf"(?<![\d,.])\b\d{{3,4}}s?\b|\d[:./-]\d|\d ?[ap]\.?m\b|\d(?:st|nd|rd|th)\b|\b(?:at|by|from|was) "
    rf"(?:\d|half|quarter|{any_of('number_words')}\b)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class _Evidence:
    """`new` are the words of `text` that the question does not have."""

    question: Question
    candidate: Candidate
    text: str
    new: frozenset[str]

    @property
    def may_name(self) -> bool:
        """Whether it has a new name; or could hide one, being in lower case, a reference text or a
        bare reply."""
        excerpt, asked = self.candidate.excerpt, set(terms(self.question.text))
        hidden = (
            self.text.islower()
            or is_reference_text(excerpt.hit.memory)
            or any(each.asks for each in excerpt.context)
        )
        return hidden or any(not asked.issuperset(terms(name.text)) for name in names_in(self.text))


def holds_kind(question: Question, candidate: Candidate) -> bool:
    excerpt = candidate.excerpt
    text = " ".join(sentence.text for sentence in (*excerpt.bridge, *excerpt.sentences))
    if not question.english or not is_english(text):
        return True
    evidence = _Evidence(question, candidate, text, frozenset(words(text)) - set(words(question.text)))
    return _CHECKS.get(question.kind, _has_member)(evidence)


def is_another_time(question: Question, candidate: Candidate) -> bool:
    """Whether the question names a time that the excerpt neither names, was said in, nor lasts into."""
    period, excerpt, said = question.period, candidate.excerpt, candidate.excerpt.hit.memory.local
    if period is None:
        return False
    named = [mention.period for mention in dates_in(excerpt.text, said)]
    figures = {term for term in terms(question.text) if term.isdigit() and term not in question.terms}
    if figures & excerpt.terms or any(each.start < period.end and period.start < each.end for each in named):
        return False
    if said_in(said.timestamp(), (period.start.timestamp(), period.end.timestamp())):
        return candidate.note and bool(named)
    if said < period.end and _LASTING.intersection(question.terms):
        return False
    return said > period.end or bool(named) or bool(_PAST.search(excerpt.key.text)) or not candidate.note


def is_echo(question: Question, excerpt: Excerpt, answer: Answer) -> bool:
    """Whether the answer only repeats the question, or the name that the walk followed."""
    said = terms(answer.sentence.memory.text[slice(*answer.span)])
    known = terms(f"{question.text} {excerpt.hit.name if excerpt.bridge else ''}")
    return " or " not in question.text and bool(said) and set(said) <= set(known)


def is_other_kind(question: Question, answer: Answer) -> bool:
    """Whether a sport was asked for and the answer is, say, an instrument."""
    said, wanted = terms(answer.sentence.memory.text[slice(*answer.span)]), members(question.category or "")
    return (
        len(said) == 1
        and len(wanted) > 12
        and bool(rivals(said[0]))
        and wanted.isdisjoint(answer.sentence.terms)
    )


def _has_figure(evidence: _Evidence) -> bool:
    """A code such as X1 can be a number, but not an amount."""
    amount = "how " in evidence.question.text.lower()
    digits = "".join(word[0] if amount else word for word in evidence.new)
    return bool(evidence.new & _NUMBERS) or any(map(str.isdigit, digits))


def _has_duration(evidence: _Evidence) -> bool:
    return _has_figure(evidence) or bool(evidence.new & _TIMES)


def _has_time(evidence: _Evidence) -> bool:
    """Where an event is told as news, or in a conversation, the day of its telling is an answer too."""
    told = bool(_PAST.search(evidence.question.text)) and (
        bool(evidence.new & _RECENT) or not evidence.candidate.note
    )
    return told or bool(evidence.new & _TIMES or _TIME_FIGURE.search(evidence.text))


def _has_place(evidence: _Evidence) -> bool:
    said = words(evidence.text)
    following = (said[at + 1 : at + 4] for at, word in enumerate(said) if word in _PLACES)
    somewhere = (
        word for phrase in following for word in phrase if word in evidence.new and word not in _TIMES
    )
    asked = set(terms(evidence.question.text))
    named = any(name.start > 0 and not asked.issuperset(terms(name.text)) for name in names_in(evidence.text))
    return (
        named
        or (evidence.may_name and (len(said) < 4 or " is " in evidence.text or evidence.text.islower()))
        or any(terms(word) and not _TIME_FIGURE.fullmatch(word) for word in somewhere)
        or not _PLACES.isdisjoint(said[-1:])
    )


def _has_name(evidence: _Evidence) -> bool:
    return evidence.may_name or bool(re.search(r"\b(?:call|nam)|[\"“]", evidence.text))


def _has_person(evidence: _Evidence) -> bool:
    return (
        evidence.may_name
        or bool(evidence.new & _PEOPLE)
        or not members("job").isdisjoint(terms(" ".join(evidence.new)))
    )


def _has_reason(evidence: _Evidence) -> bool:
    excerpt = evidence.candidate.excerpt
    return (
        bool(evidence.new & _REASONS or excerpt.context) or len(excerpt.sentences) > 1 or "," in evidence.text
    )


def _has_member(evidence: _Evidence) -> bool:
    """For "what colour", a colour."""
    category, found = evidence.question.category or "", evidence.candidate.excerpt.terms
    return (
        not closed_kind(category)
        or not closed_kind(category).isdisjoint(found)
        or category in evidence.candidate.excerpt.key.terms
    )


_CHECKS: dict[Kind, Callable[[_Evidence], bool]] = {
    "number": _has_figure,
    "duration": _has_duration,
    "time": _has_time,
    "place": _has_place,
    "name": _has_name,
    "person": _has_person,
    "reason": _has_reason,
}
