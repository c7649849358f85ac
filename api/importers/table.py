"""Tables from any file: a passage per row, each value beside its column's name."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, zip_longest

from api.importers.faq import faq_columns, faq_entry
from api.importers.passages import Section
from runtime.retrieve.units import QUESTION_MARKS

SAMPLE_ROWS = 200
_LONGEST_LABEL = 200

_VALUE = re.compile(r"[-+($€£]*\d[\d\s.,:/%$€£)TZ+-]*|[^@\s]+@[^@\s]+")
_UNIT = re.compile(r"\(.+\)|\[.+\]|\D{1,5}")
_PERIOD = re.compile(r"(19|20)\d\d([-/]\d\d)?")
_SENTENCE = re.compile(r".+[?？؟]|(?:\S+ ){3,}.*[.!]", re.DOTALL)


@dataclass(frozen=True, slots=True)
class TableRow:
    """`cells` lacks the empty ones at the end; `width` counts them too."""

    line: int
    cells: tuple[str, ...]
    width: int

    @staticmethod
    def of(line: int, written: Sequence[str]) -> "TableRow | None":
        """None for an empty row. A cell keeps its lines, as an answer may hold steps."""
        cells = [cell.strip() if "\n" in cell else " ".join(cell.split()) for cell in written]
        while cells and not cells[-1]:
            cells.pop()
        return TableRow(line, tuple(cells), len(written)) if cells else None


def table_sections(header: TableRow | None, body: Sequence[TableRow]) -> Iterator[Section]:
    labels = header.cells if header else ()
    columns = faq_columns(labels, [row.cells for row in body[:SAMPLE_ROWS]])
    for row in body:
        if row.cells != labels:
            entry = columns and faq_entry(labels, row.cells, columns)
            yield entry or Section(row_text(labels, row.cells))


def row_text(header: Sequence[str], cells: Sequence[str]) -> str:
    """`Name: Ada; Desk: 12`, so that a question about a column has words to match."""
    labels = (label.replace("_", " ").rstrip(":") for label in header[: len(cells)])
    pairs = zip_longest(labels, cells, fillvalue="")
    return " ".join("; ".join(f"{label}: {cell}" if label else cell for label, cell in pairs if cell).split())


def grid_text(grid: Sequence[Sequence[str]], *, headed: bool = False) -> str:
    """A table inside a page, a paragraph for each row. `headed` says that its first row is marked so."""
    titles, grid = under_titles(grid)
    return "\n\n".join([*titles, _rows_text(grid, headed)])


def under_titles(grid: Sequence[Sequence[str]]) -> tuple[list[str], list[list[str]]]:
    """The rows that only title a table, and the rest, with groups and units joined to the columns' names."""
    cells = [[" ".join(cell.split()) for cell in row] for row in grid]
    top = next((n for n, row in enumerate(cells) if len(set(row) - {""}) > 1), 0)
    is_titled = 0 < top < len(cells) - 1 and any(cells[0]) and len(cells[top]) > 2
    top = top if is_titled and all(cells[top][1:]) and are_labels(cells[top]) else 0
    titles = [max(row) for row in cells[:top] if any(row)]
    rows = [TableRow.of(n, row) for n, row in enumerate(cells[top : top + SAMPLE_ROWS])]
    if len(rows) < 3 or not (rows[0] and rows[1] and _is_labels(rows[0])):
        return titles, cells[top:]
    below = list(filter(None, rows[1:]))
    # A merged cell may arrive as its text in each place.
    groups = replace(rows[0], cells=tuple("" if a == b else b for a, b in pairwise(["", *cells[top]])))
    if _groups(groups, below):
        return titles, [list(_under_groups(groups, rows[1]).cells), *cells[top + 2 :]]
    header, body = _with_units(rows[0], below)
    return titles, [list(header.cells), *cells[top + 2 :]] if len(body) < len(below) else cells[top:]


def _rows_text(grid: Sequence[Sequence[str]], headed: bool) -> str:
    repeatable = len(grid) > 1 and all(len(label) <= _LONGEST_LABEL for label in grid[0])
    if repeatable and (headed or has_header(grid)):
        return "\n\n".join(filter(None, (row_text(grid[0], row) for row in grid[1:] if row != grid[0])))
    # The first row may be a header after all, so the rows stay one block, and are quoted together.
    lines = (row_text(row[:1], row[1:]) if len(row) == 2 and row[1] else row_text((), row) for row in grid)
    return "\n".join(filter(None, lines))


def has_header(grid: Sequence[Sequence[str]]) -> bool:
    """Two columns are names and their values, unless words stand above a column of figures."""
    figures = all(any(map(str.isdigit, "".join(row[1:]))) for row in grid[1:])
    words = not any(map(str.isdigit, "".join(grid[0][1:])))
    return are_labels(grid[0]) and (len(grid[0]) > 2 or (figures and words and len(grid) > 2))


