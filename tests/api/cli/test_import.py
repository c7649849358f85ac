import json
import random
import re

import pytest
from openpyxl import Workbook

from api.importers.archive import pack
from runtime.store.browsing import scan
from tests.api.importers.samples import (
    HANDBOOK,
    MBOX,
    PAGE,
    PORTAL,
    PROJECT,
    SLACK,
    STAFF,
    WHATSAPP,
    chatgpt,
    claude,
    export_zip,
    pdf,
    saved,
    sharegpt,
)
from tests.support import MODEL_FREE, run_cli, serve
from vault.log import open_log

SETTINGS = [f"--set={key}={value}" for key, value in MODEL_FREE.items()]
BODY_LIMIT = 20_000


@pytest.fixture(scope="module")
def server():
    with serve(max_body_bytes=BODY_LIMIT) as server:
        yield server


class Target:
    """One space of the server, reached over HTTP or by writing beside it."""

    def __init__(self, server, space, *options):
        self.server, self.space, self.options = server, space, options

    def load(self, *words):
        return run_cli("import", *words, "--space", self.space, *self.options)

    def stored(self, field="text"):
        items = self.server.client.get(f"/v1/spaces/{self.space}/memories").json()["items"]
        return sorted(item[field] for item in items)


@pytest.fixture(params=["url", "data"])
def target(request, server, tmp_path):
    options = ["--url", server.url] if request.param == "url" else ["--data", server.data, *SETTINGS]
    return Target(server, tmp_path.name, *options)


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def test_a_folder_is_imported_once_and_says_what_it_passed_over(target, tmp_path):
    files = {"handbook.md": HANDBOOK, "hr/staff.csv": STAFF, "boiler.pdf": pdf(["Bleed it yearly."])}
    docs = write(
        tmp_path / "docs", files | {"logo.png": b"\x89PNG", "empty.txt": "", ".git/x.txt": "Hidden."}
    )
    assert target.load(docs).out.splitlines() == [
        "docs/boiler.pdf: 1 added",
        "docs/empty.txt: skipped: the file is empty",
        "docs/handbook.md: 3 added",
        "docs/logo.png: skipped: not a kind of file that is read",
        "docs/hr/staff.csv: 3 added",
        "In all: 7 added",
    ]
    assert target.load(docs).out.endswith("In all: 0 added, 7 unchanged\n")
    assert target.load(docs / "handbook.md").out == "handbook.md: 0 added, 3 unchanged\n"
    assert len(target.stored()) == 7


def test_a_changed_file_is_replaced_but_its_namesake_is_not(target, tmp_path, monkeypatch):
    write(tmp_path, {"oslo/notes.txt": "Opens at eight.", "bergen/notes.txt": "Opens at nine."})
    for office in ("oslo", "bergen"):
        monkeypatch.chdir(tmp_path / office)
        target.load("notes.txt")
    write(tmp_path, {"oslo/notes.txt": "Opens at seven."})
    assert target.load("../oslo").out == "oslo/notes.txt: 1 added, 1 removed\n"
    assert target.stored() == ["Opens at nine.", "Opens at seven."]


def test_a_copy_adds_nothing_and_keeps_what_the_original_drops(target, tmp_path):
    write(tmp_path, {"a/notes.txt": "Opens at eight.", "b/notes.txt": "Opens at eight."})
    assert target.load(tmp_path / "a", tmp_path / "b").out.endswith("1 added, 1 unchanged\n")
    target.load(write(tmp_path / "a", {"notes.txt": "Opens at seven."}))
    assert target.stored() == ["Opens at eight.", "Opens at seven."]


def test_a_name_given_with_as_follows_a_file_that_moves(target, tmp_path):
    write(tmp_path, {"v1.md": HANDBOOK, "new/v2.md": HANDBOOK.replace("4411", "5522")})
    target.load(tmp_path / "v1.md", "--as", "handbook")
    assert (
        target.load(tmp_path / "new/v2.md", "--as", "handbook").out
        == "handbook.md: 1 added, 2 unchanged, 1 removed\n"
    )


