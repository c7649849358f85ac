"""What counts as an exact value, and how long a text is in an LLM's tokens."""

import re

_TOKEN = re.compile(r"[A-Za-z]{1,5}|\S")
_WORD = re.compile(r"[^\s\u3000-\u9fff\uac00-\ud7af\uff00-\uffef]+")
_EXACT = re.compile(r"\d|\w[@_/\\=#]\w|://|[a-z][A-Z]|\b[A-Z]{3}|\w\w\.[a-z]{2}|\w-\w+-\w")
_OPENERS = "\"'“‘([{<*`"
_CLOSERS = "\"'”’)]}>*`.,;:!?…"


def count_tokens(text: str) -> int:
    """An estimate that errs high, as the upstream's tokenizer is unknown: digits and signs count singly."""
    return len(_TOKEN.findall(text))


def value_spans(text: str) -> list[tuple[int, int]]:
    """Codes, numbers, addresses and paths. One written in groups, such as an IBAN, is one span."""
    spans: list[tuple[int, int]] = []
    for word in _WORD.finditer(text):
        start = word.end() - len(word[0].lstrip(_OPENERS))
        end = word.start() + len(word[0].rstrip(_CLOSERS))
        if start >= end or not _EXACT.search(text[start:end]):
            continue
        if spans and text[spans[-1][1] : start] == " ":
            start = spans.pop()[0]
        spans.append((start, end))
    return spans


def exact_values(text: str) -> list[str]:
    return [text[start:end] for start, end in value_spans(text)]


def names(text: str) -> list[str]:
    """Capitalised words that do not open a line."""
    return [word for word in re.findall(r"(?<= )\w{2,}", text) if word[0].isupper()]


def holds(text: str, value: str) -> bool:
    """Whether `value` stands whole in `text`: `QX7-44` is not held by `QX7-441` or `QX7-44-B`."""
    before = r"(?<![A-Za-z0-9])(?<![A-Za-z0-9][-_])" if value[:1].isalnum() else ""
    after = r"(?![-_]?[A-Za-z0-9]|[.,]\d)" if value[-1:].isalnum() else ""
    return re.search(before + re.escape(value) + after, text) is not None
