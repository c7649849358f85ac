"""The listening socket, and uvicorn around the app."""

import signal
import socket

import uvicorn
from fastapi import FastAPI

from vault.errors import FieldwalkError


def bind(host: str, port: int) -> socket.socket:
    """Claim the address without listening yet, so that a taken port fails before the models load."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, proto=socket.IPPROTO_TCP)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except (OSError, OverflowError) as error:
        listener.close()
        reason = getattr(error, "strerror", error)
        raise FieldwalkError(
            f"cannot listen on {host}:{port}: {reason}; try another --host or --port"
        ) from None
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def serve_until_stopped(app: FastAPI, listener: socket.socket, grace_seconds: int) -> None:
    """On SIGTERM or Ctrl-C, stop accepting, finish the open requests and return."""
    config = uvicorn.Config(
        app,
        ws="none",
        lifespan="on",
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_keep_alive=75,  # Longer than clients and proxies keep a connection, so that they close first.
        timeout_graceful_shutdown=grace_seconds,
    )
    server = uvicorn.Server(config)
    # uvicorn raises the signal again when it is done, which would end the process before the log is closed.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, server.handle_exit)
    server.run([listener])
