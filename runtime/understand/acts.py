"""Splits a turn into what it tells and what it asks."""

import re
from dataclasses import dataclass

from runtime.understand.granted import grants
from runtime.understand.lexicon import any_of
from runtime.understand.sentences import Span, sentence_spans
from vault.terms import fold, terms

_WH, _AUXILIARY, _SUBJECT = any_of("question_words"), any_of("auxiliaries"), any_of("subjects")
_OPENERS = re.compile(rf"(?:{any_of('openers')}\b[\s,:!.-]*){{0,4}}")
_TELLING = re.compile(
    rf"(?:(?:can|could|will|would) you )?(?:please )?"
    rf"(?:{any_of('tellings')}\b|{any_of('keeping_verbs')}(?: \w+){{0,4}}?(?: that(?= \S+ \S)|:)"
    r"|remember:? (?:i|we|(?:my|our) .* (?:is|are))\b(?!.*\?))"
)
_QUESTION_MARK = re.compile(r"""[?？؟][?!？！.\s)]*(?:[^\w"'”’]{0,8})$""")
_DETERMINER = "(?:the|this|that|it|my|our|your)"
_UNMARKED = re.compile(
    rf"¿|{any_of('foreign_question_words')} (?!.*[.!]$)"
    rf"|(?:(?:in|at|on|for|to|from|with|since|by) )?{_WH}\b(?!.*!$)"  # "wheres my bike"
    rf"|{_AUXILIARY} {_SUBJECT}\b(?!.*!$)"  # "do i have a key"
    r"|(?:does|did|is) (?!not\b|an?\b|some\b|\w+ing\b)\w+ \w+(?!.*[.!]$)"  # "does ilse ski"
    rf"|(?!you know){any_of('frames')}\b"
)
_NOT_A_QUESTION = re.compile(
    rf"what an? |how (?!{_AUXILIARY} i\b)(?:\w+ )?(?:\w+!|i\b)|which (?:is why|means|reminds)"
    rf"|(?:when|where|what|why|who|how) (?!the (?:hell|heck)){_SUBJECT}\b"
    r".*(?:,| (?:is|was|i|we)\b)"  # "When I was ten, ..."
    rf"|(?:had|have) {_DETERMINER}\b|(?:did|do|don't) {_DETERMINER}\b.*[.!]$"  # "Had the car serviced"
)
_REQUEST = re.compile(
    rf"(?!i(?: forg[eo]t| can'?t remember| don'?t remember|'ve forgotten) (?!{_WH}|if|whether))"
    r"(?!(?:name|list|recall|find)(?: of\b|:| price))"
    rf"(?!\w+(?: (?!(?:{_DETERMINER}|{_WH}|{_SUBJECT}|an?|me|us|if|all)\b)\S+){{0,3}}"
    r" (?:is|are|was|were)\b)"  # "Draft two is due"
    rf"(?:{any_of('requests')}|{any_of('tasks')})\b(?![-'])"
)
_UNSPACED_QUESTION = re.compile(rf"{any_of('unspaced_questions')}(?!都|也)(?:[^。！]*$|。?$)")
_TAG = re.compile(r",\s*(?:ok|okay|got it|alright|you know|y'know|isn't that \w+|can you believe it)\s*\?+$")
_TRAILING_QUESTION = re.compile(
    rf"(?:[,;:]|\s[-–—]+|—)\s*(?:(?:so|and|but)\s+)?(?=(?:{_WH}\s+(?:\w+\s+){{0,3}}?{_AUXILIARY}\s+{_SUBJECT}|what'?s|where'?s|{_AUXILIARY}\s+{_SUBJECT}|any)\b)",
    re.IGNORECASE,
)
_CLAUSE = re.compile(r"(?:i|i'm|im|i've|we|we're|my|our|he|she|they)\b|\w+ (?:is|was|has)\b")
_LONG_TURN = 2000
_LONGEST_QUESTION = 600


@dataclass(frozen=True, slots=True)
class Utterance:
    """Either part may be empty. `grants` says that what it asks takes something for granted that is worth
    keeping. With `single`, what it asks is one question, however many sentences it has."""

    tells: str
    asks: str
    grants: bool = False
    single: bool = False

    @property
    def keeps(self) -> bool:
        """Whether the turn becomes a memory."""
        return bool(self.tells) or self.grants


def split_turn(text: str) -> Utterance:
    """In a long paste only the opening and closing sentences can ask: the rest is the pasted text."""
    spans = acts(text)
    asking = [number for number, (_, asks) in enumerate(spans) if asks]
    if len(text) > _LONG_TURN:
        closing = [number for number in asking if number >= len(spans) - 3]
        asking = closing or [number for number in asking if number == 0]
    chosen = set(asking)
    asks = " ".join(text[slice(*spans[number][0])] for number in asking)
    told = [text[slice(*span)] for number, (span, _) in enumerate(spans) if number not in chosen]
    if asks:
        told = [sentence for sentence in told if terms(without_openers(fold(sentence)))]
    return Utterance(" ".join(told), asks[-_LONGEST_QUESTION:], bool(asks) and grants(asks))


def as_question(text: str) -> Utterance:
    """The whole text as what is asked, whatever its form: keywords, say, or a pasted error message."""
    split = split_turn(text)
    if split.asks and (not split.tells or len(text) > _LONGEST_QUESTION):
        return Utterance("", split.asks)
    return Utterance("", text.strip()[:_LONGEST_QUESTION], single=True)


def acts(text: str) -> list[tuple[Span, bool]]:
    """Each sentence, or each half of "I did this, so what is that?", and whether it asks."""
    found: list[tuple[Span, bool]] = []
    for start, end in sentence_spans(text):
        sentence = text[start:end]
        joint = _TRAILING_QUESTION.search(sentence)
        if joint and _states(sentence[: joint.start()]) and _asks_after_comma(sentence, joint.end()):
            found += [((start, start + joint.start()), False), ((start + joint.end(), end), True)]
        else:
            found.append(((start, end), is_question(sentence)))
    return found


def is_question(sentence: str) -> bool:
    """Whether a sentence asks, with a question mark or without."""
    plain = without_openers(fold(sentence).strip())
    if _TELLING.match(plain) or _TAG.search(plain):
        return False
    if _QUESTION_MARK.search(plain) or _REQUEST.match(plain):
        return True
    if not plain.isascii() and _UNSPACED_QUESTION.search(plain):
        return True
    return bool(_UNMARKED.match(plain)) and not _NOT_A_QUESTION.match(plain)


def without_openers(folded: str) -> str:
    opening = _OPENERS.match(folded)
    return folded[opening.end() :] if opening else folded


def _states(clause: str) -> bool:
    plain = without_openers(fold(clause))
    return bool(_CLAUSE.match(plain)) and len(plain.split()) > 2 and not is_question(clause)


def _asks_after_comma(sentence: str, at: int) -> bool:
    rest = sentence[at:]
    return (
        len(rest.split()) > 2
        and bool(terms(rest))
        and (rest.endswith("?") or (not rest.endswith((".", "!")) and is_question(rest)))
    )
