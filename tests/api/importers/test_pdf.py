import pytest

from api.importers import BrokenFileError, read_file
from runtime.config import RuntimeConfig
from tests.api.importers.samples import pdf, texts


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
