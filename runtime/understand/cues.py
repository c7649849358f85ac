"""Signs of a correction that need no model. They steer attention, and give no short answer."""

import re
from collections.abc import Sequence
from itertools import pairwise

from runtime.understand.lexicon import any_of
from vault.records import Memory

_CORRECTION = re.compile(
    rf"(?:^|[.!?;\n] ?|, )(?:{any_of('openers')},? )?"
    rf"(?:{any_of('corrections')}\b"
    r"|(?:no|nope|sorry|wait|wrong)(?=\s*[,:;!.…–—-]| (?:i|it|its|my|the|not)\b))"
    r"|^\*[^\s*][^*]{0,40}$|^not [^,]{1,40},"
)
_CHANGE = re.compile(rf"\b{any_of('words_of_change')}\b")
_ASSIGNMENT = re.compile(
    r"(?:[\w']+[,:]? ){0,3}?(?:(?P<thing>(?:my|our|the) [\w' -]{1,40}?) (?:is|are) (?:now |actually )?"
    r"|(?:i|we) (?:now )?(?P<home>live in|moved to|relocated to) )"
    r"(?P<value>[\w:./-]*\w(?-i:(?: [A-Z]\w+)*))(?: now)?[.!]?",
    re.IGNORECASE,
)


def is_correction(text: str) -> bool:
    return _CORRECTION.search(text.lower().replace("’", "'")) is not None


def speaks_of_change(text: str) -> bool:
    return _CHANGE.search(text.lower()) is not None


def restatements(memories: Sequence[Memory]) -> list[tuple[Memory, Memory]]:
    """Of memories in time order, those that give one thing one value after another: "My locker is 308"."""
    told: dict[tuple[str | None, str], list[tuple[Memory, str]]] = {}
    for memory in memories:
        if memory.role == "user" and len(memory.text) < 100 and (said := _ASSIGNMENT.fullmatch(memory.text)):
            told.setdefault((memory.speaker, (said["thing"] or "").lower()), []).append(
                (memory, said["value"])
            )
    return [
        (old, new)
        for (_, thing), values in told.items()
        for (old, before), (new, after) in pairwise(values)
        if before != after
        and (not thing or is_correction(new.text) or (_has_digit(before) and _has_digit(after)))
    ]


def _has_digit(value: str) -> bool:
    return any(map(str.isdigit, value))
