"""Open WebUI on loopback, with a relay that records what it sends to Fieldwalk."""

import json
import os
import socket
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

START_SECONDS = 600
CONNECTED = {
    "OPENAI_API_KEY": "unused",
    "ENABLE_FORWARD_USER_INFO_HEADERS": "true",
    "OPENAI_API_CONFIGS": json.dumps({"0": {"headers": {"X-Fieldwalk-Task": "{{TASK}}"}}}),
    "BYPASS_MODEL_ACCESS_CONTROL": "true",
    "DEFAULT_MODELS": "fieldwalk",
    "ENABLE_CONTEXT_COMPACTION": "true",
}
ISOLATED = {
    "OFFLINE_MODE": "true",
    "HF_HUB_OFFLINE": "1",
    "ENABLE_VERSION_UPDATE_CHECK": "false",
    "ENABLE_OLLAMA_API": "false",
    "ENABLE_COMMUNITY_SHARING": "false",
    "ENABLE_PIP_INSTALL_FRONTMATTER_REQUIREMENTS": "false",
    "ANONYMIZED_TELEMETRY": "false",
    "SCARF_NO_ANALYTICS": "true",
    "DO_NOT_TRACK": "true",
    "ORT_DISABLE_TELEMETRY": "1",
    # Files go into the prompt whole, so that no embedding model is needed.
    "BYPASS_EMBEDDING_AND_RETRIEVAL": "true",
    "RAG_EMBEDDING_ENGINE": "openai",
}


class _Relay(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        ours = {name: value for name, value in self.headers.items() if name.lower().startswith("x-")}
        headers = {**ours, "Content-Type": "application/json"}
        reply = self.server.fieldwalk.request(self.command, self.path, content=body, headers=headers)
        if self.path.endswith("/chat/completions"):
            self.server.seen.append({"headers": ours, "body": json.loads(body), "status": reply.status_code})
        self.send_response(reply.status_code)
        self.send_header("Content-Type", reply.headers["Content-Type"])
        self.end_headers()
        self.wfile.write(reply.content)

    do_POST = do_GET

    def log_message(self, *_):
        pass


@contextmanager
def relay(fieldwalk):
    """The base URL for Open WebUI, and the list that its completions are added to."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Relay) as server:
        server.fieldwalk, server.seen = fieldwalk, []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1", server.seen
        finally:
            server.shutdown()


@contextmanager
def open_webui(program, folder, base_url):
    """A client of a new Open WebUI whose data and log are in `folder`."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    urls = dict.fromkeys(("OPENAI_API_BASE_URL", "RAG_OPENAI_API_BASE_URL"), base_url)
    places = {"PATH": os.environ["PATH"], "HOME": str(folder), "DATA_DIR": str(folder)}
    command = [program, "serve", "--host", "127.0.0.1", "--port", str(port)]
    with (folder / "open-webui.log").open("wb") as log:
        environment = CONNECTED | ISOLATED | urls | places
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
    try:
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False) as client:
            _wait_for(client, process, folder / "open-webui.log")
            yield client
    finally:
        process.terminate()
        process.wait()


def _wait_for(client, process, log):
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if client.get("/health").is_success:
                return
        time.sleep(1)
    raise RuntimeError(f"Open WebUI did not start:\n{log.read_text()[-3000:]}")
