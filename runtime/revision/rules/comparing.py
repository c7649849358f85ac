"""Small questions about clauses that several rules ask."""

from runtime.revision.grammar.clause import Clause

COPULAR = ("be", "become")
NAMES = frozenset(["name", "address"])
"""Kinds that say little: two capitalised words need not be rivals, as two dates are."""

_PLACES = ("in ", "on ", "at ", "under ", "behind ", "inside ", "next to ", "above ", "beside ")


def is_signalled(clause: Clause) -> bool:
    return "correction" in clause.cues or "change" in clause.cues


def is_negative(clause: Clause) -> bool:
    return "negative" in clause.cues or "former" in clause.cues


def is_indefinite(clause: Clause) -> bool:
    return clause.wording.startswith(("a ", "an ", "some "))


def is_place(clause: Clause) -> bool:
    return clause.wording.startswith(_PLACES) and not clause.kinds & {"day", "time"}


def differ(new: Clause, old: Clause) -> bool:
    """Whether the objects differ by more than detail."""
    return bool(new.object and old.object) and not (new.object <= old.object or old.object <= new.object)


def changed_kinds(new: Clause, old: Clause) -> set[str]:
    return {kind for kind in new.kinds & old.kinds if not new.of_kind(kind) >= old.of_kind(kind)}
