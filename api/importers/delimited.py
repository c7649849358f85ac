"""CSV and its relatives."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from api.importers.decoding import unfenced
from api.importers.parcel import BrokenFileError, UnsupportedFileError
from api.importers.passages import Document
from api.importers.reading import Allowance
from api.importers.table import SAMPLE_ROWS, TableRow, split_header, table_sections

csv.field_size_limit(2**31 - 1)  # the file is in memory already; the default refuses a long note

_DELIMITERS = "\t;,|"
_DECLARED = re.compile(r'\A\s*"?sep=(.)"?[,;\t]*$', re.IGNORECASE | re.MULTILINE)
_KEPT_AS_TEXT = re.compile(r'\A="(.*)"\Z')  # how exports stop a spreadsheet from dropping leading zeros


def read_delimited(text: str, allowance: Allowance) -> Document:
    text, delimiter = _delimited(unfenced(text))
    allowance.check_elements(text.count(delimiter), "cells", light=True)
    rows: list[TableRow] = []
    for row in _rows(text, delimiter):
        allowance.check_passages(len(rows))
        rows.append(row)
    header, body = split_header(rows)
    if not body:
        raise UnsupportedFileError("the table has no rows under its header")
    for row in body:
        if header and len(row.cells) > header.width:
            cause = f"{len(row.cells)} values under {header.width} columns; quote any that hold {delimiter!r}"
            raise BrokenFileError(cause, f"line {row.line}")
    return Document(table_sections(header, body))


def _delimited(text: str) -> tuple[str, str]:
    """The text without Excel's `sep=;` line, and its delimiter."""
    declared = _DECLARED.match(text)
    if declared and declared[1] in _DELIMITERS:
        return "\n" * declared[0].count("\n") + text[declared.end() :], declared[1]
    return text, max(_DELIMITERS, key=lambda candidate: _fit(text, candidate))


def _rows(text: str, delimiter: str) -> Iterator[TableRow]:
    # Padding after a closing quote is harmless, but the strict reader would stop at it.
    text = re.sub(rf'(?<=[^"\s{delimiter}]") +(?={re.escape(delimiter)}|$)', "", text, flags=re.MULTILINE)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for raw in reader:
            if row := TableRow.of(line, [_KEPT_AS_TEXT.sub(r"\1", cell.strip()) for cell in raw]):
                yield row
            line = reader.line_num + 1
    except csv.Error as error:
        cause = 'a quote is not closed where its value ends; write a quote inside a value as ""'
        raise BrokenFileError(cause, f"line {line}") from error


def _fit(text: str, delimiter: str) -> tuple[int, int]:
    """How many of the first rows this delimiter splits, and how many of those into equal widths."""
    widths: Counter[int] = Counter()
    try:
        for row in islice(_rows(text[:1_000_000], delimiter), SAMPLE_ROWS):
            widths[row.width] += 1
    except BrokenFileError:
        pass  # a wrong delimiter trips over quotes; the right one reports them when the file is read
    whole = widths.pop(1, 0)
    if whole > widths.total() or not widths:
        return 0, delimiter == "\t"  # one column, whose commas are punctuation
    return widths.total(), max(widths.values())
