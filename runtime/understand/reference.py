"""Pronouns and ellipses: what a question leaves to the turns before it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from runtime.understand.lexicon import word_set
from runtime.understand.names import FEMALE, MALE, PERSON_NOUNS, Mention, names_in, possessed_in
from runtime.understand.phrasing import AUXILIARY, WH
from vault.terms import fold, terms, words

Sort = Literal["she", "he", "person", "thing"]

PERSONAL_PRONOUN = re.compile(r"\b(?:he|she|him|his|her|hers)\b", re.IGNORECASE)
LEANS = re.compile(r"(?:\w+,? ){0,2}?(?:it|its|they|their|that|this|these|those|there)\b", re.IGNORECASE)
"""Matches a sentence that opens by pointing back."""
_THING_PRONOUN = re.compile(
    r"\b(?:it|its|they|them|their|(?:that|this|those|these)(?: ones?)?"
    r"(?=\?| (?:is|was|cost|mean|work|happen)\b))(?!')\b",
    re.IGNORECASE,
)
_ELLIPSIS = re.compile(
    rf"(?:(?:ok|okay|no|and|so|but)\b[\s,.]*)*(?:what about|how about|and|same for|i meant?)\s+"
    rf"(?!(?:{WH}|{AUXILIARY})\b)(?P<rest>.+?)[?.!\s]*$",
    re.IGNORECASE,
)
_BARE = re.compile(
    rf"(?:and |but )?(?P<wh>(?:\w+ )?{WH}(?: "
    rf"(?:long|much|many|old|often|come|else|one|time|colou?r|kind))?(?: with| for| to| exactly)?)[?\s]*$",
    re.IGNORECASE,
)
_ASKING_PART = re.compile(rf"^.*?\b(?={AUXILIARY}\b)", re.IGNORECASE)
_PLACE_BEFORE = re.compile(
    r"\b(?:in|at|near|the|a|an|on|into)\s+$|\b(?:moved?|went|go|trip|fly|flew) to\s+$|\bfrom\s+$"
)
_LIGHT = word_set("light_words")
_MARKED = re.compile(r"\b(?:an?|the|of|about)(?= ((?:[\w-]+ ?){1,2}))", re.IGNORECASE)
_VERB_LIKE = re.compile(r"(?:ed|ly)$|^(?:yesterday|today|tomorrow|cost|start|open|close|leave|work)$")
_PETS = frozenset(["dog", "puppy", "cat", "kitten", "horse", "rabbit", "parrot", "hamster"])
_MOST_REFERENTS = 8
_ABOUT_ONE_THING = 100


@dataclass(frozen=True, slots=True)
class Referent:
    """Something that a later pronoun may mean."""

    text: str
    sort: Sort


def referents_in(text: str) -> list[Referent]:
    """Likeliest first: names, then what someone has, then a thing mentioned."""
    named = [Referent(name.text, _sort_of(name, text)) for name in names_in(text)]
    owned = [
        Referent(phrase.text.lower(), _sort_of_noun(words(phrase.text)[-1])) for phrase in possessed_in(text)
    ]
    people = [each for each in named if each.sort != "thing"]
    things = [each for each in named if each.sort == "thing"]
    return [*people, *owned, *things] or [Referent(phrase, "thing") for phrase in _last_phrase(text)]


def merged(*groups: Sequence[Referent]) -> tuple[Referent, ...]:
    """Each referent once, in order, with its gender wherever any mention shows it."""
    found: dict[str, Referent] = {}
    for referent in (each for group in groups for each in group):
        known = found.get(referent.text)
        if known is None or (known.sort == "person" and referent.sort in ("he", "she")):
            found[referent.text] = referent
    return tuple(found.values())[:_MOST_REFERENTS]


def focus_after_question(question: str, focus: Sequence[Referent], follows: bool) -> tuple[Referent, ...]:
    """A name in the question comes first. A mere phrase in a follow-up does not unseat what was in focus."""
    asked = referents_in(question)
    return merged(focus[:1] if follows and asked and asked[0].text.islower() else (), asked, focus)


def focus_after_reply(
    question: str, answer: str | None, quote: str, focus: Sequence[Referent]
) -> tuple[Referent, ...]:
    """The person who answers a "who" comes first; after any other question, what it was about."""
    asked, mentioned = referents_in(question), referents_in(quote)
    if len(quote) > _ABOUT_ONE_THING:
        mentioned = [each for each in mentioned if not _is_passing(each, answer)]
    names = (each for each in mentioned if each.text[0].isupper())
    named = [each for each in names if (each.text in answer if answer else each.text not in question)]
    first, second = (named, asked) if question.lower().startswith("who") else (asked, named)
    return merged(first, second, mentioned, focus)


def _is_passing(referent: Referent, answer: str | None) -> bool:
    """A mere phrase, which is neither a name, nor someone's own, nor the answer."""
    text = referent.text
    return not (text[0].isupper() or text.startswith(("my ", "our ")) or text in (answer or ""))


