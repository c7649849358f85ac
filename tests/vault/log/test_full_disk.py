"""A real disk that fills up: a small tmpfs, mounted where only one child process can see it."""

import shutil
import subprocess
import sys
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest

from runtime import ChatRuntime, RuntimeConfig
from tests.support import MODEL_FREE
from tests.support.stores import Store, said
from vault.errors import StorageError


def test_deletes_work_on_a_full_disk_and_make_room(tmp_path):
    mount = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=8m tmpfs "$0" && exec "$@"', tmp_path]
    if not shutil.which("unshare") or subprocess.run([*mount, "true"], capture_output=True).returncode:
        pytest.skip("this system lets no user mount a file system of their own")
    child = [sys.executable, "-m", "tests.vault.log.test_full_disk", tmp_path]
    ran = subprocess.run([*mount, *child], capture_output=True, text=True, cwd=Path(__file__).parents[3])
    assert ran.returncode == 0, ran.stderr


def fill_up(disk):
    with suppress(OSError), (disk / "filler").open("ab", buffering=0) as filler:
        while True:
            filler.write(bytes(4096))


def write_until_refused(runtime, space):
    def write():
        for number in count():
            runtime.remember(said(f"Crate {number}.", metadata={"pad": "quillon" * 5000}), space=space)

    with pytest.raises(StorageError) as refusal:
        write()
    assert refusal.value.code == "disk_full"


def live_on(disk):
    store, config = Store(disk / "data", None, None), RuntimeConfig(**MODEL_FREE)
    with ChatRuntime(config, data=store.folder) as runtime:
        secrets = [runtime.chat(f"My code is Zyxqor{number}.").memory_id for number in range(5)]
        for _ in range(40):
            runtime.chat("Quillon " * 2000, space="bulk", session="s", remember=False)
        write_until_refused(runtime, "bulk")
        for number, memory_id in enumerate(secrets[:4]):
            fill_up(disk)
            runtime.journal.forget("default", memory_id)
            assert not store.holds(f"Zyxqor{number}")
    fill_up(disk)
    with ChatRuntime(config, data=store.folder) as runtime:
        fill_up(disk)
        runtime.journal.forget_space("bulk")
        assert not store.holds("quillon")
        (disk / "filler").unlink()
        for _ in range(2):
            write_until_refused(runtime, "bulk")
            assert runtime.journal.log.head("bulk").memories > 50
            runtime.journal.forget_space("bulk")
        assert "Zyxqor4" in runtime.chat("What is my code?").surface


if __name__ == "__main__":
    live_on(Path(sys.argv[1]))
