import pytest

from api.importers import BrokenFileError
from tests.api.importers.samples import LIMIT_ROWS, LIMITS, STAFF, docx, texts

ROWS = [
    "name: Zoë Brandt; role: nurse; salary: 41200",
    "name: Tomás Ruiz; role: porter, nights; salary: 28000",
    "name: Ada Okafor; role: surgeon; salary: 98000",
]


def delimited(delimiter):
    return STAFF.replace(",", delimiter).replace(f'"porter{delimiter} nights"', "porter, nights")


HABITS = {
    "clean": STAFF,
    "semicolons": delimited(";"),
    "tabs": delimited("\t"),
    "pipes": delimited("|"),
    "sep line": "sep=;\n" + delimited(";"),
    "blank rows": "\n" + STAFF.replace("\n", "\n\n,,\n"),
    "title": "Staff list\n" + STAFF,
    "padded title": "Staff, spring;;\n;;\n" + delimited(";"),
    "two title rows": "Staff list,,\nExported,2024-03-01,\n" + STAFF,
    "title with a comma": "Staff list, ward four\n" + STAFF,
    "empty columns": "".join(f",{line},,\n" for line in STAFF.splitlines()),
    "padded cells": STAFF.replace(",nurse,", ", nurse ,").replace('",', '" ,'),
    "repeated header": STAFF.replace("Ada", "name,role,salary\nAda"),
    "kept as text": STAFF.replace("41200", '="41200"'),
    "code fence": f"```csv\n{STAFF}```\n",
}


@pytest.mark.parametrize("habit", HABITS)
def test_spreadsheet_habits_read_like_a_clean_file(habit):
    assert texts(HABITS[habit], "staff.csv") == ROWS


@pytest.mark.parametrize(
    ("table", "rows"),
    [
        ("item;price\ntea;1,50\njam;2,75", ["item: tea; price: 1,50", "item: jam; price: 2,75"]),
        ("Prices\nitem,price\ntea,2", ["item: tea; price: 2"]),
        ("Printed,2024-03-01\n\nitem,shelf\ntea,top", ["item: tea; shelf: top"]),
        (
            "item,tags\ntea,hot;green;loose\njam,red;sweet;set",
            ["item: tea; tags: hot;green;loose", "item: jam; tags: red;sweet;set"],
        ),
        (
            "note\nBuy tea, then jam\nRest\nCall Ada",
            ["note: Buy tea, then jam", "note: Rest", "note: Call Ada"],
        ),
        ("Ada,555 0101\nBram,555 0102", ["Ada; 555 0101", "Bram; 555 0102"]),
        ("town,2023,2024\nSligo,4,7", ["town: Sligo; 2023: 4; 2024: 7"]),
        (",first_name\n0,Ada\n1,Bram", ["0; first name: Ada", "1; first name: Bram"]),
        (
            ",Basic,Pro\nHelp,Community,Dedicated\nSeats,1,10",
            ["Help; Basic: Community; Pro: Dedicated", "Seats; Basic: 1; Pro: 10"],
        ),
        ("item,weight\n,kg\ntea,2", ["item: tea; weight (kg): 2"]),
        ("item,weight\n,kg\njam,\ntea,2", ["item: jam", "item: tea; weight (kg): 2"]),
        ('item,note\ntea,"two\nlines"\njam', ["item: tea; note: two lines", "item: jam"]),
        (
            "item,shelf,\ntea,top,old\njam,low,new",
            ["item: tea; shelf: top; old", "item: jam; shelf: low; new"],
        ),
    ],
)
def test_tables_of_other_shapes(table, rows):
    assert texts(table, "table.csv") == rows


@pytest.mark.parametrize(
    ("table", "problem"),
    [
        (STAFF.replace('nights"', "nights"), "line 3: a quote is not closed"),
        (STAFF.replace('"', ""), "line 3: 4 values under 3 columns"),
        ("name,role\n\n", "no rows under its header"),
    ],
)
def test_a_broken_table_names_the_line(table, problem):
    with pytest.raises(BrokenFileError, match=problem):
        texts(table, "staff.csv")


def test_groups_above_the_header_join_its_names():
    table = ",Summer,,Winter,\nCity,Hotel,Meals,Hotel,Meals\nOslo,1,2,3,4\nRome,5,6,7,8\n"
    row = "City: Oslo; Summer Hotel: 1; Summer Meals: 2; Winter Hotel: 3; Winter Meals: 4"
    assert texts(table, "a.csv")[0] == row


def test_a_title_may_stand_over_the_last_column():
    assert texts(",Our staff\n\nName,Role\nAda,Cook\nBo,Host\n", "a.csv")[0] == "Name: Ada; Role: Cook"


@pytest.mark.parametrize(
    ("grid", "text"),
    [
        ([("Travel", "", ""), ("", "", ""), *LIMITS], f"Travel\n\n{LIMIT_ROWS}"),
        (
            [LIMITS[0], ("", "€", "€"), *LIMITS[1:]],
            LIMIT_ROWS.replace("l:", "l (€):").replace("s:", "s (€):"),
        ),
        ([("", "Daily", ""), *LIMITS], f"Daily\n\n{LIMIT_ROWS}"),
        (
            [("Trip", "Daily", ""), LIMITS[0], LIMITS[2]],
            "Trip City: Berlin; Daily Hotel: 150; Daily Meals: 45",
        ),
        (
            [("City", "Daily", "Daily"), LIMITS[0], LIMITS[2]],
            "City: Berlin; Daily Hotel: 150; Daily Meals: 45",
        ),
    ],
    ids=["title", "units", "one group", "groups", "merged groups"],
)
def test_a_table_inside_a_document_finds_its_header(grid, text):
    assert texts(docx(grid), "a.docx")[-1] == text


@pytest.mark.parametrize("header", [("Room", "Contact", "Contact"), ("Room", "Contact", "")])
def test_a_repeated_or_blank_name_does_not_make_the_first_row_a_header(header):
    text = texts(docx([header, ("Lobby", "Ann", "Bo"), ("101", "Cy", "Di")]), "a.docx")[-1]
    assert text.startswith("Room: Lobby; Contact: Ann")