def split_header(rows: Sequence[TableRow]) -> tuple[TableRow | None, Sequence[TableRow]]:
    """Pass over titles. A first row that holds values such as numbers is data, not a header."""
    for index, row in enumerate(rows[:SAMPLE_ROWS]):
        below = rows[index + 1 : index + SAMPLE_ROWS]
        if _is_answered(row):
            return None, rows[index:]
        if _groups(row, below):
            return _under_groups(row, below[0]), rows[index + 2 :]
        if not _is_title(row, below):
            return _with_units(row, rows[index + 1 :]) if _heads(row, below) else (None, rows[index:])
    return None, rows


def _is_answered(row: TableRow) -> bool:
    """A question beside its answer is no title or header, whatever follows. A form's labels are short."""
    if len(row.cells) != 2 or not row.cells[0].endswith(QUESTION_MARKS):
        return False
    answer = row.cells[1]
    return not answer.endswith(QUESTION_MARKS) and (
        len(answer.split()) > 3 or answer.endswith((".", "!", "。"))
    )


def _groups(row: TableRow, below: Sequence[TableRow]) -> bool:
    """A few names with gaps between them, over a full row of names, over values."""
    if len(below) < 2 or "" not in row.cells or sum(map(bool, row.cells)) < 2:
        return False
    names = below[0]
    if all(row.cells[1:]) and len(row.cells) == len(names.cells):  # a header with an empty corner
        return False
    is_full = all(names.cells) and len(names.cells) >= len(row.cells) and names.line == row.line + 1
    are_units = all(_UNIT.fullmatch(cell) for cell in names.cells[1:]) and "" not in row.cells[1:]
    under_gaps = [cell for group, cell in zip_longest(row.cells, below[1].cells, fillvalue="") if not group]
    return is_full and not are_units and _is_labels(row) and _is_labels(names) and not are_labels(under_gaps)


def _under_groups(groups: TableRow, names: TableRow) -> TableRow:
    labels, group = [], ""
    for cell, name in zip_longest(groups.cells, names.cells, fillvalue=""):
        group = cell or group
        labels.append(name if group == name else f"{group} {name}".strip())
    return replace(names, cells=tuple(labels))


def _with_units(header: TableRow, body: Sequence[TableRow]) -> tuple[TableRow, Sequence[TableRow]]:
    """A row of units under the header belongs to the column names: `Weight (kg)`."""
    if len(body) < 2 or not all(_UNIT.fullmatch(cell) for cell in body[0].cells if cell):
        return header, body
    below = zip_longest(*(row.cells for row in body[1:SAMPLE_ROWS]), fillvalue="")
    values = [next(filter(None, column), "") for column in below]
    columns = list(zip_longest(header.cells, body[0].cells, values, fillvalue=""))
    if not all(_VALUE.fullmatch(value) for _, unit, value in columns if unit):
        return header, body
    labels = (f"{label} ({unit.strip('()[]')})" if unit else label for label, unit, _ in columns)
    return replace(header, cells=tuple(labels)), body[1:]


def _is_title(row: TableRow, below: Sequence[TableRow]) -> bool:
    """A title is narrower than a header further down, or is set apart from it by a blank line."""
    if len(below) < 2:
        return False
    usual = sorted(len(other.cells) for other in below)[len(below) // 2]
    header = next((other for other in below[:10] if len(other.cells) >= usual), None)
    if header is None or not _is_labels(header):
        return False
    filled = sum(map(bool, row.cells))
    if len(row.cells) < usual or filled == 1 < usual - 1:
        # A header may leave its last column unnamed, but then it is as wide as the table.
        return row.width != header.width or filled < max(2, usual - 1) or not _is_labels(row)
    set_apart = below[0].line > row.line + 1 and below[1].line == below[0].line + 1
    return set_apart and (filled == 1 < usual or row.cells[0].endswith(":") or not _is_labels(row))


def _heads(row: TableRow, below: Sequence[TableRow]) -> bool:
    """A question or a sentence above more of its kind is the first of them, and no column's name."""
    for column, cell in enumerate(row.cells):
        if _SENTENCE.fullmatch(cell):
            alike = sum(
                other.cells[column : column + 1] > ("",) and other.cells[column][-1] == cell[-1]
                for other in below
            )
            if 2 * alike >= len(below):
                return False
    return _is_labels(row)


def _is_labels(row: TableRow) -> bool:
    return are_labels(row.cells)


def are_labels(cells: Sequence[str]) -> bool:
    return not any(_VALUE.fullmatch(cell) and not _PERIOD.fullmatch(cell) for cell in cells)
