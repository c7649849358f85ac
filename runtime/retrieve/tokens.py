"""How long a text is in an LLM's tokens, whichever LLM that is."""

import re

# Each match is about one token of the common byte-pair vocabularies. None spans white space, so the counts of
# lines add up to the count of the whole.
_TOKEN = re.compile(
    r"[A-Z]?[a-z]{1,9}(?!\d)|[A-Za-z]{1,2}|\d{1,2}|'[a-z]{1,2}\b|[!-/:-@\[-`{-~]{1,2}|\n| {2,8}"
    r"|[\u0400-\u04ff]{1,3}|\S"
)
_TWO_TOKENS = re.compile("[\U00010000-\U0010ffff]")


def estimate_tokens(text: str) -> int:
    return len(_TOKEN.findall(text)) + (0 if text.isascii() else len(_TWO_TOKENS.findall(text)))
