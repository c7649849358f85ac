"""Tables on a PDF's page. Read as plain lines, a row with an empty cell would shift its values."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from api.importers.table import are_labels, grid_text, has_header, under_titles

Grid = list[list[str]]

_GAP = 0.9  # of a line's height; the space between words is about a third of it
_PROSE_WORDS = 5


@dataclass(frozen=True, slots=True)
class _Run:
    """Words on a line with no wide gap between them."""

    text: str
    left: float
    right: float


@dataclass(frozen=True, slots=True)
class _Line:
    top: float
    height: float
    runs: Sequence[_Run]


def page_blocks(page: Any) -> list[str | Grid]:
    """A pdfplumber page in reading order: lines of text, and tables, be they ruled or only aligned."""
    ruled = [(table.bbox, grid) for table in page.find_tables() if (grid := _ruled(table))]
    words = page.extract_words(use_text_flow=True, x_tolerance_ratio=0.15)
    blocks: list[str | Grid] = []
    shown = set()
    for table, group in groupby(words, lambda word: _table_at(word, ruled)):
        if table is None:
            blocks += _aligned(list(_lines(list(group))))
        elif table not in shown:
            shown.add(table)
            blocks.append(ruled[table][1])
    return blocks


def table_text(grid: Grid, before: Sequence[str]) -> tuple[str, Sequence[str]]:
    """The rows, and their header. One that opens a page may go on under the header `before` it."""
    if len(before) == len(grid[0]) and (not are_labels(grid[0]) or grid[0] == before):
        return grid_text([before, *grid], headed=True), before
    _, rows = under_titles(grid)
    return grid_text(grid), rows[0] if has_header(rows) else ()


def _ruled(table: Any) -> Grid | None:
    """pdfplumber gives None under a merged cell, whose text belongs to each row that it spans."""
    grid: Grid = []
    for cells in table.extract(x_tolerance_ratio=0.15):
        above = grid[-1] if grid and cells.count(None) < len(cells) - 1 else [""] * len(cells)
        row = [above[column] if cell is None else " ".join(cell.split()) for column, cell in enumerate(cells)]
        if any(cells):
            grid.append(row)
    columns = [column for column in zip(*grid, strict=True) if any(column)]
    return [list(row) for row in zip(*columns, strict=True)] if len(columns) > 1 and len(grid) > 1 else None


def _table_at(word: dict[str, Any], ruled: Sequence[tuple[Sequence[float], Grid]]) -> int | None:
    x, y = (word["x0"] + word["x1"]) / 2, (word["top"] + word["bottom"]) / 2
    inside = (n for n, (box, _) in enumerate(ruled) if box[0] <= x <= box[2] and box[1] <= y <= box[3])
    return next(inside, None)


def _lines(words: Sequence[dict[str, Any]]) -> Iterator[_Line]:
    runs: list[_Run] = []
    top = height = 0.0
    for word in words:
        if runs and abs(word["top"] - top) > height / 2:
            yield _Line(top, height, runs)
            runs = []
        if not runs:
            top, height = word["top"], word["bottom"] - word["top"]
        if runs and word["x0"] - runs[-1].right < _GAP * height:
            runs[-1] = _Run(f"{runs[-1].text} {word['text']}", runs[-1].left, word["x1"])
        else:
            runs.append(_Run(word["text"], word["x0"], word["x1"]))
    if runs:
        yield _Line(top, height, runs)


def _aligned(lines: Sequence[_Line]) -> Iterator[str | Grid]:
    for split, group in groupby(lines, lambda line: len(line.runs) > 1):
        stretch = list(group)
        if split and (grid := _columns(stretch)):
            yield grid
        else:
            yield from (" ".join(run.text for run in line.runs) for line in stretch)


def _columns(lines: Sequence[_Line]) -> Grid | None:
    """Three lines or more whose gaps line up. Bullets before items and columns of prose are no table."""
    edges: list[list[float]] = []
    for run in sorted((run for line in lines for run in line.runs), key=lambda run: run.left):
        if edges and run.left < edges[-1][1]:
            edges[-1][1] = max(edges[-1][1], run.right)
        else:
            edges.append([run.left, run.right])
    grid = [
        [" ".join(run.text for run in line.runs if left <= run.left <= right) for left, right in edges]
        for line in lines
    ]
    is_prose = sum(len(row[0].split()) for row in grid) > _PROSE_WORDS * len(grid)
    return (
        grid
        if len(grid) > 2
        and all(grid[0][1:])
        and len(grid[0][0]) != 1
        and not is_prose
        and len(edges) > 1
        and has_header(grid)
        else None
    )
