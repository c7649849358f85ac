"""Erase for good, through a running server, and say what went with it.

fieldwalk forget --space ada --memory mem_... --dry-run
fieldwalk forget --space ada --session monday
"""

from argparse import ArgumentParser, Namespace
from typing import Any

from api.cli.client import connect, space_path
from api.cli.options import add_client_options
from vault.errors import InvalidInputError

_ROUTES = {"memory_id": "memories", "fact": "facts", "session": "sessions", "document_id": "documents"}
_COUNTS = {
    "memories": "memories and facts",
    "versions": "earlier versions",
    "derived": "remembered LLM replies",
    "turns": "whole turns",
    "replies": "replies of other turns",
    "traces": "traces, in part",
    "sessions": "contexts of sessions",
}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--space", required=True, help="the space to erase from")
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("--memory", dest="memory_id", metavar="ID", help="one memory")
    what.add_argument("--fact", metavar="KEY", help="a fact, with its earlier values")
    what.add_argument("--session", metavar="NAME", help="a session's turns, and the memories said in it")
    what.add_argument("--document", dest="document_id", metavar="ID", help="an imported document")
    what.add_argument("--all", action="store_true", help="everything in the space")
    parser.add_argument("--dry-run", action="store_true", help="only say what would go")
    add_client_options(parser)


def run(args: Namespace) -> int:
    named = {name: value for name in _ROUTES if (value := getattr(args, name)) is not None}
    # A URL drops such a part, and the path that is left would erase the space.
    if not {args.space, *named.values()}.isdisjoint({"", ".", ".."}):
        raise InvalidInputError("a name cannot be empty, . or ..")
    with connect(args) as server:
        preview = server.call("GET", space_path(args.space, "erasure"), params=named)
        if not args.dry_run:
            parts = (part for name, value in named.items() for part in (_ROUTES[name], value))
            server.call("DELETE", space_path(args.space, *parts))
    print(_report(preview, "Would erase" if args.dry_run else "Erased", listing=args.dry_run))
    return 0


def _report(preview: dict[str, Any], verb: str, *, listing: bool) -> str:
    lines = [f"{preview[name]:7,} {words}" for name, words in _COUNTS.items() if preview[name]]
    if not lines:
        return f"{verb} nothing."
    if listing:
        labels = {"reply": "the reply to", "derived": "the LLM reply"}
        lines += [f"{item['id']}: {labels[item['kind']]} {item['text']!r}" for item in preview["items"]]
    return "\n".join([f"{verb}:", *lines])
