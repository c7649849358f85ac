"""Talk to a running server. Tell it things, then ask about them.

In the chat, /new starts a new session, /why shows how the last reply came about, and /quit leaves.
Given a MESSAGE, it takes that one turn and exits.
"""

import json
import re
import sys
import uuid
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import suppress
from textwrap import shorten
from typing import Any

from api.cli.client import RunningServer, connect, space_path
from api.cli.options import add_client_options
from vault.errors import FieldwalkError

HELP = "Tell me things, then ask. /new starts a session, /why explains the last reply, /quit leaves."
TERMINAL_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("message", nargs="*", metavar="MESSAGE", help="say this and exit")
    add_turn_options(parser)
    parser.add_argument("--ask", action="store_true", help="take every message as a question")
    parser.add_argument("--no-remember", action="store_true", help="make no memories")
    parser.add_argument("--json", action="store_true", help="print each reply as a line of JSON")
    add_client_options(parser)


def add_turn_options(parser: ArgumentParser) -> None:
    parser.add_argument("--space", default="default", help="whose memory (default: %(default)s)")
    parser.add_argument("--session", help="continue this session (default: a new one)")
    parser.add_argument("--speaker", help='who "I" is')
    parser.add_argument("--also-read", action="append", metavar="SPACE", help="answer from this space too")


def run(args: Namespace) -> int:
    with connect(args) as server:
        if args.message:
            _turn(server, args, " ".join(args.message), args.session)
            return 0
        server.call("GET", "/v1/whoami")  # A missing server or key shows before anything is typed.
        return _converse(server, args)


def _converse(server: RunningServer, args: Namespace) -> int:
    """A failed turn is reported and the chat goes on, but the exit status remembers it."""
    session, last, status = args.session, None, 0
    for line in _lines():
        try:
            if line in ("/quit", "/exit"):
                break
            if line == "/new":
                session = None
            elif line == "/why" and last:
                show(_explain(server.call("GET", space_path(args.space, "turns", last["turn_id"]))))
            elif re.fullmatch(r"/\w+", line):
                print(HELP)
            else:
                last = _turn(server, args, line, session)
                session = last["session"]
        except FieldwalkError as error:
            print(f"fieldwalk: {error}", file=sys.stderr)
            status = 1
    return status


def _lines() -> Iterator[str]:
    if interactive := sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401  (gives `input` editing and history)
        print(HELP)
    with suppress(EOFError):
        while True:
            if line := input("> " if interactive else "").strip():
                yield line


def _turn(server: RunningServer, args: Namespace, text: str, session: str | None) -> Any:
    body = {
        "text": text,
        "session": session,
        "speaker": args.speaker,
        "remember": not args.no_remember,
        "also_read": args.also_read,
        "ask": args.ask,
    }
    # Serialised here as ASCII, since a terminal in another encoding yields text that UTF-8 cannot hold.
    headers = {"Content-Type": "application/json", "Idempotency-Key": uuid.uuid4().hex}
    reply = server.call("POST", space_path(args.space, "chat"), content=json.dumps(body), headers=headers)
    show(json.dumps(reply) if args.json else _with_sources(reply))
    return reply


def _with_sources(reply: dict[str, Any]) -> str:
    """The surface, and the quotes that it does not already hold, as an LLM's does not."""
    unquoted = [citation for citation in reply["citations"] if citation["quote"] not in reply["surface"]]
    return "\n".join([reply["surface"], *map(_source, unquoted)])


def _source(citation: dict[str, Any]) -> str:
    name = citation["speaker"] or citation.get("title") or citation["ref"] or citation["space"]
    about = name, citation["day"] or citation["at"][:10], citation.get("url")
    return f'  "{citation["quote"]}" ({", ".join(filter(None, about))})'


def _explain(trace: dict[str, Any]) -> str:
    gate, lines = trace["gate"], [trace["outcome"]]
    if trace["outcome"] != "noted":
        lines[0] += f", gate score {gate['score']:.2f}" + (f", {gate['reason']}" if gate["reason"] else "")
    for number, step in enumerate(trace.get("steps") or (), 1):
        lines.append(f"{number}. {step['why']}")
        lines += [f"   {hit['score']:6.2f}  {shorten(hit['text'] or '', 90)}" for hit in step["hits"][:3]]
    lines.append(", ".join(f"{stage} {ms:.0f} ms" for stage, ms in trace["timings_ms"].items()))
    return "\n".join(lines)


def show(text: str) -> None:
    """A memory may hold escape sequences; they must not reach the terminal."""
    print(TERMINAL_CONTROLS.sub("", text), flush=True)
