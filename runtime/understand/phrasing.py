"""Rewrites of a question's wording: its plain form, which is recalled, and its parts."""

import re

from runtime.understand.lexicon import any_of, word_set
from runtime.understand.sentences import sentence_spans
from vault.terms import STOP_WORDS, terms, words

WH, AUXILIARY = any_of("question_words"), any_of("auxiliaries")
LIGHT_TERMS = frozenset(terms(" ".join(word_set("light_words"))))
_ENGLISH = STOP_WORDS - word_set("shared_words")
_FOREIGN = word_set("foreign_words")
_OPENERS = re.compile(rf"(?:{any_of('openers')}\b[\s,:!.?-]*){{1,4}}(?=\w)", re.IGNORECASE)
_FRAME = re.compile(
    rf"(?:(?:{any_of('frames')}|{any_of('requests')}|please|again)\b[\s,:]*)+"
    rf"(?:(?:about|of|on|regarding|everything about|all about|more about|anything about) )?",
    re.IGNORECASE,
)
_TRAILER = re.compile(r"(?:[\s,]+(?:again|please|pls|thanks|btw|lol))*[\s?!.？]*$", re.IGNORECASE)
_CONTRACTED = re.compile(r"\b(what|where|who|when|how)'?s\b(?=( been\b| got\b)?)", re.IGNORECASE)
_SHORTHAND = {
    "u": "you",
    "ur": "your",
    "r": "are",
    "wat": "what",
    "wht": "what",
    "i": "I",
    "bday": "birthday",
    "pw": "password",
}
_SHORT_WORD = re.compile(rf"(?<![\w.-])(?:{'|'.join(_SHORTHAND)})(?![\w.-])")
_OPENS_QUESTION = re.compile(rf"(?:\w+ )?{WH}\b|{AUXILIARY}\b", re.IGNORECASE)
_PART_BREAK = re.compile(
    rf"(?:,? and(?: also)?|;|, also),? (?=(?:{WH}|{AUXILIARY} (?:i|my|we|he|she|it|they))\b)|, "
    rf"(?={WH}(?: \w+)? {AUXILIARY}\b)",
    re.IGNORECASE,
)
_WANTS_TIME = re.compile(
    r"\bhow (?:long|often|frequently)\b|^(?:\w+ )?when\b|\b(?:what|which) (?:time|day|date|month|year)\b",
    re.IGNORECASE,
)
_LONGEST = 4


def is_english(text: str) -> bool:
    """False for other scripts, and where another language's function words outnumber English ones."""
    found = words(text)
    other_script = sum(len(word) for word in found if not word.isascii())
    english = sum(word in _ENGLISH for word in found)
    if 3 * other_script > sum(map(len, found)) or (other_script and STOP_WORDS.isdisjoint(found)):
        return False
    foreign = [word for word in found if word in _FOREIGN]
    return sum(len(word) > 3 or word.title() not in text for word in foreign) <= english  # "Los" is a name


def plain(asks: str) -> str:
    """The question without greetings and polite frames."""
    if not is_english(asks):
        return asks.strip()
    text = " ".join((asks.lower() if asks.isupper() else asks).replace("’", "'").split())
    text = _SHORT_WORD.sub(lambda short: _SHORTHAND[short[0]], text)
    text = _CONTRACTED.sub(lambda short: f"{short[1]} {'has' if short[2] else 'is'}", text)
    opening = _OPENERS.match(text)
    text = text[opening.end() :] if opening else text
    frame = _FRAME.match(text)
    rest = _TRAILER.sub("", text[frame.end() :] if frame else text) or _TRAILER.sub("", text)
    return f"{rest[:1].upper()}{rest[1:]}?"


def parts_of(asks: str) -> list[str]:
    """The questions within a compound one; a simple question is its only part."""
    parts: list[str] = []
    for start, end in sentence_spans(asks):
        pieces = _PART_BREAK.split(asks[start:end])
        whole = (
            len(pieces) == 1
            or not terms(pieces[0])
            or not re.search(rf"\b{WH}\b|^{AUXILIARY}\b", pieces[0], re.IGNORECASE)
        )
        parts += [asks[start:end]] if whole else pieces
    asked = [
        part
        for number, part in enumerate(parts)
        if number == len(parts) - 1 or not _is_interjection(part, number)
    ]
    return asked[-_LONGEST:] or [asks]


def _is_interjection(part: str, place: int) -> bool:
    """ "Really?" or "Who knew?" before the real question.

    Further on, "why?" asks about the part before it.
    """
    return (
        len(words(part)) <= 2
        and set(terms(part)) <= LIGHT_TERMS
        and not (place and _OPENS_QUESTION.match(part))
    )


def wants_time(question: str) -> bool:
    return bool(_WANTS_TIME.search(question))


def is_nested(question: str) -> bool:
    """Whether it asks about something that it only describes: "the age of the author of ..."."""
    return len(re.findall(r" of | (?:that|who|whose|which) |'s ", question)) > 1
