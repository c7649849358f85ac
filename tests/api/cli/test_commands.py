import io
import json
import socket
import subprocess
import sys

import pytest

from api.cli import COMMANDS
from benchmarks.harness import ROOT
from tests.support import run_cli, serve


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command):
    ran = run_cli(command, "--help")
    assert ran.code == 0
    assert ran.out.startswith(f"usage: fieldwalk {command}")


def test_quick_commands_load_no_heavy_library():
    script = "import sys, api.cli.chat, api.cli.config, api.cli.keys, api.cli.serve; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()
    assert not {"faiss", "onnxruntime", "fastapi"} & set(loaded)


def test_config_shows_sources_hides_secrets_and_makes_no_store(tmp_path, monkeypatch):
    monkeypatch.setenv("FIELDWALK_LLM_API_KEY", "hunter2")
    options = ("--data", tmp_path / "none", "--profile", "recommended", "--set", "max_k=7")
    table, shown = run_cli("config", *options).out, json.loads(run_cli("config", "--json", *options).out)

    assert ["max_k", "7", "--set"] in [line.split() for line in table.splitlines()]
    assert shown["unified_ingest"] == {"value": True, "source": "profile recommended"}
    assert shown["llm_api_key"]["source"] == "environment FIELDWALK_LLM_API_KEY"
    assert "hunter2" not in table + str(shown)
    assert not (tmp_path / "none").exists()


def test_a_mistake_is_one_line_and_exit_status_2():
    ran = run_cli("serve", "--set", "embeder=identity")
    assert (ran.code, ran.err) == (
        2,
        "fieldwalk: unknown setting 'embeder' (--set); did you mean embedder?\n",
    )


def test_chat_keeps_its_session_until_told_otherwise(monkeypatch):
    typed = (
        "Ines lives in \x1b[2JPorto.\n\nWhere does Ines live?\n/why\n/new\nI keep bees.\n/quit\nNever sent.\n"
    )
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    with serve() as server:
        ran = run_cli("chat", "--url", server.url, "--space", "a/b")
        once = run_cli("chat", "--url", server.url, "--also-read", "a/b", "--json", "Where does Ines live?")
        turns = server.client.get("/v1/spaces/a%2Fb/turns").json()["items"]

    assert ran.code == 0
    assert "Porto" in ran.out and "\x1b" not in ran.out and "answered, gate score" in ran.out
    assert json.loads(once.out)["outcome"] == "answered"
    third, second, first = (turn["session"] for turn in turns)
    assert first == second != third


def test_chat_without_a_server_says_how_to_start_one():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        ran = run_cli("chat", "--url", f"127.0.0.1:{deaf.getsockname()[1]}", "Hello")
    assert ran.code == 1
    assert "fieldwalk serve" in ran.err


def test_a_key_takes_effect_on_a_live_server_when_the_command_returns():
    with serve() as server:

        def chat(*options):
            return run_cli("chat", "--url", server.url, "--space", "user-1", *options, "I keep bees.")

        data = ("--data", server.data)
        assert chat().code == 0
        secret = run_cli("keys", "create", "app", "--write", "--space", "user-*", *data).out.strip()
        assert (chat().code, chat("--api-key", secret).code) == (1, 0)
        assert "user-*" in run_cli("keys", "list", *data).out
        assert not any(
            secret.encode() in file.read_bytes() for file in server.data.rglob("*") if file.is_file()
        )

        assert run_cli("keys", "revoke", "app", *data).code == 0
        assert "revoked" in chat("--api-key", secret).err
        assert chat().code == 1, "revoking the last key must not open the server"
        assert run_cli("keys", "revoke", "app", *data).code == 1


@pytest.mark.parametrize("options", [["--write"], ["--admin", "--space", "a"], ["--read", "--space", "*-a"]])
def test_a_key_with_unclear_reach_is_not_made(tmp_path, options):
    assert run_cli("keys", "create", "app", *options, "--data", tmp_path / "data").code == 2
    assert not (tmp_path / "data").exists()
