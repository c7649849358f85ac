"""Retries and failures, through a relay on loopback that misbehaves to order."""

import asyncio
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from fieldwalk import AsyncClient, Client, FieldwalkError, Message, calls
from tests.fieldwalk.conftest import Awaited


class Relay(BaseHTTPRequestHandler):
    """Plays its server's `faults`: "lose" the reply to a request that went through, "hang", or a status."""

    def do_POST(self):
        body, relay = self.rfile.read(int(self.headers["Content-Length"])), self.server
        relay.keys.append(self.headers["Idempotency-Key"])
        relay.authorization = self.headers["Authorization"]
        fault = relay.faults.pop(0) if relay.faults else None
        if fault == "hang":
            self.connection.recv(1)
        elif isinstance(fault, int):
            self.respond(fault, b"<html>Sorry</html>")
        else:
            headers = {name: value for name, value in self.headers.items() if name != "Host"}
            reply = relay.target.post(self.path, content=body, headers=headers)
            if fault != "lose":
                self.respond(reply.status_code, reply.content)

    def respond(self, status, body):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def relay(server):
    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as made:
        made.target, made.keys, made.url = server.client, [], f"127.0.0.1:{made.server_port}/v1/"
        threading.Thread(target=made.serve_forever, args=(0.01,), daemon=True).start()
        yield made
        made.shutdown()


@pytest.fixture(params=["blocking", "awaited"])
def connect(request, monkeypatch):
    monkeypatch.setattr(calls, "_FIRST_PAUSE_SECONDS", 0.001)
    with asyncio.Runner() as runner:
        made = []

        def connect(*args, **options):
            blocking = request.param == "blocking"
            made.append(
                Client(*args, **options) if blocking else Awaited(AsyncClient(*args, **options), runner)
            )
            return made[-1]

        yield connect
        for client in made:
            client.close()


def code_of(call, *args, **kwargs):
    with pytest.raises(FieldwalkError) as raised:
        call(*args, **kwargs)
    return raised.value.code


def test_a_write_whose_reply_was_lost_is_stored_once(connect, relay, client, space):
    relay.faults, flaky = ["lose", 503], connect(relay.url)
    ids = flaky.remember([Message("Once.")], space=space) + flaky.remember([Message("Once.")], space=space)
    assert [each.id for each in client.list(space=space)] == ids
    assert relay.keys[0] == relay.keys[1] == relay.keys[2] != relay.keys[3]


@pytest.mark.parametrize(
    ("faults", "retries", "code", "attempts"),
    [([502] * 9, 3, "bad_reply", 4), ([200], 3, "bad_reply", 1), ([403], 3, "bad_reply", 1),
     (["lose"], 0, "unreachable", 1)],
)  # fmt: skip
def test_retries_end_and_skip_what_cannot_pass(connect, relay, space, faults, retries, code, attempts):
    relay.faults = list(faults)
    assert code_of(connect(relay.url, retries=retries).chat, "Hello.", space=space) == code
    assert len(relay.keys) == attempts


def test_a_silent_server_times_out(connect, relay):
    relay.faults = ["hang"]
    assert code_of(connect(relay.url, timeout=0.05, retries=0).chat, "Hello.") == "timeout"


def test_no_server(connect):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        assert code_of(connect(f"http://127.0.0.1:{unused.getsockname()[1]}").facts) == "unreachable"


def test_retry_after_sets_the_pause():
    assert calls.pause_after(calls.httpx.Response(429, headers={"Retry-After": "7"}), 0) == 7


def test_what_cannot_be_sent_is_refused(client):
    assert code_of(client.remember, [Message("Text.", metadata={"k": {1, 2}})]) == "invalid_input"
    assert code_of(client.chat, "Text.", idempotency_key="two\nlines") == "invalid_input"


def test_the_key_is_sent(connect, relay, space):
    relay.faults = []
    connect(relay.url, "fw_secret\n").chat("Hello.", space=space)
    assert relay.authorization == "Bearer fw_secret"
