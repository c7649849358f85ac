"""Settings of the HTTP server: limits and access."""

from typing import Literal

from pydantic import Field

from runtime.config.base import Settings


class ServerSettings(Settings):
    """Server"""

    allow_unauthenticated: bool = False
    """Serve addresses other than loopback although there are no API keys. Whoever reaches the port can then
    read and delete everything."""

    allowed_hosts: tuple[str, ...] = ()
    """Names besides loopback that `Host` and `Origin` may hold while there are no API keys. `*` is any."""

    max_text_chars: int = Field(default=500_000, ge=1)
    """Characters in one text."""

    max_body_bytes: int = Field(default=32 * 1024 * 1024, ge=1)
    """Bytes in one request body."""

    max_items: int = Field(default=1000, ge=1)
    """Items in one request or one page: memories, queries, spaces to read."""

    max_k: int = Field(default=100, ge=1)
    """Results for one query of `/recall`."""

    max_name_chars: int = Field(default=128, ge=1)
    """Characters in the name of a space, session, speaker or fact."""

    max_json_depth: int = Field(default=32, ge=4, le=200)
    """Levels of nesting in a JSON body."""

    max_json_values: int = Field(default=500_000, ge=1)
    """Values in a JSON body."""

    max_unpacked_bytes: int = Field(default=512 * 1024 * 1024, ge=1)
    """Bytes that an imported zip, Office file or PDF may unpack to."""

    max_file_bytes: int = Field(default=64 * 1024 * 1024, ge=1)
    """Bytes that an import reads at once: a text, a mail, or an Office file without its pictures."""

    max_file_elements: int = Field(default=500_000, ge=1)
    """Tags, or lines of Markdown, in an imported file. Cells and JSON values may be eight times as many."""

    max_import_passages: int = Field(default=100_000, ge=1)
    """Rows, messages and passages in an imported file or zip. A long one counts for each 500 characters."""

    requests_per_minute: int = Field(default=6000, ge=0)
    """Requests that one API key may make to one server in a minute. 0 means no limit."""

    workers: int = Field(default=8, ge=2)
    """Requests that run at once. One space gets at most half of them."""

    max_queue: int = Field(default=128, ge=0)
    """Requests that may wait for a worker. Any more are answered with 429."""

    shutdown_seconds: int = Field(default=30, ge=1)
    """How long a stopping server waits for open requests before it drops their connections."""

    log_level: Literal["debug", "info", "warning", "error"] = "info"
    """`info` logs a line for each request. `debug` adds those for health checks and metrics."""
