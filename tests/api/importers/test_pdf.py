import pytest

from api.importers import BrokenFileError, read_file
from runtime.config import RuntimeConfig
from tests.api.importers.samples import LIMIT_ROWS, LIMITS, pdf, texts


def test_each_page_is_a_passage_and_blank_ones_are_reported():
    [parcel] = read_file(
        pdf(["The boiler is in the attic."], [], ["Bleed it yearly."]), "home.pdf", RuntimeConfig()
    )
    assert [(message.ref, message.text) for message in parcel.messages] == [
        ("home.pdf#page=1", "The boiler is in the attic."),
        ("home.pdf#page=3", "Bleed it yearly."),
    ]
    assert parcel.notes == ["no text on page 2"]


def test_wrapped_lines_are_joined_but_headings_and_items_are_not():
    lines = [
        "Maintenance",
        "The boiler is looked after every autumn by",
        "Marta Lind, who has the main-",
        "tenance log.",
    ]
    assert texts(pdf([*lines, "- Valve", "- Pump"]), "home.pdf") == [
        "Maintenance\nThe boiler is looked after every autumn by Marta Lind, who has the maintenance log."
        "\n- Valve\n- Pump"
    ]


def test_a_hyphen_that_may_belong_to_the_value_is_kept():
    assert texts(pdf(["The password is otter-", "lamp."]), "home.pdf") == ["The password is otter-lamp."]


def test_a_pdf_that_opens_without_a_password_is_read():
    assert texts(pdf(["No copying."], password=""), "home.pdf") == ["No copying."]


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        (pdf(["Secret."], password="key"), "needs a password"),
        (pdf([], []), "no text; if it is a scan"),
        (pdf(["Half a file."])[:300], "damaged or cut short"),
        (b"Plain words.", "damaged or cut short"),
        (pdf(["a" * 60], ["b" * 60]), "page 2: .*max_unpacked_bytes"),
    ],
    ids=["locked", "scan", "cut", "not a PDF", "too long"],
)
def test_an_unreadable_pdf_names_the_cause(data, problem):
    with pytest.raises(BrokenFileError, match=f"^home.pdf.*{problem}"):
        texts(data, "home.pdf", max_unpacked_bytes=100)


def drawn(rows, ruled):
    def put(text, x, y):
        return f"BT /F1 11 Tf {x} {y} Td ({text}) Tj ET"

    cells = [(text, 60 + 90 * x, 740 - 20 * y) for y, row in enumerate(rows) for x, text in enumerate(row)]
    rules = [f"{x - 5} {y - 6} 90 20 re S" for _, x, y in cells] if ruled else []
    return " ".join([put("Limits", 60, 780), *(put(*cell) for cell in cells), *rules])


@pytest.mark.parametrize("ruled", [True, False])
def test_a_value_stays_in_its_row_and_column(ruled):
    assert texts(pdf(drawn(LIMITS, ruled)), "a.pdf") == [f"Limits\n\n{LIMIT_ROWS}"]


def test_a_table_keeps_its_header_on_the_next_page():
    pages = drawn(LIMITS, True), drawn(LIMITS[1:], True)
    assert texts(pdf(*pages), "a.pdf")[1].endswith(LIMIT_ROWS)


def test_a_title_inside_the_rules_is_not_the_header():
    pages = drawn([("Travel", "", ""), *LIMITS], True), drawn(LIMITS[1:], True)
    assert texts(pdf(*pages), "a.pdf") == [f"Limits\n\nTravel\n\n{LIMIT_ROWS}", f"Limits\n\n{LIMIT_ROWS}"]
