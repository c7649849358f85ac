import json
import struct

import pytest

from api.importers import BrokenFileError, read_file
from api.importers.archive import pack
from runtime.config import RuntimeConfig
from tests.api.importers.samples import PORTAL, PROJECT, chatgpt, claude, export_zip, texts


@pytest.mark.parametrize("export", [chatgpt, claude])
def test_an_export_reads_the_same_zipped(export):
    assert texts(export_zip(export()), "export.zip") == texts(json.dumps(export()), "conversations.json")


def test_an_export_in_several_parts_is_read_whole():
    parts = {
        f"out/conversations-00{n}.json": json.dumps(export()).encode()
        for n, export in enumerate((chatgpt, claude))
    }
    assert len(texts(pack(parts | {"out/notes.txt": b"An upload."}), "export.zip")) == 4


def test_a_zipped_folder_gives_a_parcel_per_file():
    files = {
        "a/x.txt": b"One.",
        "b/x.txt": b"Two.",
        "c.json": b"{}",
        "__MACOSX/a/._x.txt": b"\1",
        "d.png": b"\1",
    }
    parcels = read_file(pack(files), "docs.zip", RuntimeConfig())
    assert [(parcel.name, parcel.size) for parcel in parcels] == [
        ("a/x.txt", 1),
        ("b/x.txt", 1),
        ("c.json", 0),
    ]
    assert parcels[2].notes[0].startswith("skipped")


def understated(data):
    """The zip, claiming that its member unpacks to ten bytes."""
    at = data.rindex(b"PK\x01\x02") + 24
    return data[:at] + struct.pack("<I", 10) + data[at + 4 :]


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        (pack({"a.txt": b"a" * 600, "b.txt": b"b" * 600}), ": unpacks to 1,200 bytes, more than 1,000"),
        (understated(pack({"a.txt": b"a" * 5000})), ", a.txt: the zip is damaged"),
        (pack({"a.txt": b"Fine."})[:40], ": the zip is damaged or cut short"),
        (pack({"a.txt": b"Fine.", "b.csv": b'x,y\n"1,2'}), ", b.csv, line 2: a quote"),
        (pack({"inner.zip": pack({"a.txt": b"Deep."})}), ": the zip holds no"),
        (pack({"[Content_Types].xml": b"<x/>"}), ": this kind of office file is not read"),
    ],
    ids=["too large", "understated", "cut", "broken member", "nested", "office"],
)
def test_a_bad_zip_is_refused(data, problem):
    with pytest.raises(BrokenFileError, match=f"^docs.zip{problem}"):
        texts(data, "docs.zip", max_unpacked_bytes=1000)


def test_the_privacy_portals_export_gives_its_chats_and_no_billing_data():
    assert texts(pack(PORTAL), "export.zip") == ["I keep three goats.", "Goats like company."]


@pytest.mark.parametrize(("name", "value"), [("projects.json", [PROJECT]), ("projects/p1.json", PROJECT)])
def test_claudes_projects_come_with_its_chats(name, value):
    files = {"conversations.json": json.dumps(claude()).encode(), name: json.dumps(value).encode()}
    assert texts(pack(files), "export.zip") == ["I play the viola.", "A viola, lovely.", "We open with Fig."]
