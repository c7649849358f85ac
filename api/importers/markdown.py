"""Markdown, which is also what HTML and Word files are turned into."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from markdown_it import MarkdownIt
from markdown_it.token import Token

from api.importers.front_matter import split_front_matter
from api.importers.html import html_as_markdown
from api.importers.passages import Document
from api.importers.prose import LONGEST_HEADING, Heading, outlined, question_heading, trimmed
from api.importers.reading import Allowance
from api.importers.table import row_text

_BLOCKS = MarkdownIt("commonmark").enable("table").disable("inline")
_INLINE = MarkdownIt("commonmark")
_OWN_FRAGMENT = re.compile(r"\{:? ?#([^\s{}]+)[^{}]*\}$")
_SIGNS = ("<!--", "{/*", "[//]:", "[comment]:", "<script", "<style", "<table", "<details", "import ")
_CODE_OR_MARKUP = re.compile(
    r"^[ \t>]*+(?P<fence>`{3,}+(?![^\n]*`)|~{3,}+)(?s:.*?)(?:^[ \t>]*+(?P=fence)[`~]*$|\Z)"
    r"|(?<!`)(?P<ticks>`{1,2}+)[^`\n]++(?P=ticks)"
    r"|(?P<comment><!--(?s:.*?)(?:-->|(?P<open>\Z))|\{/\*[^{}]*\*/\}|^\[(?://|comment)\]: (?:#|<>) .*"
    r"|^<(?P<tag>script|style)\b(?s:.*?)(?:</(?P=tag)>|\Z)|^ *</?details\b[^<>\n]*>"
    r"|^import [\w{}, ]+ from ['\"][^'\"\n]+['\"];?$)"
    r"|(?P<html>^ {0,3}<table\b(?s:.*?)(?:</table>|(?P<unclosed>\Z))|<summary>.{1,300}?</summary>)",
    re.MULTILINE,
)


def read_markdown(text: str, allowance: Allowance) -> Document:
    allowance.check_elements(text.count("\n") + text.count("|"), "lines and table cells")
    front, text = split_front_matter(trimmed(text))
    if any(mark in text for mark in _SIGNS):
        text = trimmed(_CODE_OR_MARKUP.sub(lambda found: _shown(found, allowance), text))
    document = markdown_sections(text, front.title)
    return replace(front, sections=document.sections, title=document.title)


def markdown_sections(text: str, title: str | None = None) -> Document:
    lines, tokens = text.split("\n"), _BLOCKS.parse(text)
    headings = list(_headings(tokens, lines))
    for line, row in _table_lines(tokens):
        lines[line] = row
    return outlined(lines, headings, title)


def _shown(found: re.Match[str], allowance: Allowance) -> str:
    """A comment that is never closed hides the rest of the page only if it starts a line."""
    if found["html"] and found["unclosed"] is None:
        return f"\n{html_as_markdown(found[0], allowance)}\n"
    starts_line = found.string[found.start() - 1 : found.start()] in ("", "\n")
    return "" if found["comment"] and (found["open"] is None or starts_line) else found[0]


def _headings(tokens: Sequence[Token], lines: Sequence[str]) -> Iterator[Heading]:
    for index, token in enumerate(tokens):
        if token.level or not token.map:
            continue
        if token.type == "paragraph_open":
            yield from filter(None, (question_heading(lines[at], at) for at in range(*token.map)))
        elif token.type == "heading_open":
            source = tokens[index + 1].content
            own = _OWN_FRAGMENT.search(source[-2 * LONGEST_HEADING :])
            source = source.removesuffix(own[0]) if own else source
            if len(source) <= LONGEST_HEADING:
                first, body = token.map
                yield Heading(int(token.tag[1]), _plain(source), first, body, own[1] if own else "")


def _table_lines(tokens: Sequence[Token]) -> Iterator[tuple[int, str]]:
    """(line, new text) for tables, so that a row quoted alone still names its columns."""
    rows: list[tuple[int, list[str]]] = []
    for index, token in enumerate(tokens):
        if token.type == "tr_open" and token.map:
            rows.append((token.map[0], []))
        elif token.type in ("th_open", "td_open"):
            rows[-1][1].append(tokens[index + 1].content)
        elif token.type == "table_close":
            (top, header), *body = rows
            if body and all(len(label) <= LONGEST_HEADING for label in header):
                yield from ((top, ""), (top + 1, ""))
                yield from ((line, row_text(header, cells) + "\n") for line, cells in body)
            rows = []


def _plain(markdown: str) -> str:
    parts = _INLINE.parseInline(markdown.replace("\n", " "))[0].children or ()
    return "".join(part.content for part in parts if part.type != "html_inline").strip()
