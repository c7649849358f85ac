"""What is said of a subject: the new value, and the old one where the clause names it."""

from dataclasses import replace

from runtime.revision.grammar.clause import Clause
from runtime.revision.grammar.subjects import PADDING
from runtime.revision.grammar.values import values_in
from runtime.revision.lexicon import pattern
from vault.terms import terms

_TIMING, _CONTRAST, _FROM_TO, _SWAP = map(pattern, ("timing", "contrast", "from_to", "swap"))


def with_object(clause: Clause, text: str, low: str, start: int, end: int) -> Clause:
    start, end, replaced = _without_old_value(clause, low, start, max(start, end))
    timings = [match.span() for match in _TIMING.finditer(low, start, end)] if clause.relation else []
    values = [v for v in values_in(text, low, start, end) if not any(a <= v.start < b for a, b in timings)]
    wording = low[start:end].strip(" ,:=")
    said = content(wording)
    rest = said.difference(*(terms(value.text) for value in values))
    cues = clause.cues | {"change" if clause.relation else "correction"} if replaced else clause.cues
    return replace(
        clause,
        cues=cues,
        wording=wording,
        object=said,
        rest=rest,
        values=tuple(values),
        replaces=content(replaced),
    )


def _without_old_value(clause: Clause, low: str, start: int, end: int) -> tuple[int, int, str]:
    """The object's span less a named old value, and that value."""
    changes = "change" in clause.cues and "negative" not in clause.cues
    named = (
        (changes and _FROM_TO.match(low, start, end))
        or (clause.relation == "switch" and _SWAP.match(low, start, end))
        or _CONTRAST.search(low, start, end)
    )
    if not named:
        return start, end, ""
    return (
        (named.end(), end, named["before"])
        if named["before"]
        else (start, named.start("cut"), named["after"])
    )


def content(phrase: str) -> frozenset[str]:
    return frozenset(terms(_TIMING.sub("", phrase))) - PADDING
