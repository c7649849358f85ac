"""deploy/proxy.conf in a real nginx, in front of two stand-ins that only say which they are."""

import shutil
import subprocess
import time
from pathlib import Path

import httpx
import pytest

from tests.support import unavailable
from tests.support.postgres import free_port

DEPLOY = Path(__file__).parents[2] / "deploy"


@pytest.fixture
def proxy(tmp_path):
    program = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
    if not program:
        unavailable("nginx is not installed: apt install nginx-light")
    port = free_port()
    servers = (DEPLOY / "proxy.conf").read_text().replace("listen 8080", f"listen 127.0.0.1:{port}")
    for name in ("replica-1", "replica-2"):
        address = f"127.0.0.1:{free_port()}"
        assert f"\n  {name}:" in (DEPLOY / "compose.yaml").read_text()
        servers = (
            servers.replace(f"{name}:8000", address) + f"server {{ listen {address}; return 200 {name}; }}\n"
        )
    folders = "".join(
        f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (tmp_path / "nginx.conf").write_text(
        f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {folders} {servers} }}"
    )
    command = [program, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]
    with (
        subprocess.Popen(command) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as client,
    ):
        try:
            while process.poll() is None and not (tmp_path / "pid").exists():
                time.sleep(0.01)
            yield client
        finally:
            process.kill()


def test_every_request_for_a_space_reaches_the_same_replica(proxy):
    used = set()
    for space in (f"user{number}" for number in range(30)):
        replies = [proxy.post(f"/v1/spaces/{space}{route}") for route in ("/chat", "/turns/1", "")]
        replies.append(proxy.post("/v1/chat/completions", headers={"X-Fieldwalk-Space": space}))
        (replica,) = {reply.text for reply in replies}
        used.add(replica)
    assert used == {"replica-1", "replica-2"}
