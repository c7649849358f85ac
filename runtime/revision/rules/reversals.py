"""Revisions that deny or end what was said, or take a denial back."""

from runtime.revision.claims import Claim
from runtime.revision.lexicon import SLOT_CLUES, SLOT_NOUNS
from runtime.revision.rules.comparing import is_negative, is_signalled
from runtime.revision.rules.identity import Context, mentions, same_subject
from vault.terms import terms

_MOST_DETAIL = 3


def reversal(new: Claim, old: Claim, context: Context) -> bool:
    """As "I can't stand olives" after "I love olives", or the other way round."""
    if is_negative(new.clause) == is_negative(old.clause) or "doubt" in old.clause.cues:
        return False
    if "past" in new.clause.cues and not is_signalled(new.clause):
        return False
    no, yes = (new, old) if is_negative(new.clause) else (old, new)
    if no.clause.relation == "end":
        return _ends(no, yes, context) and (no is new or "past" not in yes.clause.cues)
    if no.clause.relation != yes.clause.relation or not same_subject(new, old, context):
        return (
            no is new and no.clause.relation == "have" and is_signalled(no.clause) and _ends(no, yes, context)
        )
    denied, stated = no.clause.object, yes.clause.object
    if not denied:
        return not stated or "change" in no.clause.cues
    return denied <= stated and (is_signalled(new.clause) or len(stated - denied) < _MOST_DETAIL)


def _ends(end: Claim, claim: Claim, context: Context) -> bool:
    """As "I sold the Volvo", "I quit my job" or "The party is cancelled"."""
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
    if other.subject.is_person if own else not same_subject(end, claim, context):
        return False
    if other.relation in ("employer", "occupation") and "occupation" in map(SLOT_NOUNS.get, ended.object):
        return True
    if "leav" in ended.terms:  # one also leaves work at five, and home for a week
        left = set(terms(ended.values[0].text)) if "name" in ended.kinds else ended.object - {"work"}
        return other.relation in ("employer", "school") and bool(left) and left <= other.object
    return ended.object <= other.terms | {other.relation} and other.relation != "name"


def exchange(new: Claim, old: Claim, context: Context) -> bool:
    """ "I've switched banks" ends whatever was said of one's bank."""
    n, o = new.clause, old.clause
    if n.relation != "switch" or len(n.object) != 1 or n.values or not n.wording.endswith("s"):
        return False
    topic = {o.relation, o.subject.head, *(SLOT_CLUES["employer"] if o.relation == "employer" else ())}
    return n.object <= topic and o.subject.form in ("self", "mine") and new.speaker == old.speaker
