"""Excel workbooks: each sheet is a table, and a cell reads as the sheet shows it."""

import io
import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, time
from typing import Any

from api.importers.passages import Document, Section
from api.importers.reading import Allowance
from api.importers.table import TableRow, split_header, table_sections

warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions, which are not read

_UNNAMED = re.compile(r"(Sheet|Tabelle|Feuil|Hoja|Foglio|Blad) ?\d*")
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_UNCALCULATED = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")
_CURRENCY = re.compile(r"\[\$([^\]-]+)|(?<!\[)([$€£¥₹])")


def read_workbook(file: io.BytesIO, allowance: Allowance) -> Document:
    from openpyxl import load_workbook

    sections: list[Section] = []
    notes = []
    sheets: list[Any] = load_workbook(file, read_only=True, data_only=True, keep_links=False).worksheets
    for sheet in sheets:
        if sheet.sheet_state != "visible":
            notes.append(f"hidden sheet {sheet.title!r} left out")
            continue
        with sheet._get_source() as source:  # a streamed sheet tells neither of merges nor of formulas
            xml = source.read()
        if _UNCALCULATED.search(xml):
            notes.append(f"formulas without a value in sheet {sheet.title!r} left out")
        header, body = split_header(list(_rows(sheet, xml, allowance)))
        if header and not body:
            body = [header]
            header = None
        title = None if _UNNAMED.fullmatch(sheet.title) else sheet.title
        for section in table_sections(header, body) if body else ():
            sections.append(replace(section, title=section.title or title, anchor=f"sheet={sheet.title}"))
            allowance.check_passages(len(sections))
    return Document(sections, notes=notes)


def _rows(sheet: Any, xml: bytes, allowance: Allowance) -> Iterator[TableRow]:
    """A cell merged over several rows belongs to each."""
    from openpyxl.utils import range_boundaries

    merged = (range_boundaries(reference.decode()) for reference in _MERGED.findall(xml))
    reach = {(top, left - 1): bottom for left, top, _, bottom in merged if left and top and bottom}
    carried: dict[int, tuple[int, str]] = {}
    sheet.reset_dimensions()  # many programs state them wrongly
    cells = rows = 0
    for number, row in enumerate(sheet.iter_rows(), 1):
        cells += 1 + len(row)
        allowance.check_elements(cells, "cells", light=True)
        shown = [_shown(cell) for cell in row]
        for column, text in enumerate(shown if any(shown) else ()):
            until, above = carried.get(column, (0, ""))
            shown[column] = above if number <= until else text
            if (number, column) in reach:
                carried[column] = reach[number, column], text
        if found := TableRow.of(number, shown):
            allowance.check_passages(rows)
            rows += 1
            yield found


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat(" ", "minutes")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value).replace("_x000D_", "")
    form = cell.number_format.split(";")[0]
    if re.fullmatch("0{2,30}", form):
        return f"{round(value):0{len(form)}}"
    percent = "%" in re.sub(r'"[^"]*"|\\.', "", form)
    decimals = re.search(r"0\.(0{1,15})(?![#0Ee])", form)
    number = format(value * 100 if percent else value, f".{len(decimals[1])}f" if decimals else ".15g")
    currency = _CURRENCY.search(form)
    return f"{currency[1] or currency[2] if currency else ''}{number}{'%' if percent else ''}"
