"""Whatever the bytes, a reader gives storable messages or a `BrokenFileError`."""

import json
import random

import pytest

from api.importers import BrokenFileError
from tests.api.importers import samples

FILES = {
    "a.md": (samples.HANDBOOK + "\n| a | b |\n|-|-|\n| 1 | 2 |\n").encode(),
    "a.txt": samples.HANDBOOK.encode("utf-16"),
    "a.csv": samples.STAFF.encode(),
    "a.pdf": samples.pdf(["One line."], ["Another."]),
    "a.zip": samples.export_zip(samples.chatgpt()),
    "a.docx": samples.docx(),
    "a.html": samples.PAGE.encode(),
    "a.mbox": samples.MBOX.encode(),
    "chat.txt": samples.WHATSAPP.encode(),
    "a.jsonl": samples.jsonl(samples.openai()).encode(),
}
HISTORIES = (samples.chatgpt, samples.claude, samples.openai, samples.sharegpt)
ODD_VALUES = (
    None,
    True,
    -1,
    1e300,
    float("nan"),
    "",
    "root",
    "\ud800\0",
    "0001-01-01T00:00+09:00",
    [],
    [[]],
    {},
    [{}],
)


def damaged(data, rng):
    for _ in range(rng.randint(1, 4)):
        at, other = rng.randrange(len(data) + 1), rng.randrange(len(data) + 1)
        patch = rng.choice(
            (rng.randbytes(1), b"\xff\xff\xff\xff", b"", b"\n", b"\1", b'"', data[other : other + 20])
        )
        data = data[:at] + patch + data[at + rng.choice((0, len(patch), 9)) :]
    return data


def reshaped(value, rng):
    if rng.random() < 0.03:
        return rng.choice(ODD_VALUES)
    if isinstance(value, dict):
        return {key: reshaped(item, rng) for key, item in value.items() if rng.random() > 0.02}
    return [reshaped(item, rng) for item in value] if isinstance(value, list) else value


def is_read(data, name):
    try:
        messages = samples.read(data, name)
    except BrokenFileError as error:
        assert str(error).encode().startswith(name.encode())
        return False
    for message in messages:
        words = [message.text, message.title, message.ref, message.speaker, message.session, message.metadata]
        assert b"\\u0000" not in json.dumps(words, ensure_ascii=False).encode()
        assert message.text.strip()
    return True


@pytest.mark.parametrize("name", FILES)
def test_damaged_bytes(name):
    rng = random.Random(name)
    assert {is_read(damaged(FILES[name], rng), name) for _ in range(60)} == {True, False}


@pytest.mark.parametrize("history", HISTORIES)
def test_json_of_the_wrong_shape(history):
    rng = random.Random(history.__name__)
    assert {is_read(json.dumps(reshaped(history("More."), rng)), "a.json") for _ in range(200)} == {
        True,
        False,
    }


@pytest.mark.parametrize(
    ("data", "name"), [(b"\x89PNG\r\n\x1a\n\0\0\0\r", "a.png"), (b"{\\rtf1 Hello}", "a.rtf")]
)
def test_other_kinds_of_file_are_refused_with_advice(data, name):
    with pytest.raises(BrokenFileError, match="save it as PDF, Markdown, CSV or text"):
        samples.read(data, name)


def test_content_is_recognised_without_a_suffix():
    assert samples.texts(FILES["a.pdf"], "download") == ["One line.", "Another."]
    assert samples.texts(FILES["a.jsonl"], "download")[0] == "I row on Sundays."


def test_a_long_run_of_carriage_returns_does_not_hang():
    assert samples.texts("One." + "\r" * 500_000 + "Two.", "a.txt") == ["One.", "Two."]


def test_a_small_table_cannot_stand_for_a_huge_text():
    with pytest.raises(BrokenFileError, match="over 10,000 characters"):
        samples.read("a" * 1000 + ",b\n" + "1,2\n" * 100, "a.csv", max_unpacked_bytes=10_000)
