import pytest

from api.importers import BrokenFileError
from api.importers.archive import pack
from tests.api.importers.samples import MBOX, PORTAL, docx, texts

ROWS = b"a,b\n" + b"1,2\n" * 60


@pytest.mark.parametrize(
    ("name", "data", "setting", "limit"),
    [
        ("a.csv", ROWS, "max_import_passages", 50),
        ("a.zip", pack({"a.csv": ROWS, "b.csv": ROWS}), "max_import_passages", 100),
        ("a.txt", b"Word. " * 5000, "max_import_passages", 50),
        ("a.csv", ROWS, "max_file_bytes", 200),
        ("a.zip", pack({"a.csv": ROWS}), "max_file_bytes", 200),
        ("a.mbox", MBOX.encode(), "max_file_bytes", 200),
        ("a.docx", docx(), "max_file_bytes", 100_000),
        ("a.docx", docx(), "max_unpacked_bytes", 100_000),
        ("a.zip", pack({"a.docx": docx()}), "max_unpacked_bytes", 100_000),
        ("a.zip", pack(PORTAL), "max_unpacked_bytes", 1000),
        ("a.docx", docx(), "max_file_elements", 100),
        ("a.html", b"<p>a" * 200, "max_file_elements", 100),
        ("a.html", b"<table>" + b"<tr><td colspan=99>a<td>b" * 3, "max_file_elements", 100),
        ("a.md", b"a\n\n" * 200, "max_file_elements", 100),
        ("a.json", b'[{"q": "A?", "a": "B"}' + b",1" * 900 + b"]", "max_file_elements", 100),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_over_a_limit_is_refused_by_its_name(name, data, setting, limit):
    with pytest.raises(BrokenFileError, match=setting):
        texts(data, name, **{setting: limit})


@pytest.mark.parametrize("depth", [210, 3000])
def test_deep_nesting_is_refused_and_not_cut_off(depth):
    with pytest.raises(BrokenFileError, match="nested"):
        texts("<p>Top.</p>" + "<div>" * depth + "Deep.", "a.html")
