"""A real PostgreSQL on loopback, in a folder of its own."""

import atexit
import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from functools import cache
from pathlib import Path

from tests.support import unavailable


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def unprivileged():
    """Arguments for `subprocess`: PostgreSQL and PgBouncer refuse to run as root."""
    return {"user": "postgres", "cwd": "/"} if os.geteuid() == 0 else {}


class Postgres:
    def __init__(self, programs):
        self._programs = programs
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="fieldwalk-postgres-"))
        if unprivileged():
            shutil.chown(self.folder, "postgres")
        self._run(
            "initdb", "--auth=trust", "--username=tester", "--encoding=UTF8", "--no-locale", "--no-sync"
        )
        self.start()

    def start(self):
        # The tests kill processes and never the machine, so they lose nothing without fsync.
        options = f"-p {self.port} -h 127.0.0.1 -c unix_socket_directories='' -c fsync=off"
        self._run("pg_ctl", "start", "--wait", "-o", options, "-l", self.folder / "server.log")

    def crash(self):
        """No checkpoint and no goodbye: the next start has to recover from the write-ahead log."""
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def new_database(self):
        """The URL of an empty store. It is a schema, which costs far fewer files than a database."""
        import psycopg

        name = f"test_{uuid.uuid4().hex}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE SCHEMA {name}")
        return f"{self.url('postgres')}?options=-csearch_path%3D{name}"

    def url(self, database):
        return f"postgresql://tester@127.0.0.1:{self.port}/{database}"

    def remove(self):
        self.crash()
        shutil.rmtree(self.folder)

    def _run(self, program, *arguments):
        command = [self._programs / program, "-D", self.folder / "data", *arguments]
        subprocess.run(command, check=True, capture_output=True, **unprivileged())


@cache
def postgres():
    """This process's server, started at first use."""
    found = [shutil.which("initdb"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))]
    if not any(found):
        unavailable("PostgreSQL is not installed: apt install postgresql")
    server = Postgres(Path(next(filter(None, found))).resolve().parent)
    atexit.register(server.remove)
    return server