def test_every_broken_file_is_named_and_nothing_is_stored(target, tmp_path):
    docs = write(
        tmp_path / "docs", {"a.md": HANDBOOK, "b.csv": 'x,y\n1,2\n"3,4', "c.json": '[\n{"mapping": '}
    )
    ran = target.load(docs)
    assert ran.code == 2
    assert "docs/b.csv, line 3: a quote is not closed" in ran.err
    assert "docs/c.json, line 2, column 13: not valid JSON" in ran.err
    assert target.stored() == []


def test_an_exported_space_is_restored_once(target, server, tmp_path):
    origin = f"origin-{target.space}"
    server.remember(
        origin, [{"text": "I keep be\u0301es.\u2028", "speaker": "Ada", "at": "2024-03-09T10:00:00Z"}]
    )
    export = run_cli("export", "--data", server.data, "--space", origin).out
    write(tmp_path, {"ada.jsonl": export.replace("\n", "\r\n").encode("utf-16")})
    assert target.load(tmp_path / "ada.jsonl").out == "ada.jsonl: 1 added\n"
    assert target.load(tmp_path / "ada.jsonl").out == "ada.jsonl: 0 added, 1 unchanged\n"
    assert target.stored() == ["I keep be\u0301es.\u2028"]
    assert (target.stored("speaker"), target.stored("at")) == (["Ada"], ["2024-03-09T10:00:00Z"])


def test_histories_over_the_body_limit_still_arrive(server, tmp_path):
    noise = random.Random(0).randbytes(2 * BODY_LIMIT)
    archive = pack({"conversations.json": json.dumps(chatgpt()).encode(), "photo.jpg": noise})
    write(tmp_path, {"export.zip": archive, "long.json": json.dumps(sharegpt("Again. " * BODY_LIMIT))})
    target = Target(server, "large", "--url", server.url, "--set", f"max_body_bytes={BODY_LIMIT}")
    assert target.load(tmp_path / "export.zip", tmp_path / "long.json").out.endswith("In all: 5 added\n")


def test_the_servers_refusal_is_passed_on(server, tmp_path):
    write(tmp_path, {"big.txt": "Word. " * BODY_LIMIT})
    ran = Target(server, "refused", "--url", server.url).load(tmp_path / "big.txt")
    assert ran.code != 0
    assert "big.txt: the body is over 20,000 bytes" in ran.err


def test_a_data_folder_is_made_where_there_is_none(tmp_path):
    write(tmp_path, {"export.zip": export_zip(chatgpt())})
    assert (
        run_cli(
            "import", tmp_path / "export.zip", "--space", "ada", "--data", tmp_path / "new", *SETTINGS
        ).code
        == 0
    )
    with open_log(tmp_path / "new", read_only=True) as log:
        assert [row.memory.text for row in scan(log, "ada")] == ["I keep three goats.", "Goats like company."]


@pytest.mark.parametrize(
    ("words", "problem"),
    [
        (["missing.txt"], "missing.txt: there is no such file or folder"),
        (["empty"], "found nothing to import"),
        (["a.txt", "empty", "--as", "x"], "--as names one file or folder"),
    ],
)
def test_mistakes_are_refused_before_a_store_is_opened(tmp_path, monkeypatch, words, problem):
    monkeypatch.chdir(write(tmp_path, {"a.txt": "Words.", "empty/.hidden": ""}))
    ran = run_cli("import", *words, "--space", "ada", "--data", "new")
    assert (ran.code, problem in ran.err, (tmp_path / "new").exists()) == (2, True, False)


FILES = {"a.md": "Apples.", "sub/b.md": "Beans.", "sub/c.txt": "Corn."}


