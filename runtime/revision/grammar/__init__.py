"""Reads a sentence as clauses of the form subject, relation, object, without any context."""

from dataclasses import replace
from functools import lru_cache

from runtime.revision.cues import cues_in, lead_in, lowered
from runtime.revision.grammar.clause import Clause
from runtime.revision.grammar.joints import split_clauses
from runtime.revision.grammar.objects import content, with_object
from runtime.revision.grammar.paraphrases import as_attribute, turned_round
from runtime.revision.grammar.predicates import Predicate, read_predicate
from runtime.revision.grammar.subjects import Subject, find_subject, subject_of
from runtime.revision.lexicon import INVERSIONS, pattern
from vault.terms import terms

_SETTING, _YEAR = pattern("setting"), pattern("year")


@lru_cache(maxsize=4096)
def clauses_of(sentence: str) -> tuple[Clause, ...]:
    low = lowered(sentence)
    clauses: list[Clause] = []
    for start, end, joint in split_clauses(low):
        if joint == "aside":
            clauses.append(Clause(start, end, frozenset(terms(low[start:end]))))
        else:
            inherited = clauses[-1] if joint in ("verb", "fragment") else None
            clauses.append(_read(sentence, low, start, end, inherited))
    return tuple(clauses)


def _read(text: str, low: str, start: int, end: int, inherited: Clause | None) -> Clause:
    skipped, cues = lead_in(low[start:end])
    if inherited and "restatement" in cues:  # "... and make it home by six"
        skipped, cues = 0, set()
    at, stop = start + skipped, start + len(low[start:end].rstrip(".!… "))
    cues |= cues_in(low[at:end])
    setting = None if inherited else _SETTING.match(low, at, stop)
    subject, predicate = _core(text, low, setting.end() if setting else at, stop, inherited)
    cues |= predicate.flags | (inherited.cues & {"correction", "doubt", "former"} if inherited else set())
    year = _YEAR.search(low, start, stop)
    clause = Clause(start, end, frozenset(terms(low[at:end])), subject, predicate.relation, frozenset(cues))
    clause = with_object(replace(clause, year=int(year[1]) if year else None), text, low, predicate.end, stop)
    if subject.form == "mine" and low.startswith(("my new ", "our new "), at) and predicate.relation == "be":
        clause = replace(clause, cues=clause.cues | {"change"})
    if setting and "change" not in cues:
        clause = replace(clause, rest=clause.rest | content(setting[0]))
    return as_attribute(turned_round(clause, text, low, at, predicate.end))


def _core(text: str, low: str, at: int, stop: int, inherited: Clause | None) -> tuple[Subject, Predicate]:
    for phrasing in INVERSIONS:
        if match := phrasing.pattern.match(low, at, stop):
            subject = subject_of(text, low, *match.span("subject"))
            if subject.form == "bare" and " new " in match[0]:
                subject = replace(subject, form="mine", names=frozenset())
            return subject, Predicate(phrasing.relation, phrasing.flags, match.end())
    subject, at = (inherited.subject, at) if inherited else find_subject(text, low, at, stop)
    if subject.form == "none":
        opened = read_predicate(low, at, stop, subject, fragment=False)
        if "change" in opened.flags and opened.relation != "be":  # "Moved to Oslo!"
            return Subject("self"), opened
        return subject, Predicate("", frozenset(), at)
    return subject, read_predicate(low, at, stop, subject, fragment=inherited is not None)
