"""Plain text, whose headings are underlined."""

import re
from collections.abc import Iterator, Sequence

from api.importers.passages import Document
from api.importers.prose import LONGEST_HEADING, Heading, outlined, question_heading, trimmed
from api.importers.reading import Allowance

_RULE = re.compile(r"""([-=~^*#+"'`])\1{2,}""")
_RST_MARKUP = re.compile(r"^\.\. (?:[\w:-]+::(?: |$)|_[^\n:]+:(?: |$))", re.MULTILINE)


def is_rst(text: str) -> bool:
    """Some projects keep reStructuredText in `.txt` files."""
    return _RST_MARKUP.search(text) is not None


def read_text(text: str, allowance: Allowance) -> Document:
    allowance.check_elements(text.count("\n"), "lines", light=True)
    lines = trimmed(text).split("\n")
    return outlined(lines, list(_headings(lines)))


def _headings(lines: Sequence[str]) -> Iterator[Heading]:
    """A style of underlining takes its level from where it is first used."""
    styles: dict[tuple[str, bool], int] = {}
    free = 0
    for at, line in enumerate(lines):
        if question := question_heading(line, at):
            free = at + 1
            yield question
        elif at > free and _RULE.fullmatch(line) and line != "```":
            text = lines[at - 1].strip()
            overlined = at - 2 >= free and lines[at - 2] == line
            first = at - 1 - overlined
            stands_apart = first == free or not lines[first - 1]
            fits = 0 < len(text) <= min(LONGEST_HEADING, len(line) + 3) and not _RULE.fullmatch(text)
            if stands_apart and fits and "   " not in text:  # with such gaps it heads a table
                level = styles.setdefault((line[0], overlined), len(styles) + 1)
                free = at + 1
                yield Heading(level, text.replace("`", ""), first, free)
