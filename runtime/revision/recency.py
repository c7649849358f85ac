"""The fallback where no revision is recognised: of near-equal rival statements the newest goes first."""

from collections.abc import Sequence
from dataclasses import replace

from runtime.revision.asked import Asked
from runtime.revision.cues import lowered
from runtime.revision.grammar.values import values_in
from runtime.revision.statements import Statement
from vault.terms import terms

# How far behind the best statement a rival may score, in logits.
_NEAR_TIE = 1.5
_NEAR_TIE_WITH_NEW_VALUE = 6.0
_SHARED_TERMS = 0.5


def newest_first(
    statements: Sequence[Statement], asked: Asked
) -> tuple[list[Statement], list[tuple[Statement, Statement]]]:
    """The statements in their new order, and the overtaken one with its overtaker. Nothing is dropped."""
    if not statements or asked.view != "now":
        return list(statements), []
    best = statements[0]
    rivals = [other for other in statements[1:] if _is_newer_rival(other, best, asked)]
    if not rivals:
        return list(statements), []
    newest = max(rivals, key=lambda rival: (rival.memory.at, rival.score, rival.order))
    promoted = replace(newest, score=best.score)
    return [promoted, *(other for other in statements if other is not newest)], [(best, promoted)]


def _is_newer_rival(other: Statement, best: Statement, asked: Asked) -> bool:
    new, old = other.memory, best.memory
    if (new.role, new.speaker, new.title) != ("user", old.speaker, old.title) or old.role != "user":
        return False
    if (new.at, other.order) <= (old.at, best.order) or (new.at == old.at and new.session == old.session):
        return False
    ours, theirs = (asked.terms.intersection(terms(statement.text)) for statement in (other, best))
    behind = best.score - other.score
    values, old_values = _wanted_values(other, asked), _wanted_values(best, asked)
    if values and old_values and values != old_values:
        return behind <= _NEAR_TIE_WITH_NEW_VALUE and len(ours & theirs) >= _SHARED_TERMS * len(theirs)
    return behind <= _NEAR_TIE and ours >= theirs and bool(values) >= bool(old_values)


def _wanted_values(statement: Statement, asked: Asked) -> set[str]:
    text = statement.text
    values = values_in(text, lowered(text), 0, len(text))
    return {
        v.text for v in values if v.kind in asked.kinds - {"name"} and not asked.terms >= set(terms(v.text))
    }
