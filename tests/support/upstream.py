"""A scripted OpenAI-compatible upstream on a real socket."""

import json
import threading
from collections import deque
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

USAGE = {"prompt_tokens": 11, "completion_tokens": 7, "total_tokens": 18}
PATIENCE = 20


@dataclass
class Say:
    """Send these pieces, then "finish", "drop" the connection, or "hang" until the caller leaves."""

    pieces: list[str] = field(default_factory=lambda: ["Scripted", " reply."])
    then: str = "finish"
    tool_calls: list[dict] | None = None


@dataclass
class Message:
    """Send a message with these fields, whole or as one chunk."""

    fields: dict


@dataclass
class Fail:
    status: int
    headers: dict = field(default_factory=dict)
    body: str = '{"error": {"message": "scripted"}}'


class Upstream(ThreadingHTTPServer):
    """Plays `script` in order, then `Say()` for ever. `requests` holds the body of each completion."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.play()

    def play(self, *script, owner="someone"):
        self.script, self.owner, self.requests, self.authorization = deque(script), owner, [], None
        self.hanging, self.caller_left = threading.Event(), threading.Event()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.respond(200, json.dumps({"data": [{"id": "scripted", "owned_by": self.server.owner}]}))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(body)
        self.server.authorization = self.headers["Authorization"]
        step = self.server.script.popleft() if self.server.script else Say()
        if isinstance(step, Fail):
            self.respond(step.status, step.body, step.headers)
        elif isinstance(step, Message) and body.get("stream"):
            self.respond(200, "", {"Content-Type": "text/event-stream"})
            self.event({"choices": [{"delta": step.fields, "finish_reason": "stop"}]})
        elif isinstance(step, Message):
            self.respond(200, json.dumps({"choices": [{"message": step.fields, "finish_reason": "stop"}]}))
        elif body.get("stream"):
            self.stream(step, body)
        elif step.then == "finish":
            message = {
                "role": "assistant",
                "content": "".join(step.pieces) or None,
                "tool_calls": step.tool_calls,
            }
            choice = {"message": message, "finish_reason": "tool_calls" if step.tool_calls else "stop"}
            head = {"id": "scripted", "object": "chat.completion", "created": 1, "model": "scripted"}
            self.respond(200, json.dumps(head | {"choices": [choice | {"index": 0}], "usage": USAGE}))
        if isinstance(step, Say) and step.then == "hang":
            self.hang()

    def stream(self, step, body):
        self.respond(200, ": keep-alive\n\n", {"Content-Type": "text/event-stream"})
        for piece in step.pieces:
            self.event({"choices": [{"delta": {"content": piece}}]})
        for index, call in enumerate(step.tool_calls or ()):
            self.event({"choices": [{"delta": {"tool_calls": [{"index": index, **call}]}}]})
        if step.then == "finish":
            self.event(
                {"choices": [{"delta": {}, "finish_reason": "tool_calls" if step.tool_calls else "stop"}]}
            )
            if body.get("stream_options"):
                self.event({"choices": [], "usage": USAGE})
            self.wfile.write(b"data: [DONE]\n\n")

    def hang(self):
        left = self.server.caller_left
        self.server.hanging.set()
        self.connection.settimeout(PATIENCE)
        with suppress(ConnectionResetError):
            self.connection.recv(1)
        left.set()

    def respond(self, status, body, headers=None):
        self.send_response(status)
        for name, value in ({"Content-Type": "application/json"} | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def event(self, body):
        self.wfile.write(f"data: {json.dumps(body, ensure_ascii=False)}\n\n".encode())

    def log_message(self, *_):
        pass


@contextmanager
def scripted_upstream():
    with Upstream() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
