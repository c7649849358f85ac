"""Text to index terms: folded, stemmed, without stop words; unspaced scripts as characters and pairs."""

import re
import threading
import unicodedata
from functools import lru_cache
from importlib.resources import files

import Stemmer

UNSPACED = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\u0e00-\u0e7f"
STOP_WORDS = frozenset(files("vault").joinpath("stop_words.txt").read_text("utf-8").split())

_BASE_FORMS = {
    form: line.split()[0]
    for line in files("vault").joinpath("irregular_forms.txt").read_text("utf-8").splitlines()
    for form in line.split()
}
_WORD = re.compile(rf"[{UNSPACED}]+|(?:[^\W_{UNSPACED}]|[\u0900-\u0dff])+(?:'[a-z]{{1,2}}\b)?")
_ASCII_WORD = re.compile(r"[a-z0-9]+(?:'[a-z]{1,2}\b)?")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_ACCENTS = re.compile("[\u0300-\u036f]")
_PLAIN_LETTERS = str.maketrans({"’": "'", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_LONGEST_TERM = 64
_KEPT_STEMS = 100_000
_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_lock = threading.Lock()


def fold(text: str) -> str:
    """Lower case, without accents or width variants."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS)


def words(text: str) -> list[str]:
    """The folded words of a text, stop words included."""
    folded = fold(text)
    return (_ASCII_WORD if folded.isascii() else _WORD).findall(folded)


def terms(text: str) -> list[str]:
    if text.isascii():
        found = _ASCII_WORD.findall(text.lower())
        if len(text) <= _LONGEST_TERM or max(map(len, found), default=0) <= _LONGEST_TERM:
            return list(filter(None, map(_stems().__getitem__, found)))
    return [term for word in words(text) for term in _terms_of(word)]


def _terms_of(word: str) -> tuple[str, ...]:
    if not word.isascii() and _UNSPACED.match(word):
        return (*word, *(word[start : start + 2] for start in range(len(word) - 1)))
    return (stem,) if (stem := _stems()[word[:_LONGEST_TERM]]) else ()


class _Stems(dict[str, str]):
    """Asked for every word of every text, where keeping an order of use would double the cost."""

    def __missing__(self, word: str) -> str:
        if len(self) >= _KEPT_STEMS:
            self.clear()
        return self.setdefault(word, _stem(word))


@lru_cache(maxsize=1)  # so that `clear_text_caches` finds it
def _stems() -> _Stems:
    return _Stems()


def _stem(word: str) -> str:
    """Empty for a stop word."""
    base, _, clitic = word.partition("'")
    if base in STOP_WORDS or (clitic == "t" and base.endswith("n")):
        return ""
    with _stemmer_lock:
        return str(_stemmer.stemWord(_BASE_FORMS.get(base, base)))
