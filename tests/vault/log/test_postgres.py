"""Real server processes on one real PostgreSQL."""

import shutil
import socket
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import count

import httpx
import psycopg
import pytest

from runtime import RuntimeConfig
from runtime.replay import replay
from tests.support import app_client, bearer, serve, unavailable
from tests.support.postgres import free_port, postgres, unprivileged
from tests.support.stores import Store, texts
from vault.errors import InvalidInputError, StorageError
from vault.log import open_log

TALK = [
    "My sister Ines keeps bees in Tartu.",
    "What does Ines keep?",
    "She also restores violins. Where does Ines keep bees?",
    "What does she restore?",
    "Actually, Ines keeps bees in Narva now.",
    "Who won the regatta?",
    "Where does Ines keep bees?",
]


@contextmanager
def replicas_on(url, number):
    with ExitStack() as stack:
        with ThreadPoolExecutor(number) as pool:
            servers = [serve(database_url=url, profile="recommended") for _ in range(number)]
            started = list(pool.map(stack.enter_context, servers))
        yield started


def hashes(clients):
    body = {"session": "s", "at": "2024-03-09T12:00:00Z"}
    replies = [
        clients[number % len(clients)].post("/v1/spaces/talk/chat", json={"text": text, **body})
        for number, text in enumerate(TALK)
    ]
    return [reply.json()["trace_hash"] for reply in replies]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def send_until_acknowledged(replicas, number):
    """As a client should: the same idempotency key, to the next replica, until one says yes."""
    text = f"Crate {number} holds pears."
    route, body = (
        ("chat", {"text": text, "session": f"s{number % 3}"})
        if number % 2
        else ("memories", {"items": [{"text": text}]})
    )
    for attempt in range(number, number + 300):
        try:
            client = replicas[attempt % len(replicas)].client
            reply = client.post(
                f"/v1/spaces/load/{route}", json=body, headers={"Idempotency-Key": str(number)}
            )
        except httpx.TransportError:
            continue
        if reply.status_code == 200:
            return text
        assert reply.status_code == 503, reply.text
        time.sleep(0.05)
    raise AssertionError("never acknowledged")


def check_flips_deletes_and_revocations_spread(url, one, other):
    one.client.patch("/v1/admin/flags", json={"unified_ingest": False})
    assert other.client.get("/v1/admin/flags").json()["flags"]["unified_ingest"]["value"] is False
    (memory_id,) = one.remember("brief", [{"text": "The gym opens at six."}])
    assert other.post("brief", "recall", queries=["gym"], k=1)["results"] != [[]]
    one.client.delete(f"/v1/spaces/brief/memories/{memory_id}")
    assert other.post("brief", "recall", queries=["gym"], k=1)["results"] == [[]]
    with open_log(None, url) as log:
        headers = bearer(log, "admin")
        wait_until(lambda: other.client.get("/v1/spaces").status_code == 401)
        assert other.client.get("/v1/spaces", headers=headers).status_code == 200
        log.keys.revoke(log.keys.all()[0].id)
        wait_until(lambda: other.client.get("/v1/spaces", headers=headers).status_code == 401)


def test_three_replicas_act_as_one_server_through_a_kill_and_a_database_crash():
    url, numbers, acknowledged, stop = postgres().new_database(), count(), [], threading.Event()
    with replicas_on(url, 3) as replicas, app_client(profile="recommended") as single:
        assert hashes([replica.client for replica in replicas]) == hashes([single])

        def write():
            while not stop.is_set():
                acknowledged.append(send_until_acknowledged(replicas, next(numbers)))

        def let_writes_pass():
            target = len(acknowledged) + 25
            wait_until(lambda: len(acknowledged) >= target or any(writer.done() for writer in writers))

        with ThreadPoolExecutor(6) as pool:
            writers = [pool.submit(write) for _ in range(6)]
            try:
                let_writes_pass()
                replicas[0].kill()
                let_writes_pass()
                postgres().crash()
                postgres().start()
                let_writes_pass()
            finally:
                stop.set()
        for writer in writers:
            writer.result()
        for replica in replicas[1:]:
            items = replica.client.get("/v1/spaces/load/memories", params={"limit": 1000}).json()["items"]
            assert sorted(item["text"] for item in items) == sorted(acknowledged)
        found = [replica.post("load", "recall", queries=acknowledged[-20:], k=1) for replica in replicas[1:]]
        assert found[0] == found[1]
        assert [hits[0]["text"] for hits in found[0]["results"]] == acknowledged[-20:]
        check_flips_deletes_and_revocations_spread(url, *replicas[1:])
    with open_log(None, url, read_only=True) as log:
        report = replay(log, RuntimeConfig())
    assert report.turns > len(TALK) and report.differences == []


@pytest.fixture
def pooled_url():
    program = shutil.which("pgbouncer") or shutil.which("/usr/sbin/pgbouncer")
    if not program:
        unavailable("PgBouncer is not installed: apt install pgbouncer")
    server, port = postgres(), free_port()
    settings = server.folder / "pgbouncer.ini"
    settings.write_text(
        f"[databases]\npooled = host=127.0.0.1 port={server.port} dbname=postgres user=tester\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
        "pool_mode = transaction\ndefault_pool_size = 2\nserver_round_robin = 1\n"
    )

    def listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([program, "--quiet", settings], **unprivileged()) as process:
        try:
            wait_until(listening)
            yield f"postgresql://tester@127.0.0.1:{port}/pooled"
        finally:
            process.kill()


def test_replicas_work_through_a_pooler_in_transaction_mode(pooled_url, tmp_path):
    with ExitStack() as cleanup, ThreadPoolExecutor(6) as pool:
        store = Store(tmp_path, pooled_url, cleanup)
        replicas = list(pool.map(lambda _: store.runtime(), range(3)))

        def tell_and_take_back(number):
            turn = replicas[number % 3].chat(f"Crate {number} holds pears.", session=str(number % 4))
            if number % 5 == 0:
                replicas[0].journal.forget("default", turn.memory_id)

        list(pool.map(tell_and_take_back, range(30)))
        assert {int(text.split()[1]) for text in texts(replicas[1].journal)} == {
            n for n in range(30) if n % 5
        }
        assert replay(store.log(), RuntimeConfig()).passed


def test_a_bad_url_names_the_cause_and_never_the_password():
    with pytest.raises(StorageError, match='"missing" does not exist') as absent:
        open_log(None, postgres().url("missing").replace("tester@", "tester:hush@"))
    with pytest.raises(InvalidInputError, match="malformed") as malformed:
        open_log(None, "postgresql://tester:hush%zz@127.0.0.1/x")
    assert "hush" not in f"{absent.value}{malformed.value}"


def test_a_sql_ascii_database_works_like_any_other(tmp_path):
    with psycopg.connect(postgres().url("postgres"), autocommit=True) as connection:
        connection.execute("CREATE DATABASE plain ENCODING 'SQL_ASCII' TEMPLATE template0")
    with ExitStack() as cleanup:
        store = Store(tmp_path, postgres().url("plain"), cleanup)
        told = store.runtime().chat("Ines keeps bees in Tromsø.", space="Åse 🐝", session="søndag")
        restarted = store.runtime()
        assert "Tromsø" in restarted.chat("Where does Ines keep bees?", space="Åse 🐝").surface
        assert [space.name for space in restarted.journal.spaces()] == ["Åse 🐝"]
        restarted.journal.forget("Åse 🐝", told.memory_id)
        assert not store.holds("Tromsø")
