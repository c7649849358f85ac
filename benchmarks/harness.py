"""What benchmarks and tests share: a real server in a process of its own, and a table to print."""

import json
import os
import subprocess
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx

from api.cli.client import RunningServer, space_path
from api.cli.tables import format_table
from runtime import ChatRuntime, RuntimeConfig
from runtime.config.sources import apply_settings

ROOT = Path(__file__).parent.parent
BATCH = 500
START_SECONDS = 900
"""Long enough for a first start, which downloads the models."""


@dataclass(frozen=True)
class Server:
    url: str
    client: httpx.Client
    data: Path
    process: subprocess.Popen[bytes]
    log: Path

    def post(self, space: str, route: str, **body: Any) -> Any:
        """The reply's JSON. An error reply raises."""
        return RunningServer(self.client).call("POST", space_path(space, route), json=body)

    def remember(self, space: str, items: Sequence[Mapping[str, Any]]) -> list[str]:
        batches = (items[start : start + BATCH] for start in range(0, len(items), BATCH))
        return [id_ for batch in batches for id_ in self.post(space, "memories", items=batch)["ids"]]

    def log_text(self) -> str:
        return self.log.read_text()

    def kill(self) -> None:
        """`kill -9`."""
        self.process.kill()
        self.process.wait()


@contextmanager
def serve(
    settings: Mapping[str, Any] | None = None,
    *,
    data: Path | None = None,
    profile: str = "recommended",
    database_url: str | None = None,
    port: int = 0,
    checkout: Path = ROOT,
) -> Iterator[Server]:
    """Run `fieldwalk serve` until the block ends, on a temporary folder unless `data` is given."""
    with TemporaryDirectory(prefix="fieldwalk-") as scratch:
        data, log = Path(data or Path(scratch, "data")).resolve(), Path(scratch, "server.log")
        options = ["--port", str(port), "--data", str(data), "--profile", profile]
        options += ["--database-url", database_url] if database_url else []
        for key, value in (settings or {}).items():
            options += ["--set", f"{key}={value if isinstance(value, str | Path) else json.dumps(value)}"]
        with _process(options, log, checkout) as process:
            url = _wait_for_url(process, log)
            with httpx.Client(base_url=url, timeout=START_SECONDS, trust_env=False) as client:
                client.get("/healthz")
                yield Server(url, client, data, process, log)


def add_server_options(parser: ArgumentParser) -> None:
    """`--profile`, `--set` and `--data`, for `serve_from`."""
    parser.add_argument("--profile", default="recommended")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="a server setting")
    parser.add_argument("--data", type=Path, help="keep the server's data in this folder")


def serve_from(args: Namespace, **settings: Any) -> AbstractContextManager[Server]:
    """`serve` as the command line asks, with `settings` on top."""
    given = {key: value for key, _, value in (assignment.partition("=") for assignment in args.set)}
    return serve(given | settings, data=args.data, profile=args.profile)


def runtime_from(args: Namespace, **settings: Any) -> ChatRuntime:
    """The runtime in this process, as the command line asks."""
    given = {key: value for key, _, value in (assignment.partition("=") for assignment in args.set)}
    return ChatRuntime(
        apply_settings(RuntimeConfig.from_profile(args.profile), given | settings), data=args.data
    )


def print_table(headers: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """A Markdown table, ready for the docs. Floats get three decimals."""
    cells = [[f"| {cell:.3f}" if isinstance(cell, float) else f"| {cell}" for cell in row] for row in rows]
    ruled = [["|---"] * len(headers), *cells]
    print(
        format_table([*(f"| {header}" for header in headers), "|"], [[*row, "|"] for row in ruled]),
        flush=True,
    )


@contextmanager
def _process(options: list[str], log: Path, checkout: Path) -> Iterator[subprocess.Popen[bytes]]:
    # The caller's own FIELDWALK_* variables could point the server at a real store.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("FIELDWALK_")}
    with log.open("wb") as output:
        command = [sys.executable, "-m", "api", "serve", *options]
        process = subprocess.Popen(command, cwd=checkout, env=environment, stdout=output, stderr=output)
    try:
        yield process
    finally:
        process.terminate()
        try:
            process.wait(60)
        finally:
            process.kill()


def _wait_for_url(process: subprocess.Popen[bytes], log: Path) -> str:
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        for line in log.read_text(errors="replace").split("\n")[:-1]:
            if '"event": "listening"' in line:
                return str(json.loads(line[line.index("{") :])["url"])
        time.sleep(0.02)
    raise RuntimeError(f"the server did not start:\n{log.read_text()}")
