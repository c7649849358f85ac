"""CSV and its relatives: a memory per row, each value beside its column's name."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, zip_longest

from api.importers.decoding import unfenced
from api.importers.parcel import BrokenFileError, Entry, UnsupportedFileError
from api.importers.passages import passages, title_of

csv.field_size_limit(2**31 - 1)  # the file is in memory already; the default refuses a long note

_DELIMITERS = "\t;,|"
_SAMPLE_ROWS = 200
_DECLARED = re.compile(r'\A\s*"?sep=(.)"?[,;\t]*$', re.IGNORECASE | re.MULTILINE)
_KEPT_AS_TEXT = re.compile(r'\A="(.*)"\Z')  # how exports stop a spreadsheet from dropping leading zeros
_VALUE = re.compile(r"[-+($€£]*\d[\d\s.,:/%$€£)TZ+-]*|[^@\s]+@[^@\s]+")
_UNIT = re.compile(r"\(.+\)|\[.+\]|\D{1,5}")
_PERIOD = re.compile(r"(19|20)\d\d([-/]\d\d)?")


@dataclass(frozen=True, slots=True)
class _Row:
    """`cells` lacks the empty ones at the end; `width` counts them too."""

    line: int
    cells: tuple[str, ...]
    width: int


def read_table(text: str, name: str) -> Iterator[Entry]:
    text, delimiter = _delimited(unfenced(text))
    header, body = _split_header(list(_rows(text, delimiter)))
    if not body:
        raise UnsupportedFileError("the table has no rows under its header")
    for row in body:
        if header and len(row.cells) > header.width:
            cause = f"{len(row.cells)} values under {header.width} columns; quote any that hold {delimiter!r}"
            raise BrokenFileError(cause, f"line {row.line}")
        if not header or row.cells != header.cells:
            line = row_text(header.cells if header else (), row.cells)
            yield from passages(line, name=name, title=title_of(name))


def row_text(header: Sequence[str], cells: Sequence[str]) -> str:
    """`Name: Ada; Desk: 12`, so that a question about a column has words to match."""
    labels = (label.replace("_", " ").rstrip(":") for label in header[: len(cells)])
    pairs = zip_longest(labels, cells, fillvalue="")
    return "; ".join(f"{label}: {cell}" if label else cell for label, cell in pairs if cell)


def _delimited(text: str) -> tuple[str, str]:
    """The text without Excel's `sep=;` line, and its delimiter."""
    declared = _DECLARED.match(text)
    if declared and declared[1] in _DELIMITERS:
        return "\n" * declared[0].count("\n") + text[declared.end() :], declared[1]
    return text, max(_DELIMITERS, key=lambda candidate: _fit(text, candidate))


def _rows(text: str, delimiter: str) -> Iterator[_Row]:
    # Padding after a closing quote is harmless, but the strict reader would stop at it.
    text = re.sub(rf'(?<=[^"\s{delimiter}]") +(?={re.escape(delimiter)}|$)', "", text, flags=re.MULTILINE)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for raw in reader:
            cells = [" ".join(_KEPT_AS_TEXT.sub(r"\1", cell.strip()).split()) for cell in raw]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield _Row(line, tuple(cells), len(raw))
            line = reader.line_num + 1
    except csv.Error as error:
        cause = 'a quote is not closed where its value ends; write a quote inside a value as ""'
        raise BrokenFileError(cause, f"line {line}") from error


def _fit(text: str, delimiter: str) -> tuple[int, int]:
    """How many of the first rows this delimiter splits, and how many of those into equal widths."""
    widths: Counter[int] = Counter()
    try:
        for row in islice(_rows(text[:1_000_000], delimiter), _SAMPLE_ROWS):
            widths[row.width] += 1
    except BrokenFileError:
        pass  # a wrong delimiter trips over quotes; the right one reports them when the file is read
    whole = widths.pop(1, 0)
    if whole > widths.total() or not widths:
        return 0, delimiter == "\t"  # one column, whose commas are punctuation
    return widths.total(), max(widths.values())


def _split_header(rows: Sequence[_Row]) -> tuple[_Row | None, Sequence[_Row]]:
    """Pass over titles. A first row that holds values such as numbers is data, not a header."""
    for index, row in enumerate(rows[:_SAMPLE_ROWS]):
        below = rows[index + 1 : index + _SAMPLE_ROWS]
        if not _is_title(row, below):
            return _with_units(row, rows[index + 1 :]) if _is_labels(row) else (None, rows[index:])
    return None, rows


def _with_units(header: _Row, body: Sequence[_Row]) -> tuple[_Row, Sequence[_Row]]:
    """A row of units under the header belongs to the column names: `Weight (kg)`."""
    if len(body) < 2 or not all(_UNIT.fullmatch(cell) for cell in body[0].cells if cell):
        return header, body
    columns = list(zip_longest(header.cells, body[0].cells, body[1].cells, fillvalue=""))
    if not all(_VALUE.fullmatch(value) for _, unit, value in columns if unit):
        return header, body
    labels = (f"{label} ({unit.strip('()[]')})" if unit else label for label, unit, _ in columns)
    return replace(header, cells=tuple(labels)), body[1:]


def _is_title(row: _Row, below: Sequence[_Row]) -> bool:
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
    return set_apart and (row.cells[0].endswith(":") or not _is_labels(row))


def _is_labels(row: _Row) -> bool:
    return not any(_VALUE.fullmatch(cell) and not _PERIOD.fullmatch(cell) for cell in row.cells)
