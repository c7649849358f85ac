"""Runs the examples in README.md and docs/, a page at a time, against a fresh server with real models.

A `python` block must not raise. In a `console` block each `$ command` must succeed and print the lines below
it, where `...` stands for anything. `sh` blocks are not run, nor is a block under `<!-- not run -->`.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.harness import ROOT, serve

BLOCK = re.compile(r"(?<!<!-- not run -->\n)^```(python|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
SERVER = re.compile(r"http://(localhost|127\.0\.0\.1):8000")
PAGES = [
    page
    for page in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
    if BLOCK.search(page.read_text())
]


class Shell:
    """Runs commands as one terminal would: exported variables last."""

    def __init__(self, folder, url):
        scripts = folder / ".venv/bin"
        scripts.mkdir(parents=True)
        (scripts / "fieldwalk").write_text(
            f'#!/bin/sh\nPYTHONPATH="{ROOT}" exec "{sys.executable}" -m api "$@"\n'
        )
        (scripts / "fieldwalk").chmod(0o755)
        path = os.pathsep.join([str(scripts), str(Path(sys.executable).parent), os.environ["PATH"]])
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("FIELDWALK_")}
        self.environment = inherited | {"PATH": path, "FIELDWALK_URL": url, "COLUMNS": "100"}

    def run(self, command):
        script = f"set -ea\n[ ! -f .variables ] || . ./.variables\n{command}\nexport -p >.variables"
        output = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        ran = subprocess.run(["bash", "-c", script], env=self.environment, text=True, **output)
        assert ran.returncode == 0, f"$ {command}\n{ran.stdout}"
        return ran.stdout


def matches(expected, printed):
    """Whether the expected text appears in what was printed, ignoring white space."""
    pattern = ".*".join(re.escape("".join(part.split())) for part in re.split(r"\.\.\.|…", expected))
    return re.search(pattern, "".join(printed.split())) is not None


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with serve(data=tmp_path / "fieldwalk-data") as server:
        shell, names = Shell(tmp_path, server.url), {"__name__": "__main__"}
        for language, written in BLOCK.findall(page.read_text()):
            assert "://" not in SERVER.sub("", written), "an example that needs another server cannot be run"
            code = re.sub(r"(http://)?(localhost|127\.0\.0\.1):8000", server.url, written)
            if language == "python":
                exec(compile(code, page.name, "exec"), names)
                continue
            for command, expected in COMMAND.findall(code):
                printed = shell.run(command)
                assert matches(expected, printed), f"$ {command}\n{printed}\nis not\n{expected}"
