"""List and erase the documents of a space on a running server.

fieldwalk documents list --space handbook
fieldwalk documents delete docs/leave.md --space handbook
"""

from argparse import ArgumentParser, Namespace
from datetime import datetime

from api.cli.client import RunningServer, connect, space_path
from api.cli.options import add_client_options
from api.cli.tables import format_table, printable
from fieldwalk.reports import StoredDocument
from vault.errors import InvalidInputError, NotFoundError


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    listing = actions.add_parser("list", help="list the documents by name")
    delete = actions.add_parser("delete", help="erase documents for good")
    delete.add_argument("documents", nargs="+", metavar="NAME_OR_ID")
    for action, act in ((listing, _list), (delete, _delete)):
        action.set_defaults(act=act)
        action.add_argument("--space", required=True, help="the space that holds them")
        add_client_options(action)


def run(args: Namespace) -> int:
    with connect(args) as server:
        args.act(server, args)
    return 0


def listed(server: RunningServer, space: str) -> list[StoredDocument]:
    found: list[StoredDocument] = []
    cursor: str | None = ""
    while cursor is not None:
        page = server.call("GET", space_path(space, "documents"), params={"cursor": cursor})
        found += [
            StoredDocument(**item | {"at": datetime.fromisoformat(item["at"])}) for item in page["items"]
        ]
        cursor = page["next_cursor"]
    return sorted(found, key=lambda document: document.name)


def _list(server: RunningServer, args: Namespace) -> None:
    rows = [
        (printable(each.name), printable(each.title or ""), str(each.at.date()), str(each.passages), each.id)
        for each in listed(server, args.space)
    ]
    print(format_table(("NAME", "TITLE", "DATE", "PASSAGES", "ID"), rows))


def _delete(server: RunningServer, args: Namespace) -> None:
    held = listed(server, args.space)
    for document in dict.fromkeys([_one(held, wanted) for wanted in args.documents]):
        server.call("DELETE", space_path(args.space, "documents", document.id))
        print(f"{printable(document.name)}: {document.passages:,} removed")


def _one(held: list[StoredDocument], wanted: str) -> StoredDocument:
    found = [document for document in held if wanted in (document.id, document.name)]
    if not found:
        raise NotFoundError(f"no document is called {wanted!r}; `fieldwalk documents list` shows them")
    if len(found) > 1:
        raise InvalidInputError(
            f"several documents have that name; give one of {', '.join(d.id for d in found)}"
        )
    return found[0]
