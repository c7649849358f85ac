"""Whom or what a clause is about."""

import re
from dataclasses import dataclass
from typing import Literal

from runtime.revision.lexicon import term_set, word_set
from vault.terms import STOP_WORDS, terms

Form = Literal["self", "person pronoun", "it", "none", "mine", "the", "bare"]

PADDING = term_set("padding")
POSSESSIVE_PRONOUNS = frozenset(["his", "her", "their", "your"])
COMPANIONS = term_set("companions")
_PEOPLE = COMPANIONS | term_set("people")
_HELPERS = (
    word_set("copulas")
    | word_set("auxiliaries")
    | word_set("adverbs")
    | {"no", "never", "used", "got", "must", "should", "might", "may", "would", "could"}
)
_DETERMINERS = word_set("determiners")
_FOLLOWS_VERB = _DETERMINERS | word_set("prepositions")
_VERBS, _IRREGULAR_PAST = term_set("verbs"), word_set("irregular_past")
_PRONOUN = re.compile(
    r"(?:(i|we|me)(?:(?<=i)(?=m\b|ve\b)|\b)|(he|she|they)\b|(it(?=s?\b)|that(?='s| is| was)))"
)
_TOKEN = re.compile(r"[^\s,:=]+|[:=]")
_POSSESSOR = re.compile(r"(.*)'s ")
_LONGEST_SUBJECT = 8


@dataclass(frozen=True, slots=True)
class Subject:
    """`terms` are all its words, `head` the noun they qualify, `possessor` the words before "'s"."""

    form: Form
    terms: frozenset[str] = frozenset()
    head: str = ""
    possessor: frozenset[str] = frozenset()
    names: frozenset[str] = frozenset()

    @property
    def is_person(self) -> bool:
        return self.form in ("self", "person pronoun") or self.head in _PEOPLE or self.head in self.names


NOBODY = Subject("none")


def is_past(word: str) -> bool:
    return word in _IRREGULAR_PAST or (word.endswith("ed") and not word.endswith("eed") and len(word) > 3)


def is_verb(word: str) -> bool:
    return not _VERBS.isdisjoint(terms(word))


def find_subject(text: str, low: str, start: int, end: int) -> tuple[Subject, int]:
    """The subject that opens a clause, and where its predicate starts."""
    if pronoun := _PRONOUN.match(low, start, end):
        return subject_of(text, low, start, pronoun.end()), pronoun.end()
    tokens = list(_TOKEN.finditer(low, start, end))[: _LONGEST_SUBJECT + 2]
    words = [token[0].rstrip(".!") for token in tokens]
    first = 2 if words and words[0] in _DETERMINERS else 1
    for index in range(first, min(len(words), _LONGEST_SUBJECT)):
        if _starts_predicate(words[index - 1], words[index], "".join(words[index + 1 : index + 2])):
            return subject_of(text, low, start, tokens[index - 1].end()), tokens[index].start()
    if contracted := _POSSESSOR.match(low, start, end):
        return subject_of(text, low, start, contracted.end(1)), contracted.end(1)
    return NOBODY, start


def _starts_predicate(before: str, word: str, after: str) -> bool:
    if word in _HELPERS or word in (":", "="):
        return True
    if (
        before in _FOLLOWS_VERB
        or before.endswith("'s")
        or after in _HELPERS - {"now", "no"}
        or is_past(after)
    ):
        return False
    if is_past(word):
        return True
    if word.endswith("s") and not word.endswith(("'s", "ss")):
        return is_verb(word) or after in _DETERMINERS
    return before.endswith("s") and is_verb(word) and not word.endswith("ing")


def subject_of(text: str, low: str, start: int, end: int) -> Subject:
    phrase = low[start:end]
    if phrase in ("i", "we", "me"):
        return Subject("self")
    if phrase in ("he", "she", "they", "it", "that"):
        return Subject("it" if phrase in ("it", "that") else "person pronoun")
    opening = phrase.partition(" ")[0]
    form: Form = "mine" if opening in ("my", "our") else "the" if opening in _DETERMINERS else "bare"
    words = [term for term in terms(phrase) if term not in PADDING]
    core = [term for term in terms(re.split(r" (?:of|for|with|to|at|in) ", phrase)[0]) if term not in PADDING]
    possessor = _POSSESSOR.match(phrase)
    owner = [*terms(possessor[1] if possessor else ""), *({opening} & POSSESSIVE_PRONOUNS)]
    capitalised = [
        word for word in text[start:end].split() if word[0].isupper() and word.lower() not in STOP_WORDS
    ]
    if form == "bare" and len(capitalised) < len(phrase.split()) > 1 and not possessor:
        capitalised = capitalised[1:] if text[start].isupper() else capitalised  # only the sentence's capital
    names = terms(" ".join(capitalised)) or (words if form == "bare" and len(words) == 1 else [])
    return Subject(form, frozenset(words), "".join(core[-1:]), frozenset(owner), frozenset(names))
