from tests.api.importers.samples import HANDBOOK, read, texts


def sections(markdown):
    return [(message.title, message.text) for message in read(markdown, "guide.md")]


def test_each_section_is_a_document_under_its_heading():
    assert [(m.role, m.title, m.ref, m.text) for m in read(HANDBOOK, "docs/handbook.md")] == [
        ("document", "Handbook", "docs/handbook.md#handbook", "Welcome to the café."),
        ("document", "Leave", "docs/handbook.md#leave", "Everyone gets 27 days of paid leave."),
        ("document", "Parking", "docs/handbook.md#parking", "The gate code is 4411."),
    ]


def test_a_nested_heading_keeps_those_above_it():
    markdown = "# Offices\n## Oslo\n### Parking\nLot A.\n## *Bergen*\n### Parking\nLot B."
    assert sections(markdown) == [("Oslo: Parking", "Lot A."), ("Bergen: Parking", "Lot B.")]


def test_only_real_headings_cut():
    markdown = "---\nowner: Ada\n---\nSetup\n=====\n```sh\n# not a heading\n```\n# Closed on Mondays"
    assert sections(markdown) == [
        ("guide", "owner: Ada"),
        ("Setup", "```sh\n# not a heading\n```"),
        ("Closed on Mondays", "Closed on Mondays"),
    ]


def test_a_table_row_names_its_columns():
    markdown = "# Lots\n| Lot | Code |\n|---|---|\n| North | 4411 |\n| South | 7300 |"
    assert sections(markdown) == [("Lots", "Lot: North; Code: 4411\n\nLot: South; Code: 7300")]


def test_a_long_text_is_cut_between_paragraphs_and_nothing_is_lost():
    text = "\n\n".join(f"Paragraph {number} has a first sentence. It has a second." for number in range(600))
    parts = texts(text, "long.txt")
    assert len(parts) > 1
    assert "\n\n".join(parts) == text


def test_a_file_of_an_unknown_kind_is_read_as_text():
    assert texts("[draft] Buy twine.", "TODO") == ["[draft] Buy twine."]
