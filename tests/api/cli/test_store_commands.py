"""replay, export, backup and migrate, as an operator runs them."""

import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import MODEL_FREE, run_cli
from tests.support.stores import AT, new_store, said, texts
from vault.log import open_log

SETTINGS = [word for key, value in MODEL_FREE.items() for word in ("--set", f"{key}={value}")]


@pytest.fixture
def runtime(sqlite_store):
    runtime = sqlite_store.runtime()
    runtime.chat("My locker code is 7741.", session="s")
    runtime.chat("What is my [red]locker\x1b[2J code?", session="s")
    runtime.chat("What is my locker code?", session="s", idempotency_key="k")
    return runtime


def test_replay_reports_beside_a_live_server(sqlite_store, runtime):
    with open_log(sqlite_store.folder):
        plain = run_cli("replay", *sqlite_store.options)
        summary = json.loads(run_cli("replay", *sqlite_store.options, "--space", "default", "--json").out)
    assert plain.code == 0 and "Every trace hash was reproduced." in plain.out
    assert [summary[key] for key in ("turns", "changed", "unverifiable", "null_lift_violations")] == [
        3,
        0,
        0,
        0,
    ]


def test_replay_fails_on_a_mismatch_and_shows_it_as_plain_text(sqlite_store, runtime):
    with runtime.journal.log.database.transaction() as transaction:
        transaction.run("UPDATE memories SET text = ?", b"My locker code is 9999.")
    plain = run_cli("replay", *sqlite_store.options)
    assert plain.code == 1 and "FAILED" in plain.out and "7741" in plain.out and "9999" in plain.out
    with runtime.journal.log.database.transaction() as transaction:
        transaction.run(
            'UPDATE turns SET result = CAST(replace(result, \'"trace_hash":"\', \'"trace_hash":"0\') AS BLOB)'
        )
    tried = run_cli("replay", *sqlite_store.options, "--set", "recall_top_k=3")
    assert tried.code == 0 and "[red]locker" in tried.out and "\x1b" not in tried.out


@pytest.mark.parametrize("command", [["replay"], ["export"], ["reindex"], ["backup", "copy"]])
def test_a_mistyped_folder_is_an_error_and_is_not_created(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    ran = run_cli(*command, "--data", "missing")
    assert ran.code == 1 and "no Fieldwalk store" in ran.err
    assert list(tmp_path.iterdir()) == []


def test_import_restores_what_export_wrote(sqlite_store, runtime, tmp_path):
    file = tmp_path / "default.jsonl"
    assert run_cli("export", *sqlite_store.options, "--space", "default", "-o", file).code == 0
    assert run_cli("export", *sqlite_store.options).out == file.read_text()
    assert run_cli("import", file, "--space", "copy", *sqlite_store.options, *SETTINGS).code == 0
    assert "7741" in runtime.chat("What is my locker code?", space="copy").surface
    assert "no space named" in run_cli("export", *sqlite_store.options, "--space", "defualt").err


def test_an_export_without_its_count_is_refused_unless_it_is_old_which_warns(sqlite_store, runtime, tmp_path):
    header, *records, end = run_cli("export", *sqlite_store.options).out.splitlines()

    def imported(space, *lines):
        (file := tmp_path / "export.jsonl").write_text("\n".join(lines))
        ran = run_cli("import", file, "--space", space, *sqlite_store.options, *SETTINGS)
        return ran.code, "warning" in ran.out, len(texts(runtime.journal, space))

    assert imported("whole", header, *records, end) == (0, False, 1)
    assert imported("cut", header, *records) == (2, False, 0)
    assert imported("old", header.replace("2", "1"), *records) == (0, True, 1)


def test_a_backup_taken_under_writes_is_whole(sqlite_store, runtime, tmp_path):
    started, stop = threading.Event(), threading.Event()

    def write_pairs():
        while not stop.is_set():
            runtime.remember(said("left", "right"), space="pairs")
            started.set()

    with ThreadPoolExecutor(1) as pool:
        writer = pool.submit(write_pairs)
        started.wait(10)
        ran = run_cli("backup", tmp_path / "copy", *sqlite_store.options)
        stop.set()
        writer.result()
    assert ran.code == 0
    with new_store(tmp_path / "copy") as copy:
        restored = copy.runtime()
        pairs = texts(restored.journal, "pairs")
        assert pairs == ["left", "right"] * (len(pairs) // 2) != []
        assert "7741" in restored.chat("What is my locker code?", session="s").surface
    assert run_cli("replay", "--data", tmp_path / "copy").code == 0
    assert "never overwrites" in run_cli("backup", tmp_path / "copy", *sqlite_store.options).err


def test_migrate_moves_everything_once(sqlite_store, runtime, tmp_path):
    runtime.journal.flip({"unified_ingest": True})
    _, secret = runtime.journal.log.keys.create("ci", {})
    with new_store(tmp_path / "unused", "postgresql") as target:
        with open_log(sqlite_store.folder):
            assert "in use" in run_cli("migrate", *sqlite_store.options, *target.options).err
        assert run_cli("migrate", *sqlite_store.options, *target.options).code == 0
        assert "already holds" in run_cli("migrate", *sqlite_store.options, *target.options).err
        moved = target.runtime()
        assert moved.journal.config.unified_ingest and moved.journal.log.keys.find(secret)
        retried = [
            each.chat("What is my locker code?", session="s", idempotency_key="k")
            for each in (runtime, moved)
        ]
        next_turn = [
            each.chat("And my badge number?", session="s", at=AT).trace_hash for each in (runtime, moved)
        ]
        assert retried[0] == retried[1] and next_turn[0] == next_turn[1]
        assert json.loads(run_cli("replay", *target.options, "--json").out)["turns"] == 4


def test_a_killed_backup_is_not_served_and_can_be_run_again(sqlite_store, runtime, tmp_path):
    words = ["backup", str(tmp_path / "copy"), *map(str, sqlite_store.options)]
    dying = "import os, api.cli, vault.log.copies as c; c._flush = lambda _: os._exit(9); api.cli.main()"
    assert subprocess.run([sys.executable, "-c", dying, *words]).returncode == 9
    for command in (["serve", "--port", 0], ["export"], ["keys", "create", "ops", "--admin"]):
        ran = run_cli(*command, "--data", tmp_path / "copy")
        assert ran.code == 1 and "backup that did not finish" in ran.err
    assert run_cli(*words).code == 0
    assert "7741" in run_cli("export", "--data", tmp_path / "copy").out


def test_a_key_for_a_store_that_no_server_has_used_comes_with_a_warning(store):
    def create():
        return run_cli("keys", "create", "ops", "--admin", *store.options)

    assert "no Fieldwalk store" in run_cli("keys", "revoke", "ops", *store.options).err
    first = create()
    assert first.code == 0 and "NEW, EMPTY" in first.err and "NOT protected" in first.err
    assert "no server has used" in create().err
    store.runtime()
    assert "WARNING" not in create().err
