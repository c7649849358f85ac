"""Plain text, and Markdown cut at its headings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from markdown_it import MarkdownIt
from markdown_it.token import Token

from api.importers.parcel import Entry
from api.importers.passages import passages, title_of
from api.importers.table import row_text

_FRONT_MATTER = re.compile(r"\A\s*---\n(\w[\w-]*:.*?)\n(?:---|\.\.\.)(?:\n|\Z)", re.DOTALL)
_BLOCKS = MarkdownIt("commonmark").enable("table").disable("inline")
_INLINE = MarkdownIt("commonmark")
_LONGEST_HEADING = 200  # any longer, and it is a paragraph above a rule


@dataclass(frozen=True, slots=True)
class _Heading:
    level: int
    text: str
    first_line: int
    body_line: int


def read_text(text: str, name: str) -> Iterator[Entry]:
    return passages(_trimmed(text), name=name, title=title_of(name))


def read_markdown(text: str, name: str) -> Iterator[Entry]:
    # Left in, the closing fence of front matter would underline it as a heading.
    lines = _FRONT_MATTER.sub(r"\1\n\n", _trimmed(text)).split("\n")
    tokens = _BLOCKS.parse("\n".join(lines))
    for line, row in _table_lines(tokens):
        lines[line] = row
    headings = list(_headings(tokens))
    starts = [heading.first_line for heading in headings] + [len(lines)]
    yield from passages("\n".join(lines[: starts[0]]), name=name, title=title_of(name))
    for index, (heading, title) in enumerate(zip(headings, _titles(headings), strict=True)):
        body = "\n".join(lines[heading.body_line : starts[index + 1]]).strip()
        has_children = index + 1 < len(headings) and headings[index + 1].level > heading.level
        if body or not has_children:
            yield from passages(body or heading.text, name=name, title=title, anchor=_slug(heading.text))


def _trimmed(text: str) -> str:
    return "\n".join(line.rstrip() for line in text.replace("\xa0", " ").split("\n"))


def _headings(tokens: Sequence[Token]) -> Iterator[_Heading]:
    for index, token in enumerate(tokens):
        if token.type == "heading_open" and token.level == 0 and token.map:
            source = tokens[index + 1].content
            if len(source) <= _LONGEST_HEADING:
                yield _Heading(int(token.tag[1]), _plain(source), *token.map)


def _titles(headings: Sequence[_Heading]) -> Iterator[str]:
    """Each heading after those above it ("Oslo: Parking"), but for one that spans the whole document."""
    spans_all = all(heading.level > headings[0].level for heading in headings[1:])
    trail: list[_Heading] = []
    for heading in headings:
        trail = [above for above in trail if above.level < heading.level] + [heading]
        shown = trail[1:] if spans_all and len(trail) > 1 else trail
        yield ": ".join(above.text for above in shown if above.text)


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
            if body and all(len(label) <= _LONGEST_HEADING for label in header):
                yield from ((top, ""), (top + 1, ""))
                yield from ((line, row_text(header, cells) + "\n") for line, cells in body)
            rows = []


def _plain(markdown: str) -> str:
    parts = _INLINE.parseInline(markdown.replace("\n", " "))[0].children or ()
    return "".join(part.content for part in parts if part.type != "html_inline").strip()


def _slug(heading: str) -> str:
    return "-".join(re.findall(r"\w+", heading.lower()))[:60]