@pytest.mark.parametrize("alias", [(), ("--as", "docs")])
def test_sync_removes_what_is_gone_from_that_folder_and_nothing_else(target, tmp_path, alias):
    docs = write(tmp_path / "one/docs", FILES)
    target.load(write(tmp_path / "two/docs", {"x.md": "Other folder.", "sub/b.md": "Beans."}))
    target.load(docs, *alias)
    (docs / "sub/b.md").unlink()
    (docs / "sub/c.txt").rename(docs / "c.txt")
    write(docs, {"a.md": ""})
    before, plan = target.stored(), target.load(docs, "--sync", "--dry-run", *alias).out
    assert target.stored() == before
    done = target.load(docs, "--sync", *alias).out
    assert plan == f"{done}This was a dry run: nothing has changed.\n"
    assert "docs/sub/c.txt: 1 removed, gone from the folder" in done
    assert target.stored("ref") == ["docs/c.txt", "docs/sub/b.md", "docs/x.md"]


def test_an_empty_or_missing_folder_empties_no_space(target, tmp_path):
    docs, other = write(tmp_path / "docs", {"a.md": "Apples."}), write(tmp_path / "other", {"b.md": "Beans."})
    target.load(docs)
    (docs / "a.md").unlink()
    codes = [target.load(docs, "--sync").code, target.load(other, docs, "--sync").code]
    docs.rmdir()
    assert [*codes, target.load(docs, "--sync").code] == [2, 2, 2]
    assert target.stored() == ["Apples."]


def test_a_dry_run_makes_no_data_folder(tmp_path):
    docs = write(tmp_path / "docs", FILES)
    ran = run_cli("import", docs, "--space", "s", "--data", tmp_path / "new", "--dry-run")
    assert ("In all: 3 added" in ran.out, (tmp_path / "new").exists()) == (True, False)


def test_documents_are_listed_with_links_and_deleted_by_name(target, server, tmp_path):
    target.load(write(tmp_path / "docs", FILES), "--base-url", "https://example.org/")
    listed = server.client.get(f"/v1/spaces/{target.space}/documents?name=docs/sub/b.md").json()["items"]
    assert [document["url"] for document in listed] == ["https://example.org/sub/b.md"]
    where = "--space", target.space, "--url", server.url
    assert run_cli("documents", "delete", "docs/a.md", "nothing.md", *where).code == 1
    assert run_cli("documents", "delete", "docs/a.md", *where).out == "docs/a.md: 1 removed\n"
    names = [line.split()[0] for line in run_cli("documents", "list", *where).out.splitlines()]
    assert (names, target.stored()) == (["NAME", "docs/sub/b.md", "docs/sub/c.txt"], ["Beans.", "Corn."])


def test_exports_read_the_same_as_folders(target, tmp_path):
    write(tmp_path / "all/openai", PORTAL)
    write(tmp_path / "all/slack", {name: json.dumps(value) for name, value in SLACK.items()})
    projects = pack({"projects/p1.json": json.dumps(PROJECT).encode()})
    parts = {
        "manifest-1.json": "{}",
        "conversations-000.zip": export_zip(claude()),
        "projects-000.zip": projects,
    }
    write(tmp_path / "all/claude", parts)
    write(tmp_path / "all", {"chat.txt": "04/03/2025, 10:00 - Ada: Hello"})
    assert target.load(tmp_path / "all", "--date-order", "mdy").code == 0
    assert [text[:9] for text in target.stored()] == [
        "@Bram the", "A viola, ", "Goats lik", "Hello", "I keep th", "I play th", "We open w"
    ]  # fmt: skip
    assert target.stored("at")[-2].startswith("2025-04-03")


def test_a_terminal_sees_the_bar_fill_for_every_format(target, tmp_path, monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    files = {"a.md": HANDBOOK, "a.csv": STAFF, "a.html": PAGE, "a.mbox": MBOX, "a.txt": WHATSAPP}
    files |= {"a.pdf": pdf(["A page."]), "a.zip": export_zip(claude())}
    book = Workbook()
    book.active.append(["Oslo", 120])
    files |= {"a.xlsx": saved(book), "a.rst": "Leave\n=====\n\nIt is 27 days."}
    for name in files:
        shown = target.load(write(tmp_path, files) / name).err
        assert re.search(r"Reading.*100%", shown) and re.search(r"Importing.*100%", shown), name
