"""Words that signal a correction, a change or an addition."""

import re

from runtime.revision.lexicon import any_of

_PAUSE = r"[\s,:;!.…–—-]*"
_OBJECTION = (
    rf"{any_of('objections')}(?=\s*[,:;!.…–—-]|\s*$| (?:i|it|its|my|the|we|he|she|they|not|make|that)\b"
    rf"| {any_of('objections', 'corrections')}\b)|(?:sorry|no|wait)(?= \d+\W*$)"
)
_LEAD_IN = re.compile(
    rf"(?:(?:(?P<retraction>{any_of('retractions')})|(?P<restatement>{any_of('restatements')})"
    rf"|(?P<correction>{any_of('corrections')}|{_OBJECTION})|(?P<change>{any_of('announcements')})"
    rf"|{any_of('openers')})(?![\w'])(?! (?:is|was|are)\b)|(?P<star>\*(?=[^\s*][^*]*$))){_PAUSE}"
)
_IMPLIED = {
    "retraction": {"retraction", "correction"},
    "restatement": {"restatement", "correction"},
    "star": {"restatement", "correction"},
    "correction": {"correction"},
    "change": {"change"},
}
_ANYWHERE = re.compile(
    rf"\b(?:(?P<change>{any_of('changes')})|(?P<addition>{any_of('additions')})"
    rf"|(?P<doubt>{any_of('doubts')}))\b"
)
_MONTH_OF_MAY = re.compile(r"(?<=\d )may\b|(?<=\b(?:in|on|of|to) )may\b|\bmay(?= \d)")
_CHANGE = re.compile(rf"\b{any_of('words_of_change')}\b")
_MARKER = re.compile(
    rf"(?:^|[.!?;\n] ?|, )(?:{any_of('openers')},? )?"
    rf"(?:{any_of('corrections', 'retractions')}\b|{_OBJECTION}|{any_of('restatements')}\b)"
    r"|^\*[^\s*][^*]{0,40}$|^not [^,]{1,40},"
)


def lowered(text: str) -> str:
    """Lower case with plain apostrophes, and every character still at its index."""
    low = text.lower()
    if len(low) != len(text):
        low = "".join(character.lower()[0] for character in text)
    return low.replace("’", "'")


def is_correction(text: str) -> bool:
    """Whether some sentence of the text opens with a correction marker."""
    return _MARKER.search(lowered(text)) is not None


def lead_in(low: str) -> tuple[int, set[str]]:
    """Where a clause's opening words ("No, sorry, I meant") end, and what they signal."""
    at, cues = 0, set[str]()
    while opener := _LEAD_IN.match(low, at):
        at = opener.end()
        cues |= _IMPLIED.get(opener.lastgroup or "", set())
    return at, cues


def cues_in(low: str) -> set[str]:
    return {cue.lastgroup or "" for cue in _ANYWHERE.finditer(_MONTH_OF_MAY.sub("", low))}


def speaks_of_change(text: str) -> bool:
    return _CHANGE.search(text.lower()) is not None
