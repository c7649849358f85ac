import io
from datetime import date

import pytest
from docx import Document
from openpyxl import Workbook
from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from api.importers import BrokenFileError
from api.importers.archive import members, pack
from tests.api.importers.samples import LIMIT_ROWS, LIMITS, docx, notes, read, saved, texts


def test_a_word_file_keeps_headings_steps_tables_title_and_date():
    messages = read(docx(), "guide.docx")
    assert [(message.title, message.text) for message in messages] == [
        ("Laptops", "To get one:\n\n1. Ask Zoë.\n2. Sign the form."),
        ("Limits", LIMIT_ROWS),
    ]
    assert (messages[0].metadata["title"], messages[0].at.date()) == ("Staff guide", date(2025, 3, 1))


def test_each_slide_that_is_shown_is_a_passage():
    deck = Presentation()
    first, hidden, last = (deck.slides.add_slide(deck.slide_layouts[1]) for _ in range(3))
    first.shapes.title.text, first.placeholders[1].text = "Fire drill", "Leave your bags\nMeet at the gate"
    first.notes_slide.notes_text_frame.text = "It is in May."
    hidden.shapes.title.text = "Draft"
    hidden.element.set("show", "0")
    table = last.shapes.add_table(3, 3, 0, 0, 9000, 9000).table
    for row, values in zip(table.rows, LIMITS, strict=True):
        for cell, value in zip(row.cells, values, strict=True):
            cell.text = value
    assert [(message.ref, message.title, message.text) for message in read(saved(deck), "a.pptx")] == [
        ("a.pptx#slide=1", "Fire drill", "- Leave your bags\n- Meet at the gate\n\nIt is in May."),
        ("a.pptx#slide=3", "a", LIMIT_ROWS),
    ]


def test_cells_read_as_the_sheet_shows_them():
    book = Workbook()
    sheet = book.active
    for row in [["Price list"], [], ["Shop", "Code", "Off", "Price", "From"]]:
        sheet.append(row)
    sheet.append(["Oslo", 42, 0.15, 4.9, date(2025, 3, 1)])
    sheet.append([None, 7, None, "=D4*2"])
    sheet.merge_cells("A4:A5")
    for cell, form in {"B4": "0000", "C4": "0%", "D4": '"€"0.00'}.items():
        sheet[cell].number_format = form
    book.create_sheet("Old").sheet_state = "hidden"
    assert texts(saved(book), "a.xlsx") == [
        "Shop: Oslo; Code: 0042; Off: 15%; Price: €4.90; From: 2025-03-01",
        "Shop: Oslo; Code: 7",
    ]
    assert notes(saved(book), "a.xlsx") == [
        "formulas without a value in sheet 'Sheet' left out",
        "hidden sheet 'Old' left out",
    ]


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "needs a password"),
        (b"\xd0\xcf\x11\xe0 an old one", "save it as"),
        (docx()[:2000], "damaged or cut short"),
        (pack({"word/document.xml": b"<w:doc"}), "the file is damaged"),
        (pack({"word/document.xml": b'<!DOCTYPE a [<!ENTITY b "c">]><a/>'}), "declares XML entities"),
    ],
    ids=["encrypted", "old format", "cut", "bad XML", "entities"],
)
def test_an_unreadable_file_names_the_cause(data, problem):
    with pytest.raises(BrokenFileError, match=f"^a.docx.*{problem}"):
        texts(data, "a.docx")


def test_hidden_and_struck_words_and_a_templates_date_are_not_taken():
    document = Document()
    paragraph = document.add_paragraph("The limit is 50.")
    paragraph.add_run(" It is 30.").font.strike = True
    paragraph.add_run(" It is 70.").font.hidden = True
    assert [(m.text, m.at) for m in read(saved(document), "a.docx")] == [("The limit is 50.", None)]


@pytest.mark.parametrize("written", [b"2025", b"0-00-00T00:00:00Z"])
def test_a_file_is_read_although_its_properties_hold_no_whole_date(written):
    parts = {member.path: member.read() for member in members(io.BytesIO(docx()))}
    parts["docProps/core.xml"] = parts["docProps/core.xml"].replace(b"2025-03-01T00:00:00Z", written)
    assert [message.at for message in read(pack(parts), "a.docx")] == [None, None]


def test_a_deck_is_named_by_its_cover_and_gives_its_charts_figures():
    deck, figures = Presentation(), CategoryChartData()
    deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text = "Year in review"
    figures.categories = ["Oslo", "Bergen"]
    figures.add_series("Staff", (40, 65))
    deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_chart(XL_CHART_TYPE.PIE, 0, 0, 9, 9, figures)
    chart = read(saved(deck), "a.pptx")[-1]
    assert (chart.metadata["title"], chart.text) == ("Year in review", "Oslo; Staff: 40\n\nBergen; Staff: 65")
