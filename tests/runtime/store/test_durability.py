import resource
import sys

import pytest

from runtime import RuntimeConfig
from runtime.replay import replay
from tests.support import serve
from vault.log import open_log


@pytest.mark.skipif(sys.platform != "linux", reason="sets another process's file size limit")
def test_a_full_disk_gives_a_clear_error_keeps_memory_and_log_in_step_and_recovers():
    with serve() as server:

        def tell(number):
            text = f"Crate {number} holds pears. What does crate {number} hold?"
            return server.client.post("/v1/spaces/s/chat", json={"text": text, "session": "s"})

        def crates():
            listed = server.client.get("/v1/spaces/s/memories").json()["items"]
            (hits,) = server.post("s", "recall", queries=["crate pears"], k=100)["results"]
            assert {hit["memory_id"] for hit in hits} == {item["id"] for item in listed}
            return [int(item["text"].split()[1]) for item in listed]

        assert tell(0).status_code == 200
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        room = (server.data / "log.sqlite-wal").stat().st_size + 10_000
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (room, limits[1]))
        refused = tell(1)
        assert (refused.status_code, refused.json()["error"]["code"]) == (507, "disk_full")
        assert crates() == [0]
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limits)
        assert tell(2).status_code == 200
        assert crates() == [0, 2]
        with open_log(server.data, read_only=True) as log:
            report = replay(log, RuntimeConfig())
        assert (report.turns, report.differences) == (2, [])
