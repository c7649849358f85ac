import pytest

from tests.support import run_cli
from vault.errors import NotFoundError, StorageError
from vault.log import open_log
from vault.log.schema import FORMAT, write_meta


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_a_second_server_is_turned_away_until_the_first_has_gone(tmp_path):
    with open_log(tmp_path):
        second = run_cli("serve", "--data", tmp_path, "--port", 0)
        assert second.code == 1 and "in use by another Fieldwalk process" in second.err
    with open_log(tmp_path) as log:
        assert log.spaces() == []


def test_a_newer_format_is_left_untouched(tmp_path):
    with open_log(tmp_path, exclusive=False) as log, log.database.transaction() as transaction:
        write_meta(transaction, "format", str(FORMAT + 1))
    before = contents(tmp_path)
    with pytest.raises(StorageError, match=f"format {FORMAT + 1}"):
        open_log(tmp_path)
    assert contents(tmp_path) == before


def test_reading_creates_and_changes_no_file(tmp_path):
    with pytest.raises(NotFoundError):
        open_log(tmp_path / "missing", read_only=True)
    assert contents(tmp_path) == {}
    open_log(tmp_path).close()
    before = contents(tmp_path)
    with open_log(tmp_path, read_only=True) as log:
        log.spaces()
    assert contents(tmp_path) == before


def test_a_file_that_is_no_log_is_named_and_left_alone(tmp_path):
    (tmp_path / "log.sqlite").write_bytes(b"something else entirely" * 100)
    before = contents(tmp_path)
    with pytest.raises(StorageError, match="not a database"):
        open_log(tmp_path)
    with pytest.raises(StorageError, match="as a data folder"):
        open_log(tmp_path / "log.sqlite" / "below")
    assert contents(tmp_path) == before


def test_commits_are_synced_to_disk(tmp_path):
    with open_log(tmp_path) as log, log.database.transaction() as transaction:
        assert transaction.run("PRAGMA synchronous") == [(2,)]
