"""Run the README's three ways in with the Fieldwalk installed beside this Python, in the current folder."""

import os
import re
import runpy
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx

CHECKOUT = Path(__file__).resolve().parents[1]
FIRST_SCREEN = (CHECKOUT / "README.md").read_text().split("\n## ")[0]
FIELDWALK = str(Path(sys.executable).with_name("fieldwalk"))


@contextmanager
def serve(*options):
    command = [FIELDWALK, "serve", "--profile", "recommended", "--port", "0", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            log = ""
            while '"listening"' not in (line := server.stderr.readline()):
                log += line or sys.exit(log)
            os.environ["FIELDWALK_URL"] = url = re.search(r'http://[^"]*', line)[0]
            yield url
        finally:
            server.terminate()
            log = server.communicate()[1]
    assert server.returncode == 0, log


def run(*command):
    print(printed := subprocess.check_output(command, text=True), end="")
    return printed


def run_python(code, url):
    return run(sys.executable, "-c", code.replace("http://localhost:8000", url))


agent, openai_client = re.findall(r"^```python\n(.*?)^```", FIRST_SCREEN, re.MULTILINE | re.DOTALL)

with serve() as url:
    replies = [run(FIELDWALK, "chat", text) for text in re.findall(r'fieldwalk chat "(.*)"', FIRST_SCREEN)]
    assert replies[1].splitlines()[0] == "Biscuit", "the reader gave no short answer"
    assert "hip operation" in run_python(agent, url)
    httpx.get(url).raise_for_status()
    run(FIELDWALK, "replay")

with runpy.run_path(CHECKOUT / "tests/support/upstream.py")["scripted_upstream"]() as model:
    options = re.sub(r"http://\S+", model.url, re.search(r'ARGS="(.*)"', FIRST_SCREEN)[1])
    with serve(*options.split()) as url:
        assert "Scripted reply." in run_python(openai_client, url)
    assert "Oslo" in str(model.requests[-1]["messages"])
