from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runtime.retrieve.units import UNIT_CHARS, passage_around, unit_around
from vault.records import Memory

BEFORE, AFTER = "The depot opened in spring.\n\n", "\n\nVisitors sign the book."
UNITS = {
    "paragraph": "Badges are blue. Ask for the NEEDLE\nat the desk. Return it at night.",
    "list": "To reset it:\n\n1. Open Settings.\n2. Click NEEDLE.\n3. Choose Reset.",
    "introduction": "To reset the NEEDLE:\n- Open Settings.\n- Choose Reset.",
    "loose list": "Do this.\n\n1. Stop it.\n\n   ```sh\n   halt\n   ```\n\n   Wait.\n\n2. Start NEEDLE.",
    "code": "Run the NEEDLE script.\n\n```sh\nmake\n\n# then\nmake install\n```",
    "steps": "Build it:\n\n```\nmake\n```\n\nThen install the NEEDLE:\n\n```\nmake install\n```",
    "literal block": "Set the NEEDLE like so::\n\n    a = 1\n\n    b = 2",
    "directive": "Set the NEEDLE.\n\n.. code-block:: python\n\n   a = 1\n\n   b = 2",
    "table": "Lots differ.\n\n| Lot | Code |\n|---|---|\n| North | 1 |\n| NEEDLE | 2 |",
    "introduced rows": "The NEEDLE codes are:\n\nLot: North; Code: 1\n\nLot: South; Code: 2",
    "question in the text": "**Can I bring a NEEDLE?**\n\nNo.",
}


def unit(text, title=None, around=unit_around):
    memory = Memory("m", text, datetime.now(UTC), role="document", title=title)
    at = text.index("NEEDLE")
    return text[slice(*around(memory, at, at + 6))]


@pytest.mark.parametrize("kind", UNITS)
def test_a_word_brings_its_whole_unit_and_no_other(kind):
    assert unit(BEFORE + UNITS[kind] + AFTER) == UNITS[kind]


def test_a_row_that_names_its_columns_stands_alone():
    assert unit("Lot: North; Code: 1\n\nLot: NEEDLE; Code: 2\n\nLot: East; Code: 3") == "Lot: NEEDLE; Code: 2"


def test_the_answer_of_a_faq_is_one_unit():
    text = BEFORE + "NEEDLE." + AFTER
    assert unit(text, "Visits: When did it open?") == text


def test_a_long_list_gives_whole_items_from_its_introduction_where_that_reaches():
    items = [f"- Item {number} has a few words." for number in range(200)]
    early = unit("\n".join(["Pack these:", *items[:5], "- NEEDLE", *items]))
    late = unit("\n".join(["Pack these:", *items, "- NEEDLE"]))
    assert early.startswith("Pack these:") and early.endswith("words.")
    assert late.startswith("- Item") and late.endswith("- NEEDLE")
    assert UNIT_CHARS - 40 < min(len(early), len(late)) <= max(len(early), len(late)) <= UNIT_CHARS


def test_a_passage_adds_whole_units_on_both_sides_as_far_as_they_fit():
    short, long = BEFORE + UNITS["list"] + AFTER, "Words go on. " * 120
    assert unit(f"{long}\n\n{short}\n\n{long}", around=passage_around) == short


def test_a_passage_adds_no_other_rows():
    rows = "Lot: North; Code: 1\n\nLot: NEEDLE; Code: 2\n\nLot: East; Code: 3"
    assert unit(rows, around=passage_around) == "Lot: NEEDLE; Code: 2"


LINES = st.sampled_from(
    ["", "```", "- item", "  more", "Do this:", "a: 1; b: 2", "| a |", "Words go on. " * 70]
)


@settings(max_examples=60, deadline=None)
@given(st.lists(LINES, max_size=12), st.lists(LINES, max_size=12))
def test_a_unit_holds_its_span_and_keeps_to_the_limit(before, after):
    for around in (unit_around, passage_around):
        found = unit("\n".join([*before, "NEEDLE", *after]), around=around)
        assert "NEEDLE" in found and len(found) <= UNIT_CHARS
