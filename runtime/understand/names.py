"""Proper names and possessed things ("my dog") in a text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from runtime.understand.lexicon import word_set
from vault.terms import STOP_WORDS, fold

FEMALE, MALE = word_set("female_nouns"), word_set("male_nouns")
PERSON_NOUNS = FEMALE | MALE | word_set("person_nouns")

WORD = re.compile(r"[^\W_]+(?:[-&][^\W_]+|['’](?!s\b)[^\W_]+)*")
_NOT_NAMES = word_set("not_names") | STOP_WORDS
_JOINERS = word_set("name_joiners")
_TITLES = word_set("titles")
_POSSESSED = re.compile(r"\b(?:my|our)\s+((?:[^\W_]+(?:['’]s)?[ -]?){1,4})", re.IGNORECASE)
_VERB_FOLLOWS = re.compile(r"\b(?:do|does|did|will|can) $", re.IGNORECASE)  # "did my canoe cost"
_VERB_AFTER_NAME = re.compile(
    r"['’]s\b|\s+(?:(?:also|now|still|just|never|always|recently)\s+)?"
    r"(?:is|was|has|had|and|can|will|does|did|went|got|took|met|left|won|ran|grew|wrote|bought|gave|made|said|told|\w{2,}(?:s|ed))\b"
)
_SENTENCE_START = re.compile(r"""(?:^|(?<!\b[A-Z])[.!?:\n]|\[)[\s"“'(*#-]*$""")


@dataclass(frozen=True, slots=True)
class Mention:
    text: str
    start: int
    end: int


def names_in(text: str) -> list[Mention]:
    """Runs of capitalised words. A sentence's first word counts only where it acts like a name."""
    if text.isupper():
        return []
    return [
        Mention(text[run[0].start() : run[-1].end()], run[0].start(), run[-1].end())
        for run in _runs(text)
        if len(run) > 1 or not _opens_sentence(text, run[0]) or _acts_like_name(text, run[0])
    ]


def possessed_in(text: str) -> list[Mention]:
    """Phrases such as "my dog" or "our wifi password", up to the first word that cannot be part of one."""
    found = []
    for match in _POSSESSED.finditer(text):
        end = match.start(1)
        found_words = list(
            takewhile(lambda word: fold(word[0]) not in _NOT_NAMES, WORD.finditer(text, *match.span(1)))
        )
        if len(found_words) > 1 and _VERB_FOLLOWS.search(text, 0, match.start()):
            found_words.pop()
        for number, word in enumerate(found_words):
            plain = fold(word[0])
            verb = number > 0 and (plain.endswith("ed") or (plain.endswith("s") and not plain.endswith("ss")))
            if plain == "s" or verb or (number and word[0].istitle()):
                break
            end = word.end()
            if plain in PERSON_NOUNS:
                break
        if end > match.start(1):
            found.append(Mention(text[match.start() : end], match.start(), end))
    return found


def _runs(text: str) -> Iterator[list[re.Match[str]]]:
    run: list[re.Match[str]] = []
    for word in WORD.finditer(text):
        if not run and word[0].islower():
            continue
        plain = fold(word[0])
        if run and not _adjoins(text, run[-1], word):
            yield from _closed(run)
            run = []
        capital = not word[0].islower() and any(map(str.isupper, word[0][:2]))
        inside = capital and bool(run) and plain != "i" and "'" not in plain
        if (
            (capital and plain.replace("'", "") not in _NOT_NAMES and plain not in _NOT_NAMES)
            or inside
            or (run and plain in _JOINERS)
        ):
            run.append(word)
        elif run:
            yield from _closed(run)
            run = []
    yield from _closed(run)


def _adjoins(text: str, before: re.Match[str], word: re.Match[str]) -> bool:
    gap = text[before.end() : word.start()]
    return gap == " " or (gap in (". ", ".") and (len(before[0]) == 1 or fold(before[0]) in _TITLES))


def _closed(run: list[re.Match[str]]) -> Iterator[list[re.Match[str]]]:
    while run and fold(run[-1][0]) in _JOINERS:
        run = run[:-1]
    if run:
        yield run


def _opens_sentence(text: str, word: re.Match[str]) -> bool:
    return bool(_SENTENCE_START.search(text, max(word.start() - 6, 0), word.start()))


def _acts_like_name(text: str, word: re.Match[str]) -> bool:
    if not word[0][1:].islower():
        return len(word[0]) > 1
    return not word[0].endswith(("ing", "ed")) and bool(_VERB_AFTER_NAME.match(text, word.end()))
