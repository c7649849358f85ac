"""When one claim takes the place of another. In doubt both stay."""

from runtime.revision.claims import Claim
from runtime.revision.grammar.subjects import COMPANIONS
from runtime.revision.lexicon import SLOT_CLUES
from runtime.revision.rules import replacements, reversals
from runtime.revision.rules.comparing import differ, is_negative, is_signalled
from runtime.revision.rules.identity import Context, same_subject, same_voice

_LONG_MESSAGE = 300
_NO_ADDITION = frozenset(["negative", "former", "doubt", "correction"])
_REPLACEMENTS = (
    replacements.named_value,
    replacements.same_slot,
    replacements.same_attribute,
    replacements.moved,
    replacements.same_verb,
    replacements.new_habit,
    replacements.succession,
    reversals.exchange,
)


def revises(new: Claim, old: Claim, context: Context) -> bool:
    """Whether `new` supersedes `old`. It goes by when each was said, not by when it arrived."""
    if new.answers == old.key:
        return True
    n, o = new.clause, old.clause
    if not (n.relation and o.relation) or "doubt" in n.cues or new.key == old.key or not same_voice(new, old):
        return False
    if _outdates(new, old):
        return same_subject(new, old, context)
    if new.when < old.when or _looks_back(new, old):
        return False
    if not is_signalled(n) and (new.memory.id == old.memory.id or _is_local(new) or _is_local(old)):
        return False
    if is_negative(n) or is_negative(o):
        return reversals.reversal(new, old, context)
    if "addition" in n.cues or ("past" in n.cues and not is_signalled(n)):
        return False
    return any(rule(new, old, context) for rule in _REPLACEMENTS)


def adds_to(new: Claim, old: Claim, context: Context) -> bool:
    """Whether two claims give one subject two of something that it can have several of."""
    n, o = new.clause, old.clause
    if n.relation != o.relation or not differ(n, o) or (n.cues | o.cues) & _NO_ADDITION:
        return False
    if n.relation == "be":
        several = n.subject.head in COMPANIONS and n.kinds == o.kinds == {"name"}
        several = several or (n.wording.split()[:2] == o.wording.split()[:2] and bool(n.object & o.object))
    else:
        several = n.relation in replacements.PLURAL_VERBS or "addition" in n.cues | o.cues
    return several and same_voice(new, old) and same_subject(new, old, context)


def _outdates(present: Claim, other: Claim) -> bool:
    """ "I live in Graz" stands above "I used to live in Cork", whichever was said first."""
    now, then = present.clause, other.clause
    if now.relation not in SLOT_CLUES or is_negative(now) or "past" in now.cues or not differ(now, then):
        return False
    if then.relation == "end":  # "I quit Fennel Foods", then "I joined Osprey Rail"
        return now.relation == "employer" and "name" in then.kinds and present.when > other.when
    if then.relation != now.relation or _looks_back(present, other):
        return False
    return (
        is_negative(then)
        or "past" in then.cues
        or (other.when > present.when and _looks_back(other, present))
    )


def _looks_back(new: Claim, old: Claim) -> bool:
    """ "I moved to Porto in 2015", said today, is no news about where one lives."""
    year = new.clause.year
    return (
        year is not None
        and year < (old.clause.year or old.memory.at.year - 1)
        and not is_negative(new.clause)
    )


def _is_local(claim: Claim) -> bool:
    """In a longer text "the film" means the one that the text is about."""
    return claim.clause.subject.form == "the" and len(claim.memory.text) > _LONG_MESSAGE
