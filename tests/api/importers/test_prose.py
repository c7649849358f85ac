import pytest

from tests.api.importers.samples import HANDBOOK, notes, read, texts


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


@pytest.mark.parametrize(
    "front",
    [
        "---\ntitle: Time off\ndate: 2025-03-01\nurl: https://example.org/off\ntags: [hr]\n---",
        '+++\ntitle = "Time off"\ndate = 2025-03-01\nurl = "https://example.org/off"\ntags = ["hr"]\n+++',
    ],
)
def test_front_matter_describes_the_passages_and_is_none_of_them(front):
    [message] = read(f"{front}\n## Sick days\nCall by nine.", "off.md")
    assert (message.text, message.title) == ("Call by nine.", "Time off: Sick days")
    assert message.at.date().isoformat() == "2025-03-01"
    assert (message.metadata["url"], message.metadata["tags"]) == (
        "https://example.org/off#sick-days",
        ["hr"],
    )


def test_front_matter_that_cannot_be_used_is_reported():
    assert "not valid" in notes("---\ntitle: a: b\n---\nText.", "a.md")[0]
    assert "'01/02/2025' is not YYYY-MM-DD" in notes("---\ndate: 01/02/2025\n---\nText.", "a.md")[0]


def test_comments_go_unless_they_are_code():
    code = "Write `<!-- x -->`.\n```html\n<!-- shown -->\n```"
    assert sections(f"# A\n<!--\n# Old\nIt was 25.\n-->\nIt is 27.<!-- or 30 -->\n{code}") == [
        ("A", f"It is 27.\n{code}")
    ]


def test_underlined_headings_cut_plain_text():
    text = "Guide\n=====\n\nSetup\n-----\n1. Run:\n\n    go *now*\n\nUse\n---\nAsk."
    assert [(m.title, m.text) for m in read(text, "guide.txt")] == [
        ("Setup", "1. Run:\n\n    go *now*"),
        ("Use", "Ask."),
    ]


def test_a_long_section_is_not_cut_inside_a_unit():
    steps = "Do this:\n\n" + "\n\n".join(f"{number}. Turn the handle once more." for number in range(1, 30))
    filler = "A line of prose.\n\n" * 420
    assert any(steps in part for part in texts(f"# A\n{filler}{steps}\n\n{filler}", "a.md"))


def test_code_longer_than_a_passage_stays_code():
    parts = texts("```\n" + "print(1)\n" * 2000 + "```", "a.md")
    assert len(parts) > 1 and all(part.startswith("```\n") for part in parts)


@pytest.mark.parametrize(
    ("base_url", "first", "second"),
    [
        ("https://x.org/d", "https://x.org/d/a%20b/index.md#whats-new", "https://x.org/d/a%20b/index.md#own"),
        ("https://x.org/{page}/", "https://x.org/a%20b/#whats-new", "https://x.org/a%20b/#own"),
    ],
)
def test_a_base_url_makes_links_of_path_and_heading(base_url, first, second):
    options = {"base_url": base_url, "path": "a b/index.md"}
    messages = read("# What's new\nOne.\n# Other {#own}\nTwo.", "docs/a b/index.md", options)
    assert [message.metadata["url"] for message in messages] == [first, second]


def test_scripts_and_styles_are_not_text():
    assert texts("<style>\np {}\n</style>\nHello.\n<script>\ngo()\n</script>", "a.md") == ["Hello."]


def test_html_inside_markdown_reads_as_a_page_does():
    markdown = (
        'import Tabs from "@theme/Tabs";\n\n# Café\n<table><tr><th>Day<th>Open<tr><td>Mon<td>8</table>\n\n'
        "<details>\n<summary>Can I pay cash?</summary>\n\nNo, it is <code>card</code> only.\n</details>"
    )
    assert sections(markdown) == [
        ("Café", "Day: Mon; Open: 8"),
        ("Can I pay cash?", "No, it is <code>card</code> only."),
    ]
