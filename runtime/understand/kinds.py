"""Which words stand for one another and which exclude one another, from `kinds.toml`."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Set
from importlib.resources import files

from vault.terms import fold, terms

_DATA = tomllib.loads(files("runtime.understand").joinpath("kinds.toml").read_text("utf-8"))
_STAND_INS: dict[str, set[str]] = defaultdict(set)
_RIVALS: dict[str, set[str]] = defaultdict(set)
_MEMBERS: dict[str, set[str]] = defaultdict(set)
_CUES = {term: re.compile(pattern) for names, pattern in _DATA["cues"].items() for term in terms(names)}
_CLOSED: dict[str, frozenset[str]] = {}

for _line in _DATA["synonyms"].splitlines():
    for _term in terms(_line):
        _STAND_INS[_term].update(terms(_line))
for _kind in _DATA["kinds"].values():
    _members = frozenset(terms(_kind["members"]))
    for _name in terms(_kind["names"]):
        _STAND_INS[_name].update(_members)
        _MEMBERS[_name].update(_members)
        if _kind.get("closed"):
            _CLOSED[_name] = _members
    for _forms in map(terms, _kind["members"].split()):
        for _term in _forms:
            _STAND_INS[_term].update(_forms)
            _RIVALS[_term].update(_members.difference(_forms))


def stand_ins(term: str) -> Set[str]:
    """Terms that meet this one in an answer: its synonyms, and the members of the kind that it names."""
    return _STAND_INS.get(term, frozenset())


def rivals(term: str) -> Set[str]:
    """The other members of the term's kind."""
    return _RIVALS.get(term, frozenset())


def members(term: str) -> Set[str]:
    """Those of the kind that the term names."""
    return _MEMBERS.get(term, frozenset())


def implies(text: str, term: str) -> bool:
    """Whether a sentence speaks of the term without the word: "I'm a glassblower" of a job."""
    return term in _CUES and bool(_CUES[term].search(fold(text)))


def closed_kind(term: str) -> Set[str]:
    return _CLOSED.get(term, frozenset())
