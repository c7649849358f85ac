"""Tables that are drawn in text, as reStructuredText's are. A row quoted alone must name its columns."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from api.importers.table import grid_text

_GRID = re.compile(r"^( *)\+(?:-++\+){2,}+\n(?:\1[|+].*\n)++", re.MULTILINE)
_SIMPLE = re.compile(
    r"^( *)(?P<rule>=++(?: ++=++){1,30}+)\n(?P<head>(?:.+\n){1,3}?)\1(?P=rule)\n"
    r"(?P<body>(?:(?! *=+ +=).*\n)++)\1(?P=rule)\n",
    re.MULTILINE,
)
_LISTED = re.compile(r"^( *)\.\. list-table::(?P<caption>.*)\n(?P<body>(?:\n*+\1 .*\n)++)", re.MULTILINE)
_LONGEST_TEXT = 2_000_000  # each row repeats the header, which must not outgrow the memory
_BORDER = re.compile(r"\+[-=+]+")


def with_plain_rows(text: str) -> str:
    """A table whose cells span others is left as it was drawn."""
    if len(text) > _LONGEST_TEXT:
        return text
    return _LISTED.sub(_listed, _SIMPLE.sub(_simple, _GRID.sub(_grid, text)))


def _grid(found: re.Match[str]) -> str:
    lines = [line.strip() for line in found[0].splitlines()]
    edges = [at for at, mark in enumerate(lines[0]) if mark == "+"]
    if not all(len(line) == len(lines[0]) and {line[at] for at in edges} in ({"+"}, {"|"}) for line in lines):
        return found[0]
    spans = [(left + 1, right) for left, right in pairwise(edges)]
    rows = [list(row) for ruled, row in groupby(lines, lambda line: line[0] == "+") if not ruled]
    if not rows or not all(_BORDER.fullmatch(line) for line in lines if line[0] == "+"):
        return found[0]
    if len(rows) <= 2 and len(rows[-1]) > 1 and all(line[slice(*spans[0])].strip() for line in rows[-1]):
        rows[-1:] = [[line] for line in rows[-1]]  # as a database prints it, with no rule between rows
    headed = any(line.startswith("+=") for line in lines)
    return _written([_cells(row, spans) for row in rows], headed, found[1])


def _simple(found: re.Match[str]) -> str:
    starts = [len(found[1]) + column.start() for column in re.finditer("=+", found["rule"])]
    spans = list(pairwise([*starts, len(found[0])]))
    head, body = found["head"].splitlines(), list(filter(None, found["body"].splitlines()))
    if any(line[at - 1 : at].strip() for line in (*head, *body) for at in starts[1:]):
        return found[0]
    rows: list[list[str]] = []
    for line in body:
        if rows and not line[: starts[1]].strip():
            rows[-1].append(line)
        else:
            rows.append([line])
    return _written([_cells(row, spans) for row in (head, *rows)], True, found[1])


def _listed(found: re.Match[str]) -> str:
    options, *rows = re.split(r"(?m)^ +\* +(?=-(?: |$))", found["body"])
    depth = re.search(r"(?m)^( +\* +)-", found["body"])
    if not depth:
        return found[0]
    cell = re.compile(rf"(?m)(?:\A|^ {{{len(depth[1])}}})-(?: |$)")
    grid = [[" ".join(text.split()) for text in cell.split(row)[1:]] for row in rows]
    caption = f"{found[1]}{found['caption'].strip()}\n\n" if found["caption"] else ""
    return caption + _written(grid, ":header-rows: 1" in options, found[1])


def _cells(lines: Sequence[str], spans: Sequence[tuple[int, int]]) -> list[str]:
    return [" ".join(word for line in lines for word in line[left:right].split()) for left, right in spans]


def _written(grid: Sequence[Sequence[str]], headed: bool, indent: str) -> str:
    return "".join(f"{indent}{row}\n\n" for row in grid_text(grid, headed=headed).split("\n\n"))[:-1]
