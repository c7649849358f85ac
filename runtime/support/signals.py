"""The signals of support that the gate and the walk's last check weigh."""

import math
import re
from collections.abc import Sequence

from runtime.language.dates import dates_in
from runtime.language.kinds import closed_kind
from runtime.language.lexicon import word_set
from runtime.language.names import names_in
from runtime.language.phrasing import is_english
from runtime.language.question import Question
from runtime.language.spelling import Vocabulary
from runtime.support.coverage import Coverage, meets
from runtime.support.excerpts import Excerpt, is_reference_text
from runtime.support.judge import Candidate
from runtime.support.reading import Answer
from vault.terms import terms, words
from vault.weights import said_in

_NUMBER_WORDS, _TIME_WORDS, _RECENT = map(word_set, ("number_words", "time_words", "recency_words"))
_PLACE_WORDS, _LASTING = word_set("place_words"), frozenset(terms(" ".join(word_set("lasting_verbs"))))
_TIME_FIGURE = re.compile(
    r"\b\d{3,4}s?\b|\d[:./-]\d|\d ?[ap]\.?m\b|\d(?:st|nd|rd|th)\b|\b(?:at|by|from|was) \d", re.IGNORECASE
)
_PAST = re.compile(r"\b(?:did|was|were|had|\w{3,}ed)\b", re.IGNORECASE)


def signals(
    question: Question, best: Candidate, candidates: Sequence[Candidate], vocabulary: Vocabulary
) -> dict[str, float]:
    """For `best`, an excerpt about the right person, among all the `candidates`."""
    coverage, excerpt = Coverage(question, vocabulary), best.excerpt
    rival = max((each.strength for each in candidates if not each.about), default=-math.inf)
    unknown = [term for term in coverage.uncovered(excerpt.terms) if not vocabulary.frequency(term)]
    size = sum(map(len, vocabulary.vaults))
    focus = excerpt.key_terms
    return {
        "relevance": best.relevance / 5,
        "recall": min(max(each.recall for each in candidates if each.about), 16) / 5,
        "length": math.log1p(len(question.terms)),
        "unheard_of": bool(unknown)
        * size
        / (size + 100),  # the more that has been said, the more a word's absence tells
        "closeness": min(excerpt.hit.closeness, 1.2),
        "coverage": best.coverage,
        "focus": coverage.share(focus),
        "complete": float(best.coverage > 0.5 and set(coverage.uncovered(focus)) <= {question.category}),
        "unknown_words": sum(coverage.weights[term] for term in unknown),
        "missing_thing": float(any(not meets(term, excerpt.terms) for term in question.things)),
        "contradicted": float(coverage.contradicted(excerpt.terms)),
        "displaced": float(coverage.displaced(excerpt.text, excerpt.terms)),
        "brief": float(excerpt.is_brief),
        "several": float(question.several),
        "other_person": min(max(rival - best.strength + 1, 0), 4) / 2,
        "other_time": float(_is_another_time(question, excerpt)),
        "wrong_kind": float(not holds_kind(question, excerpt)),
    }


def is_echo(question: Question, excerpt: Excerpt, answer: Answer) -> bool:
    """Whether the answer only repeats the question, or the name that the walk followed."""
    said = answer.sentence.memory.text[slice(*answer.span)]
    known = terms(f"{question.text} {excerpt.hit.name if excerpt.bridge else ''}")
    return " or " not in question.text and bool(terms(said)) and set(terms(said)) <= set(known)


def holds_kind(question: Question, excerpt: Excerpt) -> bool:
    """Whether the excerpt has the kind of answer wanted: a figure, a time, a colour."""
    text = " ".join(sentence.text for sentence in (*excerpt.bridge, *excerpt.sentences))
    said = set(words(text)) - set(words(question.text))
    figure = bool(said & _NUMBER_WORDS) or any(character.isdigit() for word in said for character in word)
    if not question.english or not is_english(text):
        return True
    if question.kind == "number":
        return figure
    if question.kind == "duration":
        return figure or bool(said & _TIME_WORDS)
    if question.kind == "time":
        # In the telling of an event, the day it was told is an answer too.
        dated = bool(_PAST.search(question.text)) and (bool(said & _RECENT) or not excerpt.is_brief)
        return dated or bool(said & _TIME_WORDS or _TIME_FIGURE.search(text))
    if question.kind in ("place", "name"):
        return _holds_place_or_name(question, excerpt, text)
    members = closed_kind(question.category or "")
    return not members or not members.isdisjoint(excerpt.terms) or question.category in excerpt.terms


def _holds_place_or_name(question: Question, excerpt: Excerpt, text: str) -> bool:
    asked = set(terms(question.text))
    if any(not asked.issuperset(terms(name.text)) for name in names_in(text)):
        return True
    if question.kind == "name":
        return (
            text.islower()
            or is_reference_text(excerpt.hit.memory)
            or bool(re.search(r"\b(?:call|nam)|[\"“]", text))
        )
    said = words(text)
    return any(
        word in _PLACE_WORDS and not asked.issuperset(terms(" ".join(said[at + 1 : at + 4])) or ["here"])
        for at, word in enumerate(said)
    )


def _is_another_time(question: Question, excerpt: Excerpt) -> bool:
    """Whether the question names a time that the excerpt neither names, was said in, nor lasts into."""
    period, memory = question.period, excerpt.hit.memory
    if period is None:
        return False
    named = [mention.period for mention in dates_in(excerpt.text, memory.at)]
    if any(each.start < period.end and period.start < each.end for each in named):
        return False
    if set(terms(question.text)).difference(question.terms) & {
        term for term in excerpt.terms if term.isdigit()
    }:
        return False
    if said_in(memory.at.timestamp(), (period.start.timestamp(), period.end.timestamp())):
        return False
    if memory.at < period.end and _LASTING.intersection(question.terms):
        return False
    return (
        memory.at > period.end or bool(named) or bool(_PAST.search(excerpt.key.text)) or not excerpt.is_brief
    )
