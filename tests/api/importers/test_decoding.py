import unicodedata

import pytest

from api.importers import BrokenFileError
from tests.api.importers.samples import texts

NOTE = "Zoë’s café costs 5 €.\nIt opens at nine."


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_encodings_and_line_ends_read_like_a_clean_file(encoding, line_end):
    assert texts(NOTE.replace("\n", line_end).encode(encoding), "note.txt") == [NOTE]


@pytest.mark.parametrize(
    "saved",
    [unicodedata.normalize("NFD", NOTE), NOTE + "\x1a", NOTE.replace(".", ".\0\0"), f"\x1b[32m{NOTE}\x1b[0m"],
    ids=["decomposed", "end-of-file mark", "padding", "colours"],
)
def test_what_other_tools_leave_behind_is_dropped(saved):
    assert texts(saved, "note.txt") == [NOTE]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Notes\nКошку зовут Мурка", "cp1251"),
        ("猫の名前はタマです", "shift_jis"),
        ("It costs £5", "cp1252"),
        ("Müller;Köln;Straße", "cp1252"),
        ("Åsa, Øystein, Émile", "cp1252"),
    ],
)
def test_code_pages_are_told_apart_even_in_short_files(text, encoding):
    assert texts(text.encode(encoding), "note.txt") == [text]


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        ("Zoë\ncafé\nné".encode()[:-1], "line 3: byte 0xC3"),
        ("one\ntwo".encode("utf-16")[:-1], "line 2: .* not valid UTF-16"),
        (b"text\n\x01\x02\x03", "line 2: holds binary data"),
        (b" \r\n", "the file is empty"),
    ],
)
def test_text_that_would_be_garbled_is_refused(data, problem):
    with pytest.raises(BrokenFileError, match=f"^note.txt.*{problem}"):
        texts(data, "note.txt")
