"""Brings different ways of saying one thing into one form."""

from dataclasses import replace

from runtime.revision.grammar.clause import Clause
from runtime.revision.grammar.subjects import POSSESSIVE_PRONOUNS, Subject, subject_of
from runtime.revision.grammar.values import Value
from runtime.revision.lexicon import SLOT_NOUNS, pattern

_ROLE = pattern("role")


def turned_round(clause: Clause, text: str, low: str, start: int, object_start: int) -> Clause:
    """ "Dr Quill is my dentist" says what "My dentist is Dr Quill" says."""
    subject = clause.subject
    if clause.relation != "be" or subject.form != "bare" or not _ROLE.match(clause.wording):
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


def as_attribute(clause: Clause) -> Clause:
    """ "My dog's name is Rex" says what "My dog is called Rex" says."""
    subject = clause.subject
    if clause.relation == "home" and clause.kinds & {"day", "time", "number"} and not subject.is_person:
        return replace(clause, relation="become")
    if clause.relation == "be" and "occupation" in clause.kinds and subject.is_person:
        return replace(clause, relation="occupation")
    slot = SLOT_NOUNS.get(subject.head)
    if slot in ("car", "home", "school", "employer") and not clause.kinds & {"name", "address"}:
        return clause  # "My car is dirty"
    owned = subject.terms - {subject.head} <= subject.possessor and (
        subject.possessor or subject.form == "mine"
    )
    if clause.relation not in ("be", "become") or not slot or not owned:
        return clause
    return replace(clause, subject=_holder(subject), relation=slot)


def _holder(attribute: Subject) -> Subject:
    owner = attribute.possessor
    if not owner:
        return Subject("self")
    if owner <= POSSESSIVE_PRONOUNS:
        return Subject("person pronoun")
    return Subject(attribute.form, owner, min(owner) if len(owner) == 1 else "", names=attribute.names)
