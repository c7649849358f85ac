from datetime import UTC, datetime

import pytest

from runtime.retrieve.sections import section_parts
from runtime.understand.sentences import sentence_spans
from vault.field import Hit
from vault.index.subjects import full_title
from vault.records import Memory
from vault.terms import terms


def section(text, title="Login", **metadata):
    return Memory("m", text, datetime.now(UTC), role="document", title=title, metadata=metadata)


def offered(text, question):
    hit = Hit("s", section(text), ((0, len(text)),), 1.0, 1.0, 0)
    parts = sorted(section_parts(hit, dict.fromkeys(terms(question), 1.0)), key=lambda part: part[1])
    return [(text[slice(*unit)], text[slice(*sentence)]) for (unit, sentence), _ in parts]


def test_prose_comes_before_a_listing_and_neither_fences_nor_repeats_are_offered():
    listing = "```console\nPassword OK.\nPassword OK.\n```"
    text = f"{listing}\n\nDoors shut at six. Reception resets a password."
    assert offered(text, "password") == [
        ("Doors shut at six. Reception resets a password.", "Reception resets a password."),
        (listing, "Password OK."),
        ("Doors shut at six. Reception resets a password.", "Doors shut at six."),
    ]


def test_a_word_of_the_title_does_not_pick_the_sentence():
    assert offered("The login is quick. It expires daily.", "login expires")[0][1] == "It expires daily."


def test_an_imported_section_is_indexed_under_its_documents_title_once():
    about = {"file": "leave.md", "title": "Parental leave"}
    for title in ("Pay", "Parental leave: Pay"):
        assert full_title(
            Memory("m", "Full.", datetime.now(UTC), None, "document", None, None, title, about)
        ) == ("Parental leave: Pay")


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Keys hang in the hall, and anyone may take one. Ask for\nthe code at the desk.", 2),
        ("To save the output of another program, pass the option\n`--stdin` to it.", 1),
        ("Every visitor to the building must sign the book kept by the\nHead of Security.", 1),
        ("The door code for the main building on Mill Street is 4411\nWifi is on the board", 2),
        ("Run the following command from the folder of the project,\n```\nmake", 3),
    ],
)
def test_a_wrapped_line_does_not_end_a_sentence(text, count):
    assert len(sentence_spans(text)) == count
