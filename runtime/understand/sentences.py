"""Sentence boundaries, for tidy prose and for chat."""

import re
from functools import lru_cache

from runtime.understand.lexicon import word_set
from vault.field import Span

_BOUNDARY = re.compile(
    r"[.!?…。！？؟\n]"  # a pattern that opens with a plain set is sought five times as fast
    r"""(?:(?<=[.!?…])(?<![.!?…]{2})[.!?…]*+["'”’)\]]*+(?=\s|$)"""
    r"|(?<=[。！？؟])[。！？؟]*+[」』”]*|(?<=\n))"
)
_LAST_WORD = re.compile(r"[^\W\d_]+(?:\.[^\W\d_]+)*$")
_ABBREVIATIONS = word_set("abbreviations")
_NEW_BLOCK = re.compile(r"```|[-*+•#>|$]|\(?\w{1,2}[.)] ")
_LEADING_ON = frozenset({"a", "an", "the", "of", "and", "or", "to", "by", "from", "with", "as", "than"})
_WRAPPED_LINE, _WIDEST_LINE = 50, 130
LONGEST_SENTENCE = 600


@lru_cache(maxsize=16)  # understanding, chunking and quoting all ask for those of the turn's message
def sentence_spans(text: str) -> tuple[Span, ...]:
    """The trimmed sentences of a text.

    A run without punctuation is cut at spaces into sentence-sized parts.
    """
    spans: list[Span] = []
    start = 0
    for boundary in _BOUNDARY.finditer(text):
        if _ends_sentence(text, start, boundary):
            spans += _trimmed(text, start, boundary.end())
            start = boundary.end()
    return (*spans, *_trimmed(text, start, len(text)))


def _ends_sentence(text: str, start: int, boundary: re.Match[str]) -> bool:
    at = boundary.start()
    if boundary[0] != ".":
        return boundary[0] != "\n" or not _is_wrapped(text, start, at)
    following = text[at + 1 : at + 9].lstrip(" \t")[:1]
    if at - start <= 3 and text[start:at].strip().isdigit():  # the number of a list item
        return following in ("", "\n")
    low = max(start, at - 12)
    word = _LAST_WORD.search(text, max(low, text.rfind(" ", low, at)), at)
    if word is None or text[word.start() - 1 : word.start()].isdigit():
        return True
    if word[0].lower() == "no":
        return not following.isdigit()
    initial = len(word[0].rsplit(".")[-1]) == 1 and word[0].isupper() and word[0] != "I"
    return not (initial or word[0].lower() in _ABBREVIATIONS)


def _is_wrapped(text: str, start: int, at: int) -> bool:
    """Whether a sentence goes on after the line end `at`, as in text that was filled to a width."""
    line = text[max(at - _WIDEST_LINE, 0) : at].rpartition("\n")[2]
    following = text[at + 1 : at + 16].lstrip(" \t")
    if not line or not following.partition("\n")[0].strip():
        return False
    if following[0].islower() and at - start > _WRAPPED_LINE:
        return True
    if not (_WRAPPED_LINE < len(line) < _WIDEST_LINE) or _NEW_BLOCK.match(following):
        return False
    hangs = line.endswith(",") or line.rpartition(" ")[2] in _LEADING_ON
    # Lines of chat often start in lower case, but seldom after a capital that opened a sentence.
    begun = text[start:at].lstrip()[:1].isupper()
    return hangs or following[0] in "`(" or (following[0].islower() and begun)


def _trimmed(text: str, start: int, end: int) -> list[Span]:
    spans = []
    while start < end:
        stop = end
        if end - start > LONGEST_SENTENCE:
            low, high = start + LONGEST_SENTENCE // 3, start + LONGEST_SENTENCE
            cuts = (text.rfind(mark, low, high) + 1 for mark in ("; ", ", ", " "))
            stop = next((cut for cut in cuts if cut), high)
        part = text[start:stop]
        if part.strip():
            spans.append((stop - len(part.lstrip()), start + len(part.rstrip())))
        start = stop
    return spans
