import itertools
import json
import random
import signal
import socket
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.support import run_cli, serve, wait_until

WRITERS, KILLS = 8, 10


class Writer:
    """Writes until the server dies, and after the restart sends the unanswered request again."""

    def __init__(self, number):
        self.number, self.space, self.acknowledged = number, f"space-{number % 3}", []

    def write_next(self, client):
        name = f"Writer {self.number} wrote note {len(self.acknowledged)}"
        if self.number % 2:
            route, texts = "chat", [f"{name}."]
            body = {"text": texts[0], "session": f"session-{self.number}"}
        else:
            route, texts = "memories", [f"{name}, part {part}." for part in range(3)]
            body = {"items": [{"text": text} for text in texts]}
        headers = {"Idempotency-Key": name}
        client.post(f"/v1/spaces/{self.space}/{route}", json=body, headers=headers).raise_for_status()
        self.acknowledged += texts

    def write_until_killed(self, client):
        with pytest.raises(httpx.TransportError):
            while True:
                self.write_next(client)


def stored(server):
    for space in range(3):
        page = {"next_cursor": None}
        while page == {"next_cursor": None} or page["next_cursor"]:
            query = {"limit": 1000} | ({"cursor": page["next_cursor"]} if page["next_cursor"] else {})
            page = server.client.get(f"/v1/spaces/space-{space}/memories", params=query).json()
            yield from (item["text"] for item in page["items"])


@pytest.mark.contract
def test_ten_kills_under_eight_writers_lose_no_acknowledged_write(tmp_path):
    writers, chance = [Writer(number) for number in range(WRITERS)], random.Random(0)

    def acknowledged():
        return sorted(itertools.chain.from_iterable(writer.acknowledged for writer in writers))

    for _ in range(KILLS):
        with ThreadPoolExecutor(WRITERS) as pool, serve(tmp_path) as server:
            assert set(acknowledged()) <= set(stored(server))
            enough = len(acknowledged()) + chance.randint(30, 80)
            running = [pool.submit(writer.write_until_killed, server.client) for writer in writers]
            wait_until(lambda enough=enough: len(acknowledged()) >= enough)
            server.kill()
            for writer in running:
                writer.result()

    with serve(tmp_path) as server:
        for writer in writers:
            writer.write_next(server.client)
        assert sorted(stored(server)) == acknowledged()


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_stopping_server_finishes_the_open_request(stop):
    body = json.dumps({"text": "I keep bees."}).encode()
    head = "POST /v1/spaces/s/chat HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    with serve() as server, socket.create_connection(("127.0.0.1", httpx.URL(server.url).port)) as caller:
        caller.sendall(f"{head}Expect: 100-continue\r\nContent-Length: {len(body)}\r\n\r\n".encode())
        assert b"100 Continue" in caller.recv(1000)
        server.process.send_signal(stop)
        wait_until(lambda: not answers(server))
        caller.sendall(body)

        assert b'"outcome":"noted"' in caller.makefile("rb").read()
        assert server.process.wait(60) == 0
        assert json.loads(server.log_text().splitlines()[-1])["event"] == "stopped"


def answers(server):
    try:
        return server.client.get("/healthz").is_success
    except httpx.TransportError:
        return False


def test_serve_says_why_it_cannot_start(tmp_path, monkeypatch):
    monkeypatch.setattr("api.http.logs.configure_logging", lambda level: None)
    with serve(tmp_path / "a") as server:
        same_port = run_cli("serve", "--port", httpx.URL(server.url).port, "--data", tmp_path / "b")
        same_folder = run_cli("serve", "--port", 0, "--data", server.data)
    exposed = run_cli("serve", "--host", "0.0.0.0", "--port", 0, "--data", tmp_path / "c")

    assert (same_port.code, same_folder.code, exposed.code) == (1, 1, 2)
    assert "--port" in same_port.err
    assert str(server.data) in same_folder.err
    assert "fieldwalk keys create" in exposed.err
