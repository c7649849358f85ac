"""Print the memories that bear on TEXT, ready to paste into a prompt. Nothing is stored."""

import json
import sys
from argparse import ArgumentParser, Namespace

from api.cli.chat import add_turn_options, show
from api.cli.client import connect, space_path
from api.cli.options import add_client_options
from runtime.retrieve.budget import DEFAULT_TOKENS


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("text", nargs="+", metavar="TEXT", help="the question or request")
    add_turn_options(parser)
    parser.add_argument(
        "--max-tokens", type=int, default=DEFAULT_TOKENS, help="the budget (default: %(default)s)"
    )
    parser.add_argument("--json", action="store_true", help="print the items too, as JSON")
    add_client_options(parser)


def run(args: Namespace) -> int:
    body = {name: getattr(args, name) for name in ("session", "speaker", "also_read", "max_tokens")}
    content = json.dumps(body | {"text": " ".join(args.text)})
    with connect(args) as server:
        path, headers = space_path(args.space, "context"), {"Content-Type": "application/json"}
        reply = server.call("POST", path, content=content, headers=headers)
    if args.json or reply["items"]:
        show(json.dumps(reply) if args.json else reply["text"])
    else:
        print(f"fieldwalk: the space {args.space!r} has nothing for this", file=sys.stderr)
    return 0
