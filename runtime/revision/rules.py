"""When one claim takes the place of another. In doubt both stay."""

from collections.abc import Callable

from runtime.revision.claims import Claim
from runtime.revision.clauses import Clause
from runtime.revision.ellipsis import is_remark, names_attribute
from runtime.revision.identity import Context, mentions, same_subject, same_voice
from runtime.revision.lexicon import SLOT_CLUES, SLOT_NOUNS, term_set
from runtime.revision.subjects import COMPANIONS

_PLURAL_VERBS = term_set("plural_verbs") | {"have"}
_SOLE_VERBS = term_set("sole_verbs")
_HABITS = term_set("habits") | {"be", "have", "car"}
_COPULAR = ("be", "become")
_SIGNALS = frozenset(["correction", "change"])
_PLACES = ("in ", "on ", "at ", "under ", "behind ", "inside ", "next to ", "above ", "beside ")
_INDEFINITE = ("a ", "an ", "some ")
_LONG_MESSAGE = 300
_VAGUE = frozenset(["name", "address"])


def revises(new: Claim, old: Claim, context: Context) -> bool:
    """Whether `new` supersedes `old`. It goes by when each was said, not by when it arrived."""
    if new.answers == old.key:
        return True
    n, o = new.clause, old.clause
    if new.key == old.key or not (n.relation and o.relation) or "doubt" in n.cues or not same_voice(new, old):
        return False
    if _is_history(old, new) and n.relation == o.relation and not n.cues & {"negative", "former", "past"}:
        return same_subject(new, old, context) and n.relation in SLOT_CLUES and _differ(n, o)
    if new.when < old.when or _looks_back(new, old):
        return False
    if not n.cues & _SIGNALS and (new.memory is old.memory or _is_local(new) or _is_local(old)):
        return False
    return any(rule(new, old, context) for rule in _RULES)


def _looks_back(new: Claim, old: Claim) -> bool:
    """ "I moved to Porto in 2015", said today, is no news about where one lives."""
    year = new.clause.year
    return (
        year is not None
        and year < (old.clause.year or old.memory.at.year - 1)
        and "negative" not in new.clause.cues
    )


def _is_history(claim: Claim, other: Claim) -> bool:
    if claim.clause.relation not in SLOT_CLUES:
        return False
    return bool(claim.clause.cues & {"former", "past"}) or (
        claim.when > other.when and _looks_back(claim, other)
    )


def _is_local(claim: Claim) -> bool:
    """In a longer text "the film" means the one that the text is about."""
    return claim.clause.subject.form == "the" and len(claim.memory.text) > _LONG_MESSAGE


def _differ(new: Clause, old: Clause) -> bool:
    return bool(new.object and old.object) and not (new.object <= old.object or old.object <= new.object)


def _changed_kinds(new: Clause, old: Clause) -> set[str]:
    return {kind for kind in new.kinds & old.kinds if not new.of_kind(kind) >= old.of_kind(kind)}


def _is_negative(clause: Clause) -> bool:
    return bool(clause.cues & {"negative", "former"})


def _named_replacement(new: Claim, old: Claim, context: Context) -> bool:
    """ "I switched from tea to coffee", "Friday, not Tuesday"."""
    n, o = new.clause, old.clause
    if not n.replaces or not n.replaces <= o.terms or _is_negative(o):
        return False
    if n.relation == "switch" and o.subject.form == "mine":
        return new.speaker == old.speaker
    related = n.relation in (o.relation, "become") or (
        n.relation == "switch" and o.relation not in ("home", "name")
    )
    return related and (same_subject(new, old, context) or mentions(new, old))


def _reversal(new: Claim, old: Claim, context: Context) -> bool:
    """ "I love olives", then "I can't stand olives"; or the other way round."""
    if _is_negative(new.clause) == _is_negative(old.clause) or "doubt" in old.clause.cues:
        return False
    no, yes = (new, old) if _is_negative(new.clause) else (old, new)
    if "past" in new.clause.cues and not new.clause.cues & _SIGNALS:
        return False
    if no.clause.relation == "end":
        return _ends(no, yes, context) and (no is new or "past" not in yes.clause.cues)
    if no.clause.relation != yes.clause.relation or not same_subject(new, old, context):
        return no is new and no.clause.relation == "have" and _ends(no, yes, context)
    if not no.clause.object:
        return not yes.clause.object or "change" in no.clause.cues
    return no.clause.object <= yes.clause.object


def _ends(end: Claim, claim: Claim, context: Context) -> bool:
    """ "I sold the Volvo", "I quit my job", "The party is cancelled"."""
    ended, other = end.clause, claim.clause
    if not ended.object:
        if ended.subject.is_person:
            return other.relation == "employer" and same_subject(end, claim, context)
        return same_subject(end, claim, context) or mentions(end, claim)
    own = (
        ended.subject.form == "self"
        and other.subject.form in ("mine", "the")
        and end.speaker == claim.speaker
    )
    if not (own or same_subject(end, claim, context)) or (own and other.subject.is_person):
        return False
    if other.relation in ("employer", "occupation") and any(
        SLOT_NOUNS.get(t) == "occupation" for t in ended.object
    ):
        return True
    return ended.object <= other.terms | {other.relation} and other.relation != "name"


