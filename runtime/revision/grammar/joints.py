"""Where a sentence parts into clauses."""

import re

from runtime.revision.cues import lead_in
from runtime.revision.grammar.subjects import is_verb
from runtime.revision.lexicon import pattern, word_set

_JOINT, _SETTING = pattern("joint"), pattern("setting")
_BEFORE_EMPLOYER, _BEFORE_OCCUPATION = pattern("before_employer"), pattern("before_occupation")
_HELPERS = word_set("auxiliaries") | word_set("copulas")
_KINDS = ("clause", "verb", "aside", "fragment")


def split_clauses(low: str) -> list[tuple[int, int, str]]:
    """Each clause's span, and the kind of joint before it."""
    parts, start, kind = [], 0, "clause"
    spoken = lead_in(low)[0]
    for joint in _JOINT.finditer(low):
        opening = joint.start() <= spoken or _SETTING.fullmatch(low, spoken, joint.end())
        if not opening and _parts(joint, low[start : joint.start()]):
            parts.append((start, joint.start(), kind))
            start, kind = joint.end(), next(name for name in _KINDS if joint[name])
            spoken = start + lead_in(low[start:])[0]
    return [*parts, (start, len(low), kind)]


def _parts(joint: re.Match[str], before: str) -> bool:
    if joint["verb"]:
        return is_verb(joint["word"]) or joint["word"] in _HELPERS
    if joint["fragment"]:
        names_occupation = joint.string.startswith("as", joint.end())
        return bool((_BEFORE_OCCUPATION if names_occupation else _BEFORE_EMPLOYER).search(before))
    return True
