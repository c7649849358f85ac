"""Seeing that an LLM said it does not know. It is asked for `SIGNAL`, and small models reword that freely."""

import re
from collections.abc import Callable, Iterable

from vault.terms import fold

SIGNAL = "I don't know."

_THOUGHTS = re.compile(r"\A(?:.*</think>|\s*<think>.*)", re.DOTALL)
_NOT = r"(?:do not|don'?t|did not|didn'?t|can ?not|can'?t|could not|couldn'?t|(?:am )?(?:unable|not able) to)"
_KNOWLEDGE = r"(?:info(?:rmation)?|idea|records?|mention|memor(?:y|ies)|details?|data|knowledge|answer)"
_SOURCE = r"(?:memor(?:y|ies)|records?|notes?|context|text|information|conversation|briefing|quotes?)"
_SAY = r"(?:say|mention|contain|include|specify|provide|hold|state|indicate|have|give|tell|answer)"
_ADMISSION = re.compile(
    rf"\bi(?:'m| am)? (?:\w+ly |still |just )?{_NOT} (?:\w+ly )?"
    r"(?:know|tell|say|answer|find|determine|recall|remember|see|provide|have)\b"
    rf"|\bi(?:'m| am) (?:not (?:\w+ )?(?:sure|certain|aware)|unsure)\b|\bi have no (?:\w+ )?{_KNOWLEDGE}\b"
    rf"|\b{_SOURCE}(?: \w+ed| given| above)? (?:does|do|did)(?: not|n'?t) (?:\w+ly )?{_SAY}\b"
    rf"|\b(?:there(?:'s| is| are)|{_SAY}s?) (?:no|not enough) (?:\w+ )?{_KNOWLEDGE} (?:of|about|on|in|to)\b"
    rf"|(?:\bnot|n't) (?:\w+ly )?(?:mentioned|specified|stated|(?:\w+ )?in the (?:\w+ )?{_SOURCE})\b"
)
_BARE = re.compile(rf"(?:.*\bi )?(?:do not|don'?t) know|unknown|not known|n/a|idk|not sure|no {_KNOWLEDGE}")
_CLAUSES = re.compile(r"[.!?;\n]+|, but\b")
_JSON_VALUE = re.compile(r':\s*"?([^"{}\[\],]+)')


def declines(reply: str, quotes: Iterable[str], is_grounded: Callable[[str], bool]) -> bool:
    """A reply that gives something from its sources, and then names what it lacks, is an answer in part.

    Any other admission declines: one that comes first, stands bare, or follows nothing grounded.
    """
    text = without_thoughts(reply)
    for quote in quotes:
        if _ADMISSION.search(_plain(quote)) and not _BARE.fullmatch(_plain(quote)):
            text = text.replace(quote.rstrip(".!"), "…quoted…")
    if text.lstrip().startswith("{"):
        values = [_plain(value) for value in _JSON_VALUE.findall(text)]
        return bool(_ADMISSION.search(_plain(text))) or (bool(values) and all(map(_BARE.fullmatch, values)))
    clauses = [clause for clause in _CLAUSES.split(text) if _plain(clause)]
    if any(_BARE.fullmatch(_plain(clause).rpartition(": ")[2]) for clause in clauses):
        return True
    first = next((number for number, clause in enumerate(clauses) if admits(clause)), None)
    return first is not None and not (first and is_grounded(". ".join(clauses[:first])))


def admits(sentence: str) -> bool:
    return bool(_ADMISSION.search(_plain(sentence)))


def without_thoughts(reply: str) -> str:
    return _THOUGHTS.sub("", reply)


def _plain(text: str) -> str:
    return " ".join(re.sub(r"[^\w'/:]|_", " ", fold(text).replace("`", "'")).split()).strip("' ")
