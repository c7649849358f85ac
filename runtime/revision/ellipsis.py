"""Clipped corrections, which name a new value and leave the rest to the statement before them."""

from dataclasses import replace

from runtime.revision.grammar.clause import Clause
from runtime.revision.lexicon import SLOT_CLUES, term_set, word_set

_ATTRIBUTES, _REMARKS = term_set("attributes"), word_set("remarks")
_INHERITED_CUES = frozenset(["negative", "past", "former"])
_LONGEST_VALUE = 3


def is_remark(clause: Clause) -> bool:
    """ "It's too long" and "it's raining" give no value."""
    opening = clause.wording.partition(" ")[0]
    return opening in _REMARKS or (
        opening.endswith("ing") and not clause.values and " " not in clause.wording
    )


def names_attribute(clause: Clause) -> bool:
    """Whether the subject can have only one value, as a password or a favourite can."""
    return clause.subject.head in _ATTRIBUTES or "favorit" in clause.subject.terms


def is_clipped(clause: Clause, closes_message: bool) -> bool:
    if clause.subject.form not in ("it", "none") or not clause.cues & {"correction", "change"}:
        return False
    if "doubt" in clause.cues or "addition" in clause.cues:
        return False
    return bool(clause.object) or clause.relation == "end" or ("retraction" in clause.cues and closes_message)


def completed(new: Clause, old: Clause, *, adjacent: bool) -> Clause | None:
    """`new` with the subject and relation of `old`, if it can be a correction of that."""
    if not new.object:
        cues = new.cues | {"negative"}
        return replace(old, start=new.start, end=new.end, cues=cues) if adjacent else None
    if not (_fits_by_kind(new, old) or (adjacent and _fits_by_place(new, old))):
        return None
    kept = tuple(value for value in old.values if value.kind not in new.kinds) if new.values else ()
    return replace(
        new,
        subject=old.subject,
        relation=old.relation,
        cues=new.cues | (old.cues & _INHERITED_CUES),
        terms=new.terms | (old.terms - old.object) | (old.rest if new.values else frozenset()),
        rest=old.rest if new.values else new.rest,
        values=new.values + (kept if new.kinds & old.kinds else ()),
    )


def _fits_by_kind(new: Clause, old: Clause) -> bool:
    if new.replaces:
        return new.replaces <= old.terms
    if not new.rest <= old.terms or new.relation not in ("", "be", "become", "home", "name", old.relation):
        return False
    if new.subject.form == "none" and "correction" not in new.cues:
        return False
    as_time = {"time"} if "number" in new.kinds and len(new.wording) <= 2 else set()
    shared = (new.kinds | as_time) & old.kinds
    return any(new.of_kind(kind) != old.of_kind(kind) for kind in shared)


def _fits_by_place(new: Clause, old: Clause) -> bool:
    """A value of no known kind needs plain words ("I meant tea") or a statement that holds a single value."""
    if len(new.object) > _LONGEST_VALUE or is_remark(new) or new.object == old.object:
        return False
    if new.kinds - {"name"} and not names_attribute(old):
        return False
    if "restatement" in new.cues:
        return True
    single = old.relation in SLOT_CLUES or (old.relation in ("be", "become") and names_attribute(old))
    return (
        single
        and new.relation in ("be", "become")
        and "negative" not in new.cues
        and not new.kinds - old.kinds
    )
