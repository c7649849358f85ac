import inspect
import os
import re
import subprocess
import sys

import fieldwalk
import runtime
from benchmarks.harness import ROOT
from fieldwalk import AsyncClient, ChatRuntime, Client

SERVED_ONLY = {"import_file"}
BESIDE_AN_APPLICATION = """
import sys
import api, runtime, vault
from fieldwalk import Client, Message
import fieldwalk.mem0

with Client(sys.argv[1]) as memory:
    [id_] = memory.remember([Message("Hello.")], space=sys.argv[2])
    print(memory.get(id_, space=sys.argv[2]).text, api.OWN, runtime.OWN, vault.OWN)
print(sorted({"numpy", "faiss", "onnxruntime", "tokenizers", "fastapi"} & sys.modules.keys()))
try:
    from fieldwalk import ChatRuntime
except ImportError as error:
    print(error)
"""


def methods(kind):
    return {
        name: getattr(kind, name) for name in dir(kind) if name[0] != "_" and callable(getattr(kind, name))
    }


def parameters(method):
    return {(each.name, each.kind, each.default) for each in inspect.signature(method).parameters.values()}


def test_the_client_works_beside_an_applications_own_modules(server, space, tmp_path):
    for name in ("api", "runtime", "vault"):
        (tmp_path / f"{name}.py").write_text("OWN = True")
    command = [sys.executable, "-c", BESIDE_AN_APPLICATION, server.url, space]
    printed = subprocess.check_output(
        command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(ROOT)}, text=True
    )
    said, loaded, error = printed.splitlines()
    assert (said, loaded) == ("Hello. True True True", "[]")
    assert "api.py" not in error and "runtime.py" in error and "Client" in error


def test_the_embedded_runtime_takes_every_call_that_the_clients_take():
    assert methods(Client).keys() == methods(AsyncClient).keys()
    for name in methods(Client).keys() - SERVED_ONLY:
        assert parameters(getattr(Client, name)) <= parameters(getattr(ChatRuntime, name)), name


def test_both_packages_give_the_same_classes():
    assert all(getattr(fieldwalk, name) is getattr(runtime, name) for name in runtime.__all__)


def test_the_page_lists_the_public_surface():
    named = set(re.findall(r"`\.?(\w+)", (ROOT / "docs/python.md").read_text()))
    assert {*fieldwalk.__all__, *methods(Client), *methods(ChatRuntime)} - named == set()
