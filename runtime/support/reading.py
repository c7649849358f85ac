"""An excerpt as the reader sees it, and the way back from a span of that to the stored words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from runtime.support.excerpts import Excerpt, Sentence, is_reference_text
from runtime.understand.question import Question
from vault.field import Span

_THIRD_PERSON = {
    "i": "",
    "me": "",
    "myself": "",
    "my": "'s",
    "mine": "'s",
    "i'm": " is",
    "i am": " is",
    "i've": " has",
    "i have": " has",
}
_FIRST_PERSON = re.compile(
    r"\b(?:i['’]m|i am|i['’]ve|i have|i|me|myself|my|mine)\b(?![.-]\w)", re.IGNORECASE | re.ASCII
)


@dataclass(frozen=True)
class Answer:
    """Where the reader found it. `margin` is its logit above that of "no answer"."""

    sentence: Sentence
    span: Span
    margin: float


@dataclass(frozen=True)
class _Piece:
    """Text for the reader. With a `sentence`, it may hold the answer and stands for `span` of the memory."""

    text: str
    sentence: Sentence | None = None
    span: Span = (0, 0)


class Page:
    """Unless the question itself says "I", each speaker's "I" becomes their name, which the reader
    follows better."""

    def __init__(self, question: Question, excerpt: Excerpt) -> None:
        self._placed: list[tuple[int, _Piece]] = []
        self.text = ""
        for piece in _pieces(question, excerpt):
            self._placed.append((len(self.text), piece))
            self.text += piece.text
        self.open = [(at, at + len(piece.text)) for at, piece in self._placed if piece.sentence]
        if excerpt.bridge and excerpt.hit.name:  # the name that was followed is the way, not the answer
            for name in re.finditer(re.escape(excerpt.hit.name), self.text):
                halves = (
                    half
                    for low, high in self.open
                    for half in ((low, min(high, name.start())), (max(low, name.end()), high))
                )
                self.open = [(low, high) for low, high in halves if low < high]

    def answer(self, start: int, end: int, margin: float) -> Answer:
        """A span that runs past the sentence in which it starts is cut there."""
        found = [(at, p) for at, p in self._placed if p.sentence and at + len(p.text) > start]
        sentence = found[0][1].sentence
        assert sentence is not None
        (first_at, first), (last_at, last) = (
            found[0],
            [(at, p) for at, p in found if p.sentence is sentence and at < max(end, found[0][0] + 1)][-1],
        )
        low = first.span[0] + (max(start - first_at, 0) if _verbatim(first) else 0)
        high = min(last.span[0] + end - last_at, last.span[1]) if _verbatim(last) else last.span[1]
        return Answer(sentence, (low, max(high, low)), margin)


def _verbatim(piece: _Piece) -> bool:
    return piece.sentence is not None and piece.text == piece.sentence.memory.text[slice(*piece.span)]


def _pieces(question: Question, excerpt: Excerpt) -> Iterator[_Piece]:
    for sentence in excerpt.bridge:
        yield from _voiced(question, sentence)
    yield _Piece(excerpt.lead_in)
    for sentence in excerpt.sentences:
        yield from _voiced(question, sentence)


def _voiced(question: Question, sentence: Sentence) -> Iterator[_Piece]:
    memory, at = sentence.memory, sentence.start
    if memory.speaker and not is_reference_text(memory) and not _FIRST_PERSON.search(question.wording):
        name = next((each for each in question.called if each in memory.speaker), memory.speaker)
        for match in _FIRST_PERSON.finditer(memory.text, sentence.start, sentence.end):
            yield _Piece(memory.text[at : match.start()], sentence, (at, match.start()))
            yield _Piece(name + _THIRD_PERSON[match[0].lower().replace("’", "'")], sentence, match.span())
            at = match.end()
    yield _Piece(memory.text[at : sentence.end], sentence, (at, sentence.end))
    yield _Piece(" ")
