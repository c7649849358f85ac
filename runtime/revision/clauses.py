"""Reads a sentence as clauses of the form subject, relation, object, without any context."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from runtime.revision.cues import cues_in, lead_in, lowered
from runtime.revision.lexicon import INVERSIONS, SLOT_CLUES, SLOT_NOUNS, any_of
from runtime.revision.predicates import Predicate, read_predicate
from runtime.revision.subjects import NOBODY, PADDING, Subject, find_subject, is_verb, subject_of
from runtime.revision.values import Value, values_in
from vault.terms import terms

_NEW_SUBJECT = r"(?:i|im|we|he|she|they|it|(?:my|our|the) (?:[\w']+ ){1,3}?(?:is|are|was|has)|now)\b"
_JOINT = re.compile(
    rf"(?P<clause>;\s+|(?:,|\s[-–—]|,? (?:and|but|so|because|though|although|while|whereas))\s+(?={_NEW_SUBJECT})"
    rf"|,? (?:and|but) (?=\w+ (?:is|has|now|lives|works)\b)|, (?={any_of('objections', 'corrections', 'restatements')}\b))"
    r"|(?P<verb>,? (?:and|but) (?=(?:(?:now|also|then|just) )?(?P<word>[\w']+) \w))"
    r"|(?P<aside>,? (?=(?:with (?:my|our|his|her|a|two)|which|where|because|who) ))"
    r"|(?P<fragment> (?=as an? |(?:at|for) \w))"
)
_JOB = re.compile(rf"\b{any_of('occupation')}$")
_WORK = re.compile(r"\b(?:work|job|joined)")
_WHEN = (
    r"(?:(?:last|this past|earlier this) (?:\w+)|yesterday|(?:an?|\w+|a few|a couple of) (?:day|week|month|year)s? ago"
    r"|these days|any more|no longer|from now on|after all|as well|for good|at all|right now|(?:back )?(?:in|since) (?:19|20)\d\d)"
)
_TIMING = re.compile(rf"\b{_WHEN}\b")
_SETTING = re.compile(
    rf"(?:{_WHEN}|recently|today|currently|lately),? |(?:on|in|at|for|during|since|when|after|before) "
    r"[^,]{1,40}?(?:, | (?=(?:i|we|my|the)\b))"
)
_YEAR = re.compile(r"\b(?:in|since) ((?:19|20)\d\d)\b")
_TURNED_ROUND = re.compile(r"(?:my|our) |the (?:\w+ ){1,2}(?:of|for) |the new ")
_REPLACED = re.compile(
    r"\bnot (?P<a>[^,]{1,40}?),? but |(?:,? and |, | )(?:not|instead of|rather than) (?P<b>[^,]{1,40})"
)
_FROM_TO = re.compile(r"\s*from (?P<a>.{1,40}?) to | ?.{1,40}?(?P<cut> from (?P<b>.{1,40}))")
_SWAP = re.compile(r"\s*(?P<a>.{1,40}?) (?:with|for) ")


@dataclass(frozen=True, slots=True)
class Clause:
    """`start` and `end` count from the sentence.

    `object` holds the terms of what is said of the subject, `rest` those among them that are no part of a
    typed value, and `replaces` those of an old value that the clause names ("from A", "not A").
    """

    start: int
    end: int
    terms: frozenset[str]
    subject: Subject = NOBODY
    relation: str = ""
    cues: frozenset[str] = frozenset()
    wording: str = ""
    object: frozenset[str] = frozenset()
    rest: frozenset[str] = frozenset()
    values: tuple[Value, ...] = ()
    replaces: frozenset[str] = frozenset()
    year: int | None = None

    def of_kind(self, kind: str) -> frozenset[str]:
        return frozenset(value.text for value in self.values if value.kind == kind)

    @property
    def kinds(self) -> frozenset[str]:
        return frozenset(value.kind for value in self.values)


@lru_cache(maxsize=4096)
def clauses_of(sentence: str) -> tuple[Clause, ...]:
    low = lowered(sentence)
    clauses: list[Clause] = []
    for start, end, joint in _split(low):
        if joint == "aside":
            clauses.append(Clause(start, end, frozenset(terms(low[start:end]))))
        else:
            inherited = clauses[-1] if joint in ("verb", "fragment") else None
            clauses.append(_read(sentence, low, start, end, inherited))
    return tuple(clauses)


def _split(low: str) -> list[tuple[int, int, str]]:
    """Each clause's span, and the kind of joint before it."""
    parts, start, kind = [], 0, "clause"
    spoken = lead_in(low)[0]
    for joint in _JOINT.finditer(low):
        before = low[start : joint.start()]
        if joint.start() <= spoken or _SETTING.fullmatch(low, spoken, joint.end()):
            continue
        if joint["verb"] and not (is_verb(joint["word"]) or joint["word"] in ("have", "am", "is", "don't")):
            continue
        if joint["fragment"] and not (_WORK if low.startswith("as", joint.end()) else _JOB).search(before):
            continue
        if joint["fragment"] and before.endswith(("work", "works", "working", "worked", "job")):
            continue
        parts.append((start, joint.start(), kind))
        start, kind = (
            joint.end(),
            next(name for name in ("clause", "verb", "aside", "fragment") if joint[name]),
        )
        spoken = start + lead_in(low[start:])[0]
    return [*parts, (start, len(low), kind)]


