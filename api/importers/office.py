"""Word and PowerPoint files, and what they share with Excel's: each is a zip of XML parts."""

import io
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Any
from xml.etree import ElementTree

from api.importers.archive import Member, members, pack
from api.importers.html import html_as_markdown
from api.importers.markdown import markdown_sections
from api.importers.parcel import BrokenFileError, UnsupportedFileError
from api.importers.passages import Document, Section, stated_title
from api.importers.reading import Allowance
from api.importers.spreadsheet import read_workbook
from api.importers.table import grid_text

_STREAMED = ("xl/worksheets/", "xl/sharedStrings", "xl/calcChain")
# python-docx and python-pptx leave these in every file that they make.
_TEMPLATE_DATES = ("2013-12-23T23:15:00Z", "2013-01-27T09:14:16Z", "2013-01-27T09:15:58Z")
_WORD_TEXT = "word/document.xml"
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_WORD_STYLES = "\n".join(
    [
        "p[style-name='Title'] => h1:fresh",
        *(f"p[style-name='Heading {level}'] => h{level + 1}:fresh" for level in range(1, 6)),
        *(
            f"p[style-name='{name}'] => pre:separator('\\n')"
            for name in ("Code", "Source Code", "HTML Preformatted")
        ),
        "p[style-name^='toc '] => !",
    ]
)


def read_office(data: bytes, allowance: Allowance) -> Document:
    parts = xml_parts(data, allowance)
    folders = {path.partition("/")[0] for path in parts}
    kind = next((folder for folder in _READERS if folder in folders), None)
    if kind is None:
        raise UnsupportedFileError("this kind of office file is not read; save it as DOCX, PPTX or XLSX")
    try:
        if b"vanish" in parts.get(_WORD_TEXT, b""):
            parts[_WORD_TEXT] = _without_hidden_text(parts[_WORD_TEXT])
        document = _READERS[kind](io.BytesIO(pack(parts, zipfile.ZIP_STORED)), allowance)
        title, at = _properties(parts.get("docProps/core.xml", b"<none/>"))
    except BrokenFileError:
        raise
    except Exception as error:  # on damaged input the converters raise nearly every built-in type
        raise BrokenFileError(f"the file is damaged ({type(error).__name__}); save it again") from error
    return replace(document, title=document.title or title, at=at)


def xml_parts(data: bytes, allowance: Allowance) -> dict[str, bytes]:
    """The package with its pictures emptied. The converters see only this, so the limits hold for them."""
    listed = members(io.BytesIO(data))
    wanted = [member for member in listed if member.path.endswith((".xml", ".rels"))]
    size = sum(member.size for member in wanted)
    allowance.check_unpacked(size)
    allowance.check_bytes(size)
    parts = {member.path: _without_entities(member) for member in wanted}
    streamed = sum(part.count(b"<") for path, part in parts.items() if path.startswith(_STREAMED))
    allowance.check_elements(streamed, "tags", light=True)
    allowance.check_elements(sum(part.count(b"<") for part in parts.values()) - streamed, "tags")
    return {member.path: b"" for member in listed} | parts


def _without_entities(member: Member) -> bytes:
    part = member.read()
    if b"<!ENTITY" in part.replace(b"\0", b""):
        raise BrokenFileError("declares XML entities, which can unpack to any size", member.path)
    return part


def _properties(core: bytes) -> tuple[str | None, datetime | None]:
    stated = {child.tag.rpartition("}")[2]: child.text for child in ElementTree.fromstring(core)}
    title = stated_title(stated.get("title"))
    for written in (stated.get("modified"), stated.get("created")):
        if written and written not in _TEMPLATE_DATES:
            with suppress(ValueError):  # such as a year alone, or all zeros; the text is still sound
                return title, datetime.fromisoformat(written.strip())
    return title, None


def _without_hidden_text(xml: bytes) -> bytes:
    root = ElementTree.fromstring(xml)
    for run in root.iter(f"{_WORD}r"):
        hidden = run.find(f"{_WORD}rPr/{_WORD}vanish")
        if hidden is not None and hidden.get(f"{_WORD}val") not in ("0", "false", "off"):
            run.clear()
    return bytes(ElementTree.tostring(root))


def _read_word(file: io.BytesIO, allowance: Allowance) -> Document:
    import mammoth

    converted = mammoth.convert_to_html(
        file, style_map=_WORD_STYLES, convert_image=lambda image: [], include_embedded_style_map=False
    )
    document = markdown_sections(html_as_markdown(converted.value, allowance))
    return replace(document, sections=[replace(section, fragment="") for section in document.sections])


def _read_slides(file: io.BytesIO, allowance: Allowance) -> Document:
    from pptx import Presentation
    from pptx.enum.shapes import PP_PLACEHOLDER

    sections, hidden, cover = [], [], None
    for number, slide in enumerate(Presentation(file).slides, 1):
        if slide.element.get("show") in ("0", "false"):
            hidden.append(str(number))
            continue
        top = slide.shapes.title
        title = " ".join(top.text.split()) if top is not None else ""
        if number == 1 and top is not None and top.placeholder_format.type == PP_PLACEHOLDER.CENTER_TITLE:
            cover = title
        blocks = list(_shape_texts(shape for shape in slide.shapes if shape != top))
        if slide.has_notes_slide and slide.notes_slide.notes_text_frame is not None:
            blocks.append(slide.notes_slide.notes_text_frame.text)
        text = "\n\n".join(filter(str.strip, blocks)).replace("\v", " ")
        sections.append(Section(text or title, title, f"slide={number}"))
    return Document(sections, cover, notes=[f"hidden slide {', '.join(hidden)} left out"] if hidden else [])


def _shape_texts(shapes: Iterable[Any]) -> Iterator[str]:
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        if hasattr(shape, "shapes"):
            yield from _shape_texts(shape.shapes)
        elif getattr(shape, "has_table", False):
            yield grid_text(_cells(shape.table), headed=shape.table.first_row)
        elif getattr(shape, "has_chart", False):
            yield from map(_figures, shape.chart.plots)
        elif shape.has_text_frame:
            lines = [line for line in shape.text_frame.paragraphs if line.text.strip()]
            yield "\n".join(f"{'  ' * line.level}- {line.text}" if lines[1:] else line.text for line in lines)


def _figures(plot: Any) -> str:
    names = ["", *(series.name for series in plot.series)]
    rows = zip(plot.categories, *(series.values for series in plot.series), strict=False)
    grid = [[label, *("" if each is None else f"{each:.15g}" for each in values)] for label, *values in rows]
    return grid_text([names, *grid], headed=True) if grid else ""


def _cells(table: Any) -> list[list[str]]:
    grid = [[cell.text for cell in row.cells] for row in table.rows]
    for top, row in enumerate(table.rows):
        for column, cell in enumerate(row.cells):
            for below in grid[top + 1 : top + cell.span_height] if cell.is_merge_origin else ():
                below[column] = cell.text
    return grid


_READERS: dict[str, Callable[[io.BytesIO, Allowance], Document]] = {
    "word": _read_word,
    "ppt": _read_slides,
    "xl": read_workbook,
}
