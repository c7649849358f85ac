"""Whether "on Friday" lies before or after the day on which it is said."""

import re
from typing import Literal

from runtime.understand.lexicon import any_of
from runtime.understand.sentences import sentence_spans

Tense = Literal["past", "to come", "unclear"]

_PAST = rf"(?:\w{{2,}}[^e\s]ed|{any_of('irregular_pasts')})\b"
_VERB = re.compile(
    rf"(?P<ahead>(?:\b(?:am|is|are|im|be)|['’](?:m|re)|(?<=\bit)['’]s) (?:\w+ly |so |very |all )?"
    rf"(?:{_PAST}|\w+ing\b)"
    r"|(?:\bwill|['’]ll|\bgonna)\b|\bis $)"
    rf"|(?P<arranged>\b{any_of('arranging_pasts')}\b(?=.* (?:for|to)\b))|\b{_PAST}",
    re.IGNORECASE,
)
_REACH = 300


def tense_at(text: str, place: int) -> Tense:
    """By the last verb of its sentence before `place`, or else the first after it.

    "Booked a table for Friday" is unclear: the day may be that of the booking, or of the meal.
    """
    low = max(place - _REACH, 0)
    near, place = text[low : place + _REACH], place - low
    start, end = next((span for span in sentence_spans(near) if span[1] > place), (place, place))
    before, after = near[start:place], near[place:end]
    verbs = [*_VERB.finditer(before)][-1:] or [*_VERB.finditer(after)][:1]
    if not verbs or verbs[0]["ahead"]:
        return "to come"
    return "unclear" if verbs[0]["arranged"] else "past"
