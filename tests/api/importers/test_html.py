import pytest

from tests.api.importers.samples import PAGE, read, texts


def test_a_page_gives_its_content_without_its_frame():
    steps = "Do this:\n\n1. Open [the portal](https://example.org/hr).\n2. Pick days."
    assert [(m.title, m.text, m.metadata["url"]) for m in read(PAGE, "leave.html")] == [
        ("Leave", "Everyone gets 27 days.", "https://example.org/leave#leave"),
        ("How to book", f"{steps}\n\n```\nbook --days 3\n# done\n```", "https://example.org/leave#booking"),
    ]


@pytest.mark.parametrize(
    ("rows", "text"),
    [
        (
            "<tr><th>Land<th>Town<th>Fee<tr><td rowspan=2>Norway<td>Oslo<td>5<tr><td>Bergen<td>4",
            "Land: Norway; Town: Oslo; Fee: 5\n\nLand: Norway; Town: Bergen; Fee: 4",
        ),
        ("<tr><td>Owner<td>Ada<tr><td>Room<td>Attic", "Owner: Ada\nRoom: Attic"),
        ("<tr><td>Only a frame.", "Only a frame."),
    ],
    ids=["merged cells", "names and values", "layout"],
)
def test_tables(rows, text):
    assert texts(f"<table>{rows}</table>", "a.html") == [text]


def test_a_bold_line_is_a_heading_where_there_are_no_others():
    page = "<p><b>Leave</b><p>27 days.<p><b>Parking</b><p>Lot A."
    assert [(m.title, m.text) for m in read(page, "a.html")] == [("Leave", "27 days."), ("Parking", "Lot A.")]


def test_wrapping_indenting_and_a_notes_label_are_only_layout():
    page = (
        "<p>Ask the\nHead of IT.<blockquote><ul><li>One</ul></blockquote>"
        "<div><p class=admonition-title>Note<p>Mind the step.</div>"
    )
    assert texts(page, "a.html") == ["Ask the Head of IT.\n\n- One\n\nNote:\n\nMind the step."]


def test_a_huge_first_row_is_not_repeated_as_a_header():
    page = f"<table><tr><th>{'word ' * 1000}<th>Fee{'<tr><td>a<td>1' * 100}</table>"
    assert len("".join(texts(page, "a.html"))) < len(page)
