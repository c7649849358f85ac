"""From the command line to a subcommand.

Each subcommand is a module here with `configure(parser)` and `run(args) -> int`. Only the chosen one is
imported, so that a quick command does not wait for the libraries of a heavy one.
"""

import importlib
import keyword
import os
import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Sequence

from api.version import VERSION
from vault.errors import FieldwalkError, InvalidInputError

COMMANDS = {
    "serve": "run the server",
    "chat": "talk to a running server from the terminal",
    "context": "print the memories that bear on a question, for a prompt",
    "import": "load documents, chat exports or an exported space",
    "documents": "list and erase imported documents",
    "forget": "erase a memory, a fact, a session or a space, or see what that would take",
    "replay": "rerun recorded turns, as they were or under other settings",
    "config": "print each setting and where its value came from",
    "keys": "make, list and revoke API keys",
    "export": "write a space as JSONL",
    "backup": "copy the store, also beside a live server",
    "reindex": "re-embed the memories after a change of embedder",
    "migrate": "move a SQLite store to PostgreSQL",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command. Exits 2 on bad input and 1 on any other failure, with one line that says why."""
    words = list(sys.argv[1:] if argv is None else argv) or ["--help"]
    args = _parser(words[0]).parse_args(words)
    try:
        return int(args.run(args))
    except BrokenPipeError:
        # The reader left, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (FieldwalkError, OSError) as error:
        print(f"fieldwalk: {error}", file=sys.stderr)
        return 2 if isinstance(error, InvalidInputError) else 1
    except KeyboardInterrupt:
        print(file=sys.stderr)
        return 130


def _parser(chosen: str) -> ArgumentParser:
    parser = ArgumentParser(prog="fieldwalk", description="A chat server that remembers what it is told.")
    parser.add_argument("--version", action="version", version=f"fieldwalk {VERSION}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(
            name, help=summary, formatter_class=RawDescriptionHelpFormatter, allow_abbrev=False
        )
        if name == chosen:
            module = importlib.import_module(f"api.cli.{name}{'_' if keyword.iskeyword(name) else ''}")
            command.description = module.__doc__
            command.set_defaults(run=module.run)
            module.configure(command)
    return parser
