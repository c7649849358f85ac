"""A question, read against the words and the speakers of a space."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from runtime.understand.calendar import Period
from runtime.understand.dates import DateMention, dates_in, period_in
from runtime.understand.lexicon import any_of, word_set
from runtime.understand.names import WORD, names_in
from runtime.understand.phrasing import LIGHT_TERMS, is_english, plain
from runtime.understand.speakers import as_first_person, with_speakers
from runtime.understand.spelling import respell
from runtime.understand.vocabulary import Vocabulary
from vault.terms import UNSPACED, fold, terms, words

_FOREIGN = frozenset(terms(" ".join(word_set("foreign_words") | word_set("foreign_question_words"))))
_UNSPACED_QUESTION = re.compile(f"{any_of('unspaced_questions')}[里裡儿兒个個]?|[はがをのにで的是了]")
_FIRST_PERSON = re.compile(r"\b(?:i|me|my|mine|myself|we|us|our)\b")
_ABOUT_SELF = re.compile(
    r"^(?!.*\bhow (?:do|can|should) (?:i|we)\b).*"
    r"\b(?:(?:am|do|did|was|have|had|will) i|(?:what|where|when|who) i|my|mine)\b"
)
_ASSISTANT = re.compile(
    rf"\b(?:you(?:'ve|'d)?|the assistant|the bot) (?:\w+ )?{any_of('assistant_verbs')}\b"
    r"|\byour (?:\w+ )?(?:advice|suggestion|recommendation|answer|reply|tip|idea|recipe|list)s?\b"
    r"|\b(?:our|the) (?:previous|last|earlier) (?:chat|conversation|discussion)\b|\bwe "
    r"(?:discussed|talked about)\b"
)
_LASTING = re.compile(
    rf"^(?:where|what|which|who)\b.*\b(?:did|was)\b.*\b{any_of('lasting_verbs')}\b", re.IGNORECASE
)
_BEFORE_DATE = re.compile(r",? ?(?:\b(?:as of|as mentioned on|in|on|of|during|back in|around) )?$")
_LAST_RESORT = frozenset(terms("name called go went make made get got take took use"))
_MOST_TERMS = 32
_LONGEST_TITLE = 12


@dataclass(frozen=True, slots=True)
class Question:
    """`asked` is the question as it was put, with its pronouns resolved and its slips mended: the reader gets
    that. `text` is its plain form. `first_person` is embedded, and says "I" for the one speaker named.

    `terms` are what it is about, apart from `speakers` and dates. `titles` are its phrases that some passage
    is about; `called` is how it names its speakers. A `personal` one is about the asker or the speakers.
    `lasting` says that it asks what was so in its `period`, however long before that was told; `timeless`
    is its wording without that period. `told` is what the turn said before it asked.
    """

    asked: str
    text: str
    first_person: str
    terms: tuple[str, ...]
    names: tuple[str, ...] = ()
    called: tuple[str, ...] = ()
    titles: tuple[str, ...] = ()
    speakers: tuple[str, ...] = ()
    personal: bool = False
    period: Period | None = None
    lasting: bool = False
    timeless: str = ""
    about_assistant: bool = False
    english: bool = True
    told: str = ""

    def word_for(self, term: str) -> str:
        return next((word for word in WORD.findall(self.text) if term in terms(word)), term)


def read_question(
    asks: str, asker: str | None, now: datetime, vocabulary: Vocabulary, told: str = ""
) -> Question:
    english = is_english(asks)
    asked, called = with_speakers(" ".join(asks.split()), vocabulary)
    asked = respell(asked, vocabulary) if english else asked
    text = plain(asked)
    lowered = fold(text)
    about_assistant = bool(_ASSISTANT.search(f"{fold(told)} {lowered}"))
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
        asked=asked,
        text=text,
        first_person=as_first_person(wording, next(iter(called))) if len(called) == 1 else wording,
        terms=topic,
        names=tuple(
            name.text for name in names_in(undated) if english and set(terms(name.text)) & set(topic)
        ),
        called=tuple(called),
        titles=tuple(title for title in _titles(text, vocabulary) if set(terms(title)) & set(topic)),
        speakers=tuple(dict.fromkeys(speakers)),
        personal=not about_assistant and bool(called or _ABOUT_SELF.search(lowered)),
        period=period,
        lasting=bool(period and (period.end - period.start).days > 7 and _LASTING.search(text)),
        timeless=wording,
        about_assistant=about_assistant,
        english=english,
        told=told,
    )


def _timeless(text: str, dates: Sequence[DateMention]) -> str:
    """When a thing was so shows in the time of its telling, seldom in its words.

    A bare year may be in both.
    """
    lasting = bool(_LASTING.search(text))
    for mention in reversed(dates):
        if lasting or not text[mention.start : mention.end].isdigit():
            text = _BEFORE_DATE.sub("", text[: mention.start]) + text[mention.end :]
    return text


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
