import json
import subprocess
import sys

from benchmarks.harness import ROOT
from tests.support import serve

SECRET = "zanzibar"


def test_logs_are_json_with_request_ids_and_without_what_users_sent():
    with serve() as server:
        space, call = f"/v1/spaces/{SECRET}", server.client.request
        told = {"text": f"My password is {SECRET}.", "session": SECRET, "speaker": SECRET}
        replies = [
            call("POST", f"{space}/chat", json=told, headers={"X-Request-Id": "from-the-proxy"}),
            call("POST", f"{space}/chat", json={"text": "Hi", "at": SECRET, SECRET: 1}),
            call("GET", f"{space}/memories", params={"search": SECRET}),
            call("DELETE", f"{space}/memories/{SECRET}"),
            call("GET", f"/{SECRET}", headers={"X-Request-Id": f"{SECRET} is no id"}),
            call("POST", "/mcp", json={"jsonrpc": "2.0", "id": 1, "method": SECRET}),
        ]
        server.process.terminate()
        server.process.wait()
        text = server.log_text()

    lines = [json.loads(line) for line in text.splitlines()]
    requests = {line["request_id"]: line for line in lines if line["event"] == "request"}
    assert SECRET not in text
    assert [requests[reply.headers["X-Request-Id"]]["status"] for reply in replies] == [
        r.status_code for r in replies
    ]
    assert requests["from-the-proxy"]["route"] == "/v1/spaces/{space}/chat"


CRASH = """
import logging, sys, structlog
from api.http.logs import configure_logging
configure_logging("info")
try:
    int(sys.argv[1])
except ValueError as error:
    structlog.get_logger().error("failed", exc_info=error)
    logging.getLogger("some.library").exception(f"could not read {error}")
"""


def test_a_traceback_is_logged_without_its_message():
    text = subprocess.run(
        [sys.executable, "-c", CRASH, SECRET], cwd=ROOT, capture_output=True, text=True
    ).stderr
    assert SECRET not in text
    assert [json.loads(line)["exception"] for line in text.splitlines()] == [
        [{"type": "ValueError", "frames": ["<string>:6 <module>"]}]
    ] * 2