def _read(text: str, low: str, start: int, end: int, inherited: Clause | None) -> Clause:
    skipped, cues = lead_in(low[start:end])
    at, stop = start + skipped, start + len(low[start:end].rstrip(".!… "))
    cues |= cues_in(low[at:end])
    setting = None if inherited else _SETTING.match(low, at, stop)
    subject, predicate = _core(text, low, setting.end() if setting else at, stop, inherited)
    cues |= predicate.flags | (inherited.cues & {"correction", "doubt", "former"} if inherited else set())
    year = _YEAR.search(low, start, stop)
    clause = Clause(start, end, frozenset(terms(low[at:end])), subject, predicate.relation, frozenset(cues))
    clause = _with_object(
        replace(clause, year=int(year[1]) if year else None), text, low, predicate.end, stop
    )
    if setting and "change" not in cues:
        clause = replace(clause, rest=clause.rest | _content(setting[0]))
    return _as_attribute(_turned_round(clause, text, low, at, predicate.end))


def _core(text: str, low: str, at: int, stop: int, inherited: Clause | None) -> tuple[Subject, Predicate]:
    for phrasing in INVERSIONS:
        if match := phrasing.pattern.match(low, at, stop):
            subject = subject_of(text, low, *match.span("subject"))
            if subject.form == "bare" and "a new " in match[0]:
                subject = replace(subject, form="mine", names=frozenset())
            return subject, Predicate(phrasing.relation, phrasing.flags, match.end())
    subject, at = (inherited.subject, at) if inherited else find_subject(text, low, at, stop)
    if subject.form == "none":
        opened = read_predicate(low, at, stop, subject, fragment=False)
        if "change" in opened.flags and opened.relation != "be":  # "Moved to Oslo!"
            return Subject("self"), opened
        return subject, Predicate("", frozenset(), at)
    return subject, read_predicate(low, at, stop, subject, fragment=inherited is not None)


def _with_object(clause: Clause, text: str, low: str, start: int, end: int) -> Clause:
    start, end, replaced = _without_old_value(clause, low, start, max(start, end))
    timings = [match.span() for match in _TIMING.finditer(low, start, end)] if clause.relation else []
    values = [v for v in values_in(text, low, start, end) if not any(a <= v.start < b for a, b in timings)]
    wording = low[start:end].strip(" ,:=")
    said = _content(wording)
    rest = said.difference(*(terms(value.text) for value in values))
    cues = clause.cues | {"change"} if replaced else clause.cues
    return replace(
        clause,
        cues=cues,
        wording=wording,
        object=said,
        rest=rest,
        values=tuple(values),
        replaces=_content(replaced),
    )


def _without_old_value(clause: Clause, low: str, start: int, end: int) -> tuple[int, int, str]:
    """The object's span less a named old value, and that value."""
    if (
        clause.relation == "switch"
        and " to " not in low[clause.start : end]
        and (swap := _SWAP.match(low, start, end))
    ):
        return swap.end(), end, swap["a"]
    if (
        "change" in clause.cues
        and "negative" not in clause.cues
        and (move := _FROM_TO.match(low, start, end))
    ):
        if move["a"]:
            return move.end(), end, move["a"]
        if low[:start].rstrip().endswith(" to"):
            return start, move.start("cut"), move["b"]
    if contrast := _REPLACED.search(low, start, end):
        return (
            (contrast.end(), end, contrast["a"])
            if contrast["a"]
            else (start, contrast.start(), contrast["b"])
        )
    return start, end, ""


def _content(phrase: str) -> frozenset[str]:
    return frozenset(terms(_TIMING.sub("", phrase))) - PADDING


def _turned_round(clause: Clause, text: str, low: str, start: int, object_start: int) -> Clause:
    """ "Dr Quill is my dentist" says what "My dentist is Dr Quill" says."""
    subject = clause.subject
    if clause.relation != "be" or subject.form != "bare" or not _TURNED_ROUND.match(clause.wording):
        return clause
    at = low.index(clause.wording, object_start)
    name = Value("name", " ".join(sorted(subject.terms)), start, object_start)
    role = subject_of(text, low, at, at + len(clause.wording))
    cues = clause.cues | {"change"} if " new " in clause.wording else clause.cues
    return replace(
        clause,
        subject=role,
        cues=cues,
        wording=name.text,
        object=subject.terms,
        rest=frozenset(),
        values=(name,),
    )


def _as_attribute(clause: Clause) -> Clause:
    """ "My dog's name is Rex" says what "My dog is called Rex" says."""
    subject = clause.subject
    if clause.relation == "home" and clause.kinds & {"day", "time", "number"} and not subject.is_person:
        return replace(clause, relation="become")
    if clause.relation == "be" and "occupation" in clause.kinds and subject.is_person:
        return replace(clause, relation="occupation")
    slot = SLOT_NOUNS.get(subject.head)
    if clause.relation not in ("be", "become") or slot not in SLOT_CLUES:
        return clause
    if subject.terms - {subject.head} != subject.possessor or not (
        subject.possessor or subject.form == "mine"
    ):
        return clause
    owner = subject.possessor
    head = next(iter(owner)) if len(owner) == 1 else ""
    holder = Subject(subject.form, owner, head, names=subject.names) if owner else Subject("self")
    return replace(clause, subject=holder, relation=slot)
