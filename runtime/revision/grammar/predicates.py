"""What a clause says of its subject: the relation, its tense and its sign."""

import re
from dataclasses import dataclass

from runtime.revision.grammar.subjects import Subject, is_past, is_verb
from runtime.revision.lexicon import PREDICATES, pattern, word_set
from vault.terms import terms

_HELPER = pattern("helper")
_WORD = re.compile(r"[\w']+")
_COPULAS = word_set("copulas") | {"m", "s", ":", "="}
_HAVE = frozenset(["have", "has", "had", "'ve", "ve", "haven't", "hasn't"])
_NEGATIONS, _PAST = word_set("negations"), word_set("past_auxiliaries")
_NOT_BUT = re.compile(r"not [^,]{1,40}?,? but ")


@dataclass(frozen=True, slots=True)
class Predicate:
    """The object starts at `end`. Flags: negative, change, doubt, past (an event), former (a state)."""

    relation: str
    flags: frozenset[str]
    end: int


def read_predicate(low: str, at: int, stop: int, subject: Subject, *, fragment: bool) -> Predicate:
    helpers: list[str] = []
    while (helper := _HELPER.match(low, at, stop)) and not _NOT_BUT.match(low, helper.start(1), stop):
        helpers.append(helper[1])
        at = helper.end()
    at += low.startswith(" ", at)
    word = match[0] if (match := _WORD.match(low, at, stop)) else ""
    copula, have = not _COPULAS.isdisjoint(helpers), not _HAVE.isdisjoint(helpers)
    met = {None: True, "copula": copula, "person": copula and subject.is_person, "fragment": fragment}
    found = _listed(low, at, stop, met) or _unlisted(word, at, copula, have)
    flags = set(found.flags)
    if not _NEGATIONS.isdisjoint(helpers):
        flags = flags | {"doubt"} if "change" in flags else flags ^ {"negative"}
    if subject.form == "self" and ("will" in helpers or "'ll" in helpers):
        flags |= {"doubt", "intention"}
    if "used to" in helpers:
        flags.add("former")
    elif "change" not in flags and (
        _PAST.intersection(helpers) or (is_past(word) and not copula and not have)
    ):
        flags.add("past")
    return Predicate(found.relation, frozenset(flags), found.end)


def _listed(low: str, at: int, stop: int, met: dict[str | None, bool]) -> Predicate | None:
    for phrasing in PREDICATES:
        if met[phrasing.needs] and (match := phrasing.pattern.match(low, at, stop)):
            return Predicate(phrasing.relation, phrasing.flags, match.end())
    return None


def _unlisted(word: str, at: int, copula: bool, have: bool) -> Predicate:
    if copula and not (word.endswith("ing") and is_verb(word)):
        return Predicate("be", frozenset(), at)
    if have and not copula and not is_past(word):
        return Predicate("have", frozenset(), at)
    return Predicate("".join(terms(word)), frozenset(), at + len(word))
