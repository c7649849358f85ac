"""The blocks of a stored text, be it Markdown, reStructuredText or plain.

This runs on every hit of a turn, where a Markdown parser would cost more than the search.
"""

import re
from dataclasses import dataclass, replace
from typing import Literal

BlockKind = Literal["prose", "list", "code", "table", "row"]

FENCE = re.compile(r"[ \t]*(`{3,}(?=[^`]*$)|~{3,}(?=[^~]*$))")
_ITEM = re.compile(r"[ \t]*(?:[-*+•▪–]|\(?(?:\d{1,3}|[a-z#])[.)])[ \t]+\S")
_TABLE = re.compile(r"[ \t]*(?:\|.*\||\+[-=+]+\+|=+(?: +=+)+)\s*$")
_LITERAL = re.compile(r"[ \t]*(?:\.\. (?:code|code-block|sourcecode)::|>>> |\$ )")
_ROW = re.compile(r"[^:;.\n]{1,60}: [^\n]*?; [^:;.\n]{1,60}: [^\n]*")  # as `Lot: North; Code: 4411`
_MARKUP = re.compile(r"(?:```+|~~~+|\.\. [\w-]+::|!!!|:::) ?[\w+-]*|[-=+|:`~*_#> ]*")
_UNWRAPPED = 160  # a line longer than this was not wrapped, so its end is a paragraph's


@dataclass(frozen=True, slots=True)
class Block:
    """`start` is that of its first line, indentation included."""

    kind: BlockKind
    start: int
    end: int
    indent: int


def blocks(text: str) -> list[Block]:
    found: list[Block] = []
    fence, is_open, at = "", False, 0
    for line in text.split("\n"):
        start, end, at = at, at + len(line.rstrip()), at + len(line) + 1
        if start == end:
            is_open = False
        elif fence:
            found[-1] = replace(found[-1], end=end)
            fence = "" if _closes(line, fence) else fence
        elif opening := FENCE.match(line):
            found.append(Block("code", start, end, _indent(line)))
            fence, is_open = opening[1], False
        else:
            kind = _kind(line, found[-1] if found else None, is_open, text)
            if is_open and (kind == found[-1].kind != "row" or _runs_on(found[-1], kind)):
                found[-1] = replace(found[-1], end=end)
            else:
                found.append(Block(kind, start, end, _indent(line)))
            is_open = found[-1].kind != "prose" or len(line) <= _UNWRAPPED or line[-1] not in ".!?。"
    return found


def open_fence(text: str) -> str:
    """The fence of the code that the text leaves open, if it does."""
    fence = ""
    for line in text.split("\n"):
        if fence:
            fence = "" if _closes(line, fence) else fence
        elif opening := FENCE.match(line):
            fence = opening[1]
    return fence


def is_markup(line: str) -> bool:
    """A fence, a rule or a directive, which says nothing by itself."""
    return _MARKUP.fullmatch(line) is not None


def _closes(line: str, fence: str) -> bool:
    return line.strip().startswith(fence) and not line.strip().strip(fence[0])


def _kind(line: str, before: Block | None, is_open: bool, text: str) -> BlockKind:
    if _ITEM.match(line):
        return "list"
    if _TABLE.match(line):
        return "table"
    if not is_open and _ROW.fullmatch(line):
        return "row"
    if _LITERAL.match(line):
        return "code"
    if before and not is_open:
        deeper = _indent(line) - before.indent
        opened = before.kind == "code" or (before.kind == "prose" and text[before.end - 1] == ":")
        if (opened and deeper > 0) or (before.kind == "code" and before.indent and deeper == 0):
            return "code"
    return "prose"


def _runs_on(block: Block, kind: BlockKind) -> bool:
    """A wrapped item or a line of code may look like anything."""
    return block.kind == "code" or (block.kind in ("list", "table") and kind == "prose")


def _indent(line: str) -> int:
    return len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