def _same_slot(new: Claim, old: Claim, context: Context) -> bool:
    """One home, one employer, one name at a time."""
    n, o = new.clause, old.clause
    left = o.relation == "end" and n.relation == "employer" and "name" in o.kinds and "change" in n.cues
    if n.relation not in SLOT_CLUES or (n.relation != o.relation and not left) or _is_negative(n):
        return False
    if ("past" in n.cues and "correction" not in n.cues) or not same_subject(new, old, context):
        return False
    if not (_differ(n, o) or _changed_kinds(n, o) - _VAGUE) or (
        n.of_kind("name") & o.of_kind("name") and not _changed_kinds(n, o)
    ):
        return False
    described = n.wording.startswith((*_INDEFINITE, "my ", "our ")) and not n.values
    if described and o.values:
        return False
    if n.cues & _SIGNALS:
        return True
    several = n.subject.head in COMPANIONS and n.relation == "name"
    return (
        not several
        and ("address" in n.kinds) == ("address" in o.kinds)
        and (described or not o.wording.startswith(_INDEFINITE) or bool(o.values))
    )


def _new_value(new: Claim, old: Claim, context: Context) -> bool:
    """ "My locker is 614", then "My locker is 641"."""
    n, o = new.clause, old.clause
    if n.relation not in _COPULAR or o.relation not in _COPULAR or _is_negative(n) or _is_negative(o):
        return False
    signalled = bool(n.cues & _SIGNALS)
    if ("past" in n.cues and not signalled) or n.wording == o.wording or not same_subject(new, old, context):
        return False
    kinds, placed = _changed_kinds(n, o), (n.wording.startswith(_PLACES), o.wording.startswith(_PLACES))
    if kinds - _VAGUE:
        return signalled or n.rest == o.rest or names_attribute(n)
    if is_remark(n) or is_remark(o) or not _differ(n, o):
        return False
    if placed[1] and not o.kinds & {"day", "time"} and not n.kinds & {"day", "time"}:
        return placed[0] or n.relation == "become"
    if placed[0] or n.wording.startswith("from ") != o.wording.startswith("from "):
        return False
    if names_attribute(n):
        return signalled or bool(n.kinds - _VAGUE) or not o.kinds - _VAGUE - {"colour"}
    if kinds:
        return n.subject.form != "self" and (signalled or n.subject.head not in COMPANIONS)
    return "correction" in n.cues and n.kinds == o.kinds and context.adjacent(new, old)


def _moved(new: Claim, old: Claim, context: Context) -> bool:
    """ "I have a dentist appointment on Tuesday", then "The appointment was moved to Friday"."""
    n, o = new.clause, old.clause
    if not n.cues & _SIGNALS or _is_negative(n) or "past" in o.cues:
        return False
    if n.relation == "home" and o.relation in _COPULAR and o.wording.startswith(_PLACES):
        return _differ(n, o) and not o.kinds & {"day", "time"} and same_subject(new, old, context)
    if n.relation not in _COPULAR or n.subject.is_person:
        return False
    kinds = _changed_kinds(n, o) - (_VAGUE if n.relation == "be" else frozenset())
    return bool(kinds) and (mentions(new, old) or same_subject(new, old, context))


def _same_verb(new: Claim, old: Claim, context: Context) -> bool:
    """ "I have three cats", then "I have four cats"; "I use Vim", then "I use Emacs now"."""
    n, o = new.clause, old.clause
    taken_up = n.relation in ("switch", "prefer") and o.relation in _HABITS and not n.replaces
    if (n.relation != o.relation and not taken_up) or n.relation in (*_COPULAR, *SLOT_CLUES, "end"):
        return False
    if _is_negative(n) or _is_negative(o) or not same_subject(new, old, context):
        return False
    kinds, corrects = _changed_kinds(n, o), "correction" in n.cues and context.adjacent(new, old)
    if kinds - _VAGUE and n.rest == o.rest and (corrects or _is_measure(n, kinds)):
        return True
    if not n.cues & _SIGNALS or not _differ(n, o) or ("past" in n.cues and not corrects):
        return False
    alike = n.kinds == o.kinds and (bool(kinds) or max(len(n.object), len(o.object)) <= 2)
    if taken_up:
        return bool(n.object & o.object) or (alike and (context.adjacent(new, old) or bool(kinds)))
    if n.relation in _PLURAL_VERBS and not corrects:
        return "instead" in n.terms and alike
    return (alike and not kinds - _VAGUE and not n.wording.startswith(_INDEFINITE)) or (
        bool(n.object & o.object) or (corrects and alike and not kinds - _VAGUE)
    )


def _is_measure(clause: Clause, kinds: set[str]) -> bool:
    """Whether a new number, day or time in otherwise equal words updates a fact and is not one more event."""
    if clause.cues & _SIGNALS:
        return True
    if "past" in clause.cues or len(kinds) > 1 or clause.wording.startswith(_INDEFINITE):
        return False
    return clause.relation != "like" and not (clause.subject.is_person and "day" in kinds)


def _succession(new: Claim, old: Claim, context: Context) -> bool:
    """ "Orla leads Heron", then "Piet leads Heron"."""
    n, o = new.clause, old.clause
    sole = o.relation in _SOLE_VERBS and n.relation in (o.relation, "lead")
    if not sole or _is_negative(n) or "past" in n.cues or n.wording.startswith(_INDEFINITE):
        return False
    if "self" in (n.subject.form, o.subject.form) and new.speaker != old.speaker:
        return False
    short, long = sorted((n.object, o.object), key=len)
    same_thing = bool(short) and (
        short == long or (short < long and bool(n.of_kind("name") & o.of_kind("name")))
    )
    return same_thing and not same_subject(new, old, context)


def _unless_added(rule: Callable[[Claim, Claim, Context], bool]) -> Callable[[Claim, Claim, Context], bool]:
    return lambda new, old, context: "addition" not in new.clause.cues and rule(new, old, context)


_RULES = (
    _named_replacement,
    _reversal,
    *map(_unless_added, (_same_slot, _new_value, _moved, _same_verb, _succession)),
)
