"""How long a text is in an LLM's tokens, whichever LLM that is."""

import re

# Each match is about one token of today's byte-pair vocabularies: a word with the space or mark before it,
# three digits, a run of marks, a line break, an indent, three Cyrillic letters, or any other character.
# A word breaks at j and z, which mark the languages whose words those vocabularies cut up more.
_TOKEN = re.compile(
    r"[ _.(/-]?(?:[A-Z]?[a-z][a-ik-y]{0,8}(?!\d)|[A-Z]{3,4}(?![a-z\d])|[A-Za-z]{1,2})|\d{1,3}|'[a-z]{1,2}\b"
    r"| ?[!-/:-@\[-`{-~]{1,3}|\n+| (?=\d)|[ \t]{2,16}|[\u0400-\u04ff]{1,3}|\S"
)
_TWO_TOKENS = re.compile("[\U00010000-\U0010ffff]")


def estimate_tokens(text: str) -> int:
    return len(_TOKEN.findall(text)) + (0 if text.isascii() else len(_TWO_TOKENS.findall(text)))
