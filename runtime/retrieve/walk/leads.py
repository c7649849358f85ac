"""Leads: a hit that covers part of a question, and names something about which more is stored."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from runtime.field import FieldState
from runtime.field.rotation import rotate
from runtime.retrieve.coverage import Coverage, meets
from runtime.retrieve.statements import Statement
from runtime.retrieve.walk.candidates import Candidate, is_subject
from runtime.understand.names import PERSON_NOUNS, WORD, Mention, names_in, possessed_in
from runtime.understand.phrasing import is_nested
from runtime.understand.question import Question
from runtime.understand.vocabulary import Vocabulary
from vault.terms import terms, words

TOWARD_EVIDENCE = 0.2
COVERED_TERMS = 0.1
NAMES = 4.0
ANCHORED = 0.25
NEAR_BEST = 2.5
_MOST_NAMES = 12
_CONVERSATION = 100
_INTRODUCED = re.compile(r"(?:\b(?:is|was|called|named|by)|:) ([^\W\d_]+)\b|^([^\W\d_]+) ")


@dataclass(frozen=True)
class Lead:
    """`names` maps each name to its weight and to the sentence of `source` that introduces it."""

    source: Candidate
    names: dict[str, tuple[float, Statement]]
    uncovered: tuple[str, ...]

    def turn(self, field: FieldState) -> FieldState:
        """The field turned a little toward the source, seeking these names and the uncovered terms."""
        vector = self.source.hit.vector
        covered = set(field.question.terms).difference(self.uncovered)
        return replace(
            field,
            F=field.F if vector is None else rotate(field.F, vector, TOWARD_EVIDENCE)[0],
            terms=tuple(
                (term, weight * COVERED_TERMS if term in covered else weight) for term, weight in field.terms
            ),
            names=tuple((name, NAMES * weight) for name, (weight, _) in self.names.items()),
            speakers=(),
        )


def next_lead(
    question: Question,
    candidates: Sequence[Candidate],
    vocabulary: Vocabulary,
    followed: Collection[str] = (),
) -> Lead | None:
    """The lead of the strongest candidate not yet followed. None once the question is covered."""
    coverage = Coverage(question, vocabulary)
    if not candidates or not (coverage.uncovered(candidates[0].terms) or question.names):
        return None
    subjects = _subjects(question, candidates)
    for candidate in dict.fromkeys([*subjects, *candidates]):
        named = candidate in subjects
        anchored = named or (
            candidate.coverage >= ANCHORED and candidate.strength >= candidates[0].strength - NEAR_BEST
        )
        uncovered = coverage.uncovered(candidate.key_terms)
        unfinished = uncovered or (named and is_nested(question.text))
        if candidate.hit.memory.id in followed or not anchored or not unfinished:
            continue
        if names := _names(question, candidate, vocabulary):
            return Lead(candidate, names, tuple(uncovered))
    return None


def _subjects(question: Question, candidates: Sequence[Candidate]) -> list[Candidate]:
    """For each thing that the question names, the strongest candidate about it."""
    about = (
        [each for each in candidates if not each.bridge and is_subject(each.hit, title)]
        for title in question.titles
        if not title.islower()
    )
    return [found[0] for found in about if found]


def _names(
    question: Question, source: Candidate, vocabulary: Vocabulary
) -> dict[str, tuple[float, Statement]]:
    """A name weighs more the nearer it stands to the question's words: "directed by X" for a director."""
    chatting = source.hit.memory.speaker and vocabulary.size > _CONVERSATION
    greeted = vocabulary.speakers() if chatting else ()  # in a conversation their names lead nowhere
    spent = set(
        terms(" ".join([question.text, source.hit.memory.title or "", source.hit.name or "", *greeted]))
    )
    relation = [
        term for term in question.terms if term not in terms(" ".join((*question.names, *question.titles)))
    ]
    found: dict[str, tuple[float, Statement]] = {}
    for sentence in source.sentences[:40]:
        for mention in _mentions(sentence.text, vocabulary):
            new = set(terms(mention.text)) - spent
            if not new or min(map(vocabulary.frequency, new)) < 2:
                continue
            nearby = {*terms(sentence.text[: mention.start])[-3:], *terms(sentence.text[mention.end :])[:1]}
            weight = (
                0.6 + 0.15 * (sentence is source.key) + 0.25 * any(meets(term, nearby) for term in relation)
            )
            if weight > found.get(mention.text, (0.0,))[0]:
                found[mention.text] = (weight, sentence)
    return dict(sorted(found.items(), key=lambda item: -item[1][0])[:_MOST_NAMES])


def _mentions(text: str, vocabulary: Vocabulary) -> Iterator[Mention]:
    """Names, and those within them that some passage is about; "my sister"; and names typed in lower case."""
    for name in names_in(text):
        yield name
        parts = list(WORD.finditer(text, name.start, name.end))[:6]
        for first, last in ((a, b) for at, a in enumerate(parts) for b in parts[at + 1 :]):
            inner = text[first.start() : last.end()]
            if inner != name.text and vocabulary.has_subject(inner):
                yield Mention(inner, first.start(), last.end())
    yield from (
        phrase for phrase in possessed_in(text) if words(phrase.text)[-1] in PERSON_NOUNS and names_in(text)
    )
    if text.islower():
        for match in _INTRODUCED.finditer(text):
            group = match.lastindex or 0
            if (
                not vocabulary.is_word(match[group])
                or vocabulary.frequency("".join(terms(match[group]))) <= 3
            ):
                yield Mention(match[group], *match.span(group))