def resolve(asks: str, previous: str, focus: Sequence[Referent]) -> str:
    """The question made to stand alone, as far as the previous question and the focus allow."""
    if previous and (ellipsis := _ELLIPSIS.match(asks)):
        return _with_swap(previous, ellipsis["rest"]) or asks
    if previous and (bare := _BARE.match(asks)) and _ASKING_PART.match(previous):
        return _ASKING_PART.sub(lambda _: f"{bare['wh']} ", previous, count=1)
    if pronoun := open_pronoun(asks):
        gender: Sort = "he" if pronoun[0].lower() in ("he", "him", "his") else "she"
        return _substituted(asks, pronoun, [each for each in focus if each.sort in (gender, "person")])
    pronoun = _THING_PRONOUN.search(asks)
    if pronoun and not _has_own_subject(asks, pronoun.start()):
        things = [each for each in focus if each.sort == "thing" or _PETS.intersection(words(each.text))]
        return _substituted(asks, pronoun, things if pronoun[0].lower().startswith("i") and things else focus)
    return asks


def open_pronoun(text: str) -> re.Match[str] | None:
    """The first "he" or "she" with no one before it in the text to mean."""
    if not (pronoun := PERSONAL_PRONOUN.search(text)):
        return None
    before = text[: pronoun.start()]
    return None if names_in(before + " is") or PERSON_NOUNS.intersection(words(before)) else pronoun


def leans_back(sentence: str) -> bool:
    """Whether it needs what went before: it opens with "it" or the like, or has an open pronoun."""
    return bool(LEANS.match(sentence) or open_pronoun(sentence))


def _has_own_subject(text: str, at: int) -> bool:
    before = text[:at]
    dummy = before.endswith("worth ") or re.match(
        r"it (?:take|took|true|possible|better|safe|ok|okay|mean)\b.*\b(?:to|that|for)\b",
        text[at:],
        re.IGNORECASE,
    )
    return bool(dummy or names_in(before) or possessed_in(before)) or len(terms(before)) > 2


def _substituted(text: str, pronoun: re.Match[str], fitting: Sequence[Referent]) -> str:
    if not fitting:
        return text
    following = terms(" ".join(text[pronoun.end() :].split()[:1]))
    owns = pronoun[0].lower() in ("his", "its", "their", "hers") or (
        pronoun[0].lower() == "her" and bool(following)
    )
    return text[: pronoun.start()] + fitting[0].text + ("'s" if owns else "") + text[pronoun.end() :]


def _with_swap(previous: str, rest: str) -> str | None:
    """The previous question with `rest` in the place of its like: a time, a person, a name or a
    possession."""
    if when := re.match(r"(?:in|on|at|during|last|next|this|before) ", rest, re.IGNORECASE):
        return re.sub(rf"(?: {when[0]}[\w ]+)?\?*$", lambda _: f" {rest}?", previous, count=1)
    places = [*possessed_in(previous), *names_in(previous)]
    if rest[0].isupper() or (rest.isalpha() and not possessed_in(previous)):
        places.reverse()
        places.sort(key=lambda place: (place.text.islower(), place.start))
    if not places:
        return None
    place, owner = places[0], rest.removesuffix("'s")
    if owner != rest and possessed_in(place.text):
        return previous[: place.start] + rest + previous[place.start + len(place.text.split()[0]) :]
    return previous[: place.start] + owner + previous[place.end :]


def _sort_of(name: Mention, text: str) -> Sort:
    before, after = text[: name.start], text[name.end :]
    if _PLACE_BEFORE.search(before) or name.text.isupper():
        return "thing"
    appositive = re.match(r"(?:,| is| was) (?:my|our|his|her) (?:\w+ )?(\w+)", after)
    nearby = [*words(before)[-3:], *words(name.text)[:1], *(words(appositive[0]) if appositive else ())]
    sorts = [sort for sort in map(_sort_of_noun, nearby) if sort in ("he", "she")]
    return sorts[-1] if sorts else "person"


def _sort_of_noun(noun: str) -> Sort:
    return (
        "she"
        if noun in FEMALE
        else "he"
        if noun in MALE
        else "person"
        if noun in PERSON_NOUNS or noun in _PETS
        else "thing"
    )


def _last_phrase(text: str) -> list[str]:
    """The last noun phrase that an article or "of" marks out: in "the price of the kiln", the kiln."""
    phrases = []
    for match in _MARKED.finditer(text):
        run = takewhile(lambda word: terms(word) and fold(word) not in _LIGHT, match[1].split())
        phrases.append(
            " ".join(word for number, word in enumerate(run) if not (number and _VERB_LIKE.search(word)))
        )
    return [phrase for phrase in phrases if phrase][-1:]
