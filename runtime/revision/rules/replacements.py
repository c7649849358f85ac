"""Revisions that put a new value in the place of an old one. Neither claim is negative."""

from runtime.revision.claims import Claim
from runtime.revision.ellipsis import is_remark, names_attribute
from runtime.revision.grammar.clause import Clause
from runtime.revision.grammar.subjects import COMPANIONS
from runtime.revision.lexicon import SLOT_CLUES, term_set
from runtime.revision.rules.comparing import (
    COPULAR,
    NAMES,
    changed_kinds,
    differ,
    is_indefinite,
    is_place,
    is_signalled,
)
from runtime.revision.rules.identity import Context, mentions, same_subject

HABITS = term_set("habits") | {"be", "have", "car"}
PLURAL_VERBS = term_set("plural_verbs") | {"have"}
_SOLE_VERBS = term_set("sole_verbs")
_SHORT_OBJECT = 2
_LONGEST_VALUE = 5


def named_value(new: Claim, old: Claim, context: Context) -> bool:
    """As "I switched from tea to coffee" or "It's on Friday, not Tuesday"."""
    n, o = new.clause, old.clause
    if not n.replaces or not n.replaces <= o.terms:
        return False
    if n.relation in ("switch", "become") and {n.subject.form, o.subject.form} == {"mine", "self"}:
        return new.speaker == old.speaker
    related = n.relation in (o.relation, "become") or (
        n.relation == "switch" and o.relation not in ("home", "name")
    )
    return related and (same_subject(new, old, context) or mentions(new, old))


def same_slot(new: Claim, old: Claim, context: Context) -> bool:
    """One home, one employer, one name at a time."""
    n, o = new.clause, old.clause
    if n.relation not in SLOT_CLUES or n.relation != o.relation or not same_subject(new, old, context):
        return False
    if not changed_kinds(n, o) - NAMES and not (differ(n, o) and not n.of_kind("name") & o.of_kind("name")):
        return False
    if _is_description(n) and o.values:
        return False  # "I moved to a bigger flat" says nothing against "I live in Bergen"
    if is_signalled(n):
        return True
    several = n.relation == "name" and n.subject.head in COMPANIONS
    return not several and (_is_description(n), "address" in n.kinds) == (
        _is_description(o),
        "address" in o.kinds,
    )


def _is_description(clause: Clause) -> bool:
    return (is_indefinite(clause) or clause.wording.startswith(("my ", "our "))) and not clause.values


def same_attribute(new: Claim, old: Claim, context: Context) -> bool:
    """As "My locker is 641" after "My locker is 614"."""
    n, o = new.clause, old.clause
    if n.relation not in COPULAR or o.relation not in COPULAR or not same_subject(new, old, context):
        return False
    kinds = changed_kinds(n, o)
    if kinds - NAMES:
        return is_signalled(n) or n.rest == o.rest or names_attribute(n)
    if is_remark(n) or is_remark(o) or not differ(n, o) or max(len(n.object), len(o.object)) > _LONGEST_VALUE:
        return False
    if is_place(o) or is_place(n):
        return (
            is_place(o)
            and (is_place(n) or n.relation == "become")
            and (bool(kinds) or n.subject.form != "self")
        )
    if n.wording.startswith("from ") != o.wording.startswith("from "):
        return False
    if names_attribute(n):
        return is_signalled(n) or bool(n.kinds - NAMES) or not o.kinds - NAMES - {"colour"}
    if kinds:
        return n.subject.form != "self" and (is_signalled(n) or n.subject.head not in COMPANIONS)
    return "correction" in n.cues and n.kinds == o.kinds and context.adjacent(new, old)


def moved(new: Claim, old: Claim, context: Context) -> bool:
    """As "The appointment was moved to Friday" after "I have a dentist appointment on Tuesday"."""
    n, o = new.clause, old.clause
    if not is_signalled(n) or "past" in o.cues:
        return False
    if n.relation == "home" and o.relation in COPULAR and is_place(o):
        return differ(n, o) and o.subject.form != "self" and same_subject(new, old, context)
    if n.relation not in COPULAR:
        return False
    kinds = changed_kinds(n, o) - (NAMES if n.relation == "be" else frozenset())
    if n.subject.is_person:  # "I'm down to 78 kg now" after "I weigh 82 kg"
        return "number" in kinds and bool(n.rest) and n.rest == o.rest and same_subject(new, old, context)
    return bool(kinds) and (mentions(new, old) or same_subject(new, old, context))


def same_verb(new: Claim, old: Claim, context: Context) -> bool:
    """As "I have four cats" after "I have three cats", or "I use Emacs now" after "I use Vim"."""
    n, o = new.clause, old.clause
    if (
        n.relation != o.relation
        or n.relation in (*COPULAR, *SLOT_CLUES)
        or not same_subject(new, old, context)
    ):
        return False
    kinds = changed_kinds(n, o) - NAMES
    if kinds and n.rest == o.rest and (is_signalled(n) or _is_measure(n, kinds)):
        return "past" not in n.cues or context.adjacent(new, old)
    if not is_signalled(n) or not differ(n, o):
        return False
    if "correction" in n.cues and context.adjacent(new, old):
        return _overlap(n, o) or (_alike(n, o) and not kinds)
    if "past" in n.cues:
        return False
    if n.relation in PLURAL_VERBS:
        return "instead" in n.terms and _alike(n, o)
    return _overlap(n, o) or (_alike(n, o) and not kinds and not is_indefinite(n))


def _is_measure(clause: Clause, kinds: set[str]) -> bool:
    """Whether a new number, day or time in otherwise equal words updates a fact and is not one more event."""
    if len(kinds) > 1 or is_indefinite(clause):
        return False
    return clause.relation != "like" and not (clause.subject.is_person and "day" in kinds)


def _alike(new: Clause, old: Clause) -> bool:
    short = max(len(new.object), len(old.object)) <= _SHORT_OBJECT
    return new.kinds == old.kinds and (short or bool(changed_kinds(new, old)))


def _overlap(new: Clause, old: Clause) -> bool:
    return 2 * len(new.object & old.object) >= max(len(new.object), len(old.object), 1)


def new_habit(new: Claim, old: Claim, context: Context) -> bool:
    """ "I switched to an iPhone" leaves open from what, so the rest of it or its place must say."""
    n, o = new.clause, old.clause
    if n.relation not in ("switch", "prefer") or n.replaces or o.relation not in HABITS - {n.relation}:
        return False
    if not is_signalled(n) or not differ(n, o):
        return False
    if (n.subject.form, o.subject.form, o.relation) == ("self", "mine", "be") and new.speaker == old.speaker:
        named = "name" in n.kinds & o.kinds and not o.subject.is_person
        return o.subject.terms <= n.object or (named and context.adjacent(new, old))
    if not same_subject(new, old, context):
        return False
    return bool(n.object & o.object) or (_alike(n, o) and context.adjacent(new, old))


def succession(new: Claim, old: Claim, context: Context) -> bool:
    """As "Piet leads Heron" after "Orla leads Heron"."""
    n, o = new.clause, old.clause
    if o.relation not in _SOLE_VERBS or n.relation not in (o.relation, "lead") or is_indefinite(n):
        return False
    if "self" in (n.subject.form, o.subject.form) and new.speaker != old.speaker:
        return False
    short, long = sorted((n.object, o.object), key=len)
    same_thing = short == long or (short < long and bool(n.of_kind("name") & o.of_kind("name")))
    return bool(short) and same_thing and not same_subject(new, old, context)
