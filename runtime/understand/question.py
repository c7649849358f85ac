"""A question, read against the words and the speakers of a space."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from runtime.understand.dates import DateMention, Period, dates_in, period_in
from runtime.understand.lexicon import any_of, word_set
from runtime.understand.names import PERSON_NOUNS, WORD, names_in
from runtime.understand.phrasing import (
    AUXILIARY,
    LIGHT_TERMS,
    Kind,
    category_of,
    is_english,
    kind_of,
    plain,
    wants_several,
)
from runtime.understand.speakers import as_first_person, with_speakers
from runtime.understand.spelling import respell
from runtime.understand.vocabulary import Vocabulary
from vault.terms import UNSPACED, fold, terms, words

_FOREIGN = frozenset(terms(" ".join(word_set("foreign_words") | word_set("foreign_question_words"))))
_UNSPACED_QUESTION = re.compile(f"{any_of('unspaced_questions')}[里裡儿兒个個]?|[はがをのにで的是了]")
_FIRST_PERSON = re.compile(r"\b(?:i|me|my|mine|myself|we|us|our)\b")
_ABOUT_SELF = re.compile(
    r"\b(?<!how )(?:am|do|did|was|have|had|will) i\b|\b(?:what|where|when|who) i\b|\bmy\b|\bmine\b"
)
_ASSISTANT = re.compile(
    rf"\b(?:you(?:'ve|'d)?|the assistant|the bot) (?:\w+ )?{any_of('assistant_verbs')}\b"
    r"|\byour (?:\w+ )?(?:advice|suggestion|recommendation|answer|reply|tip|idea|recipe|list)s?\b"
    r"|\b(?:our|the) (?:previous|last|earlier) (?:chat|conversation|discussion)\b|\bwe "
    r"(?:discussed|talked about)\b"
)
_POSSESSED = re.compile(r"(?:\b(?:my|our|his|her|their|how many)|'s) ((?:[\w-]+ ?){1,3})")
_LASTING = re.compile(
    rf"^(?:where|what|which|who)\b.*\b(?:did|was)\b.*\b{any_of('lasting_verbs')}\b", re.IGNORECASE
)
_BEFORE_DATE = re.compile(r",? ?(?:\b(?:as of|as mentioned on|in|on|of|during|back in|around) )?$")
_RELATIVE_TO = re.compile(r" (?:before|after|prior to)\b[^?]*| (?:previously|originally|use to|used to)\b")
_FORMER = re.compile(r"\b(was (?:my|our|the|\w+'s)) (?:old|previous|former|original)\b")
_LAST_RESORT = frozenset(terms("name called go went make made get got take took use"))
_MOST_TERMS = 32
_LONGEST_TITLE = 12


@dataclass(frozen=True, slots=True)
class Question:
    """`text` is the plain question. `wording` is what the models see: it lacks any phrase that only picks
    a time. In `first_person`, the one speaker that it names is "I", as in their own words.

    `terms` are what it is about, apart from `speakers` and dates. `things` are the terms of what someone has
    ("my cat"). `titles` are its phrases that some passage is about; `called` is how it names its speakers.
    `personal` says that the answer must be about the asker or the speakers, not about someone else.
    """

    text: str
    wording: str
    first_person: str
    terms: tuple[str, ...]
    things: tuple[str, ...] = ()
    category: str | None = None
    names: tuple[str, ...] = ()
    called: tuple[str, ...] = ()
    titles: tuple[str, ...] = ()
    speakers: tuple[str, ...] = ()
    personal: bool = False
    kind: Kind = "other"
    several: bool = False
    period: Period | None = None
    about_assistant: bool = False
    english: bool = True

    def word_for(self, term: str) -> str:
        return next((word for word in WORD.findall(self.text) if term in terms(word)), term)


def read_question(asks: str, asker: str | None, now: datetime, vocabulary: Vocabulary) -> Question:
    text, overview = plain(asks)
    english = is_english(text)
    text, called = with_speakers(text, vocabulary)
    text = respell(text, vocabulary) if english else text
    lowered = fold(text)
    about_assistant = bool(_ASSISTANT.search(lowered))
    speakers = [speaker for found in called.values() for speaker in found]
    if not speakers and asker and _FIRST_PERSON.search(lowered) and not about_assistant:
        speakers = [asker]
    period = period_in(text, now)
    wording = _timeless(text, dates_in(text, now) if period else ())
    undated = _without_dates(wording, now) if period else wording
    topic = _topic(
        undated,
        english,
        {term for word in called for term in terms(word)},
        about_assistant,
        period is not None,
    )
    return Question(
        text=text,
        wording=wording,
        first_person=as_first_person(wording, next(iter(called))) if len(called) == 1 else wording,
        terms=topic,
        things=tuple(term for term in _things(lowered) if term in topic),
        category=category_of(text),
        names=tuple(
            name.text for name in names_in(undated) if english and set(terms(name.text)) & set(topic)
        ),
        called=tuple(called),
        titles=tuple(title for title in _titles(text, vocabulary) if set(terms(title)) & set(topic)),
        speakers=tuple(dict.fromkeys(speakers)),
        personal=not about_assistant and _is_personal(lowered, [fold(word) for word in called]),
        kind="overview" if overview else kind_of(text),
        several=overview or wants_several(text),
        period=period,
        about_assistant=about_assistant,
        english=english,
    )


def _timeless(text: str, dates: Sequence[DateMention]) -> str:
    """When a thing was so shows in the time of its telling, seldom in its words.

    A bare year may be in both.
    """
    lasting = bool(_LASTING.search(text))
    for mention in reversed(dates):
        if lasting or not text[mention.start : mention.end].isdigit():
            text = _BEFORE_DATE.sub("", text[: mention.start]) + text[mention.end :]
    if lasting:
        text = _RELATIVE_TO.sub("", text)
    return _FORMER.sub(r"\1", text)


def _without_dates(text: str, now: datetime) -> str:
    for mention in reversed(dates_in(text, now)):
        text = f"{text[: mention.start]},{text[mention.end :]}"
    return text


def _topic(
    text: str, english: bool, speakers: set[str], about_assistant: bool, dated: bool
) -> tuple[str, ...]:
    if not english:
        text = _UNSPACED_QUESTION.sub(" ", text) if re.search(f"[{UNSPACED}]", text) else text
    if about_assistant:
        text = re.sub(rf"\b(?:{any_of('assistant_verbs')}|assistant|chat|conversation)\b", "", text)
    found = [term for term in dict.fromkeys(terms(text)) if term not in speakers]
    topic = [term for term in found if term not in (LIGHT_TERMS if english else _FOREIGN)]
    fallback = [term for term in found if term in _LAST_RESORT]
    return tuple((topic or ([] if dated else fallback))[:_MOST_TERMS])


def _things(lowered: str) -> list[str]:
    found = []
    for phrase in _POSSESSED.findall(lowered):
        for word in phrase.split():
            if not terms(word):
                break
            found += terms(word)
            if word in PERSON_NOUNS:
                break
    return found[:2]


def _is_personal(lowered: str, names: list[str]) -> bool:
    if not names:
        return bool(_ABOUT_SELF.search(lowered)) and not re.search(
            r"\bhow (?:do|can|should) (?:i|we)\b", lowered
        )
    return any(
        re.search(rf"\b{AUXILIARY} {re.escape(name)}\b|\b{re.escape(name)}'", lowered) for name in names
    ) or not re.match(r"who\b", lowered)


def _titles(text: str, vocabulary: Vocabulary) -> tuple[str, ...]:
    """The longest runs of words that some passage is about. A single word must be capitalised."""
    whole = (word for word in WORD.finditer(text) if not text.endswith("'s", 0, word.end()))
    run = [(word, own) for word in whole if (own := terms(word[0]))][:_MOST_TERMS]
    found, start = [], 0
    while start < len(run):
        title, following, so_far = "", start + 1, set[str]()
        for end, (word, own) in enumerate(run[start : start + _LONGEST_TITLE], start + 1):
            so_far.update(own)
            if vocabulary.has_subject_of(so_far):
                phrase = text[run[start][0].start() : word.end()]
                if len(words(phrase)) > 1 or not phrase.islower():
                    title, following = phrase, end
        found += [title] if title else []
        start = following
    return tuple(found)
