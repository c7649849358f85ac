"""Rewrites of a question's wording: its plain form, its parts, and the kind of answer that it wants."""

import re
from typing import Literal

from runtime.understand.lexicon import any_of, word_set
from runtime.understand.sentences import sentence_spans
from vault.terms import STOP_WORDS, terms, words

Kind = Literal[
    "time", "number", "duration", "place", "name", "person", "reason", "yes_no", "overview", "other"
]

WH, AUXILIARY = any_of("question_words"), any_of("auxiliaries")
LIGHT_TERMS = frozenset(terms(" ".join(word_set("light_words"))))
_ENGLISH = STOP_WORDS - word_set("shared_words")
_FOREIGN = word_set("foreign_words")
_OPENERS = re.compile(rf"(?:{any_of('openers')}\b[\s,:!.?-]*){{1,4}}(?=\w)", re.IGNORECASE)
_FRAME = re.compile(
    rf"(?:(?:{any_of('frames')}|{any_of('requests')}|please|again)\b[\s,:]*)+"
    rf"(?P<about>(?:about|of|on|regarding|everything about|all about|more about|anything about) )?",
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
_KINDS: tuple[tuple[Kind, re.Pattern[str]], ...] = (
    ("duration", re.compile(r"\bhow (?:long|often|frequently)\b")),
    ("time", re.compile(r"^(?:\w+ )?when\b|\b(?:what|which) (?:time|day|date|month|year)\b")),
    (
        "number",
        re.compile(
            rf"\bhow (?:many(?! times)|much|old|tall|far|heavy)\b|^what "
            rf"(?:is|was) .*\b{any_of('number_nouns')}\?"
        ),
    ),
    ("place", re.compile(r"^where\b")),
    ("name", re.compile(r"^what\b.*\b(?:called|named|name)\?|^what (?:is|was) the name\b")),
    ("person", re.compile(r"^who (?!(?:is|was|are|were) (?!my|our|the)[\w ]+\?)")),
    ("reason", re.compile(r"^why\b")),
    ("yes_no", re.compile(rf"^{AUXILIARY}\b(?!.*\b(?:or|{WH})\b)")),
)
_PLURAL = re.compile(
    r"^(?:\w+ )?(?:what|which|who) (?:are|were)\b(?! (?:we|you|they)\b)|\ball (?:the|my|of)\b"
    rf"|\b(?:what|which) (?:(?!{AUXILIARY}\b)\w+ ){{0,3}}(?!{AUXILIARY}\b)(?:\w+[^su\W]s|people|children) "
    rf"(?:{AUXILIARY}\b|(?:of|or|and) )"
)
_JOB = re.compile(
    r"what (?:(?:(?:kind|sort|type|line) of )?(?:work|job) )?(?:do|does) "
    r"(?P<who>I|(?:my )?[\w']+(?: \w+)?) do(?: for (?:a living|work|a job))?$",
    re.IGNORECASE,
)
_CATEGORY = re.compile(r"\b(?:what|which) (?:(?:kind|type|sort|brand)s? of )?([a-z]+)\b(?: ([a-z]+))?")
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


def plain(asks: str) -> tuple[str, bool]:
    """The question without greetings and polite frames, and whether it wants all that is known of a thing."""
    if not is_english(asks):
        return asks.strip(), False
    text = " ".join((asks.lower() if asks.isupper() else asks).replace("’", "'").split())
    text = _SHORT_WORD.sub(lambda short: _SHORTHAND[short[0]], text)
    text = _CONTRACTED.sub(lambda short: f"{short[1]} {'has' if short[2] else 'is'}", text)
    opening = _OPENERS.match(text)
    text = text[opening.end() :] if opening else text
    frame = _FRAME.match(text)
    rest = _TRAILER.sub("", text[frame.end() :] if frame else text) or _TRAILER.sub("", text)
    overview = False
    if frame and not _OPENS_QUESTION.match(rest):
        overview = bool(re.search(r"about|list|describe|summar|explain", frame[0], re.IGNORECASE))
        conditional = re.match(r"(?:if|whether) ", rest)
        rest = (
            f"Is it true that {rest[conditional.end() :]}"
            if conditional
            else rest
            if overview
            else f"What is {rest}"
        )
    rest = rest.replace("line of work", "job")
    if job := _JOB.match(rest):
        rest = "What is my job" if job["who"] == "I" else f"What is {job['who']}'s job"
    return f"{rest[:1].upper()}{rest[1:]}?", overview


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


def kind_of(question: str) -> Kind:
    lowered = question.lower()
    return next((kind for kind, pattern in _KINDS if pattern.search(lowered)), "other")


def category_of(question: str) -> str | None:
    """The term of "hotel" in "Which hotel am I in?". An answer names one, and need not use the word."""
    match = _CATEGORY.search(question.lower())
    if match is None or not terms(match[1]):
        return None
    compound = re.match(rf" {AUXILIARY}\b", match.string[match.end() :])
    return terms(f"{match[1]} {match[2]}" if compound and match[2] else match[1])[-1]


def is_nested(question: str) -> bool:
    """Whether it asks about something that it only describes: "the age of the author of ..."."""
    return len(re.findall(r" of | (?:that|who|whose|which) |'s ", question)) > 1


def wants_several(question: str) -> bool:
    return bool(_PLURAL.search(question.lower()))
