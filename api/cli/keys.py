"""Make, list and revoke API keys, also beside a running server.

From the first key on, every request needs one. A key is shown once; only its SHA-256 is stored. Give the
server's --data or --database-url. A change holds on every running replica when the command returns.

  fieldwalk keys create ops --admin
  fieldwalk keys create app --write --space 'user-*'
  fieldwalk keys create wiki --read --space handbook
"""

import sys
import time
from argparse import ArgumentParser, Namespace

from api.cli.options import add_config_options, add_store_options, open_store, resolve
from api.cli.tables import format_table
from api.http.keys import FRESH_SECONDS
from vault.errors import InvalidInputError, NotFoundError
from vault.log import ApiKey

ACCESS = {
    "read": "list, recall and ask, without remembering; sees only its own turns",
    "write": "also store and delete",
    "admin": "everything, in every space, and the flags",
}


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    create = actions.add_parser("create", help="make a key and print it")
    create.add_argument("name", help="what the key is for")
    create.add_argument(
        "--space", action="append", default=[], help="a space, or a prefix followed by *; repeatable"
    )
    access = create.add_mutually_exclusive_group(required=True)
    for name, summary in ACCESS.items():
        access.add_argument(f"--{name}", dest="access", action="store_const", const=name, help=summary)
    create.add_argument(
        "--all-turns", action="store_true", help="let a read key see the turns that other keys took"
    )
    listing = actions.add_parser("list", help="list the keys, without their secrets")
    revoke = actions.add_parser("revoke", help="revoke a key")
    revoke.add_argument("key", metavar="NAME_OR_ID")
    for action, act in ((create, _create), (listing, _list), (revoke, _revoke)):
        action.set_defaults(act=act)
        add_store_options(action)
        add_config_options(action)


def run(args: Namespace) -> int:
    args.act(args)
    return 0


def _create(args: Namespace) -> None:
    spaces, config = _spaces(args), resolve(args).config
    scope = {"access": args.access, "spaces": spaces, "all_turns": args.all_turns or args.access != "read"}
    with open_store(args, config, exclusive=False, as_stored=True) as log:
        key, secret = log.keys.create(args.name, scope)
        unserved = log.vectors.embedder() is None
    time.sleep(FRESH_SECONDS)
    made = f"Made key {key.id} in {'the database' if config.database_url else args.data}"
    print(f"{made}: {args.access}, for {', '.join(spaces)}. It is shown only once.", file=sys.stderr)
    if unserved:
        where = "this database" if config.database_url else args.data.resolve()
        state = (
            "there was no store in {}, so a NEW, EMPTY one was made" if log.new else "no server has used {}"
        )
        print(
            f"WARNING: {state.format(where)}.\nThe key holds only for a server started on it. A server "
            "that runs elsewhere is NOT protected by this key: check --data and --database-url.",
            file=sys.stderr,
        )
    print(secret)


def _spaces(args: Namespace) -> list[str]:
    if args.access == "admin":
        if args.space:
            raise InvalidInputError("an admin key reaches every space; leave out --space, or use --write")
        return ["*"]
    if not args.space:
        raise InvalidInputError("name the key's spaces: --space NAME, --space 'PREFIX*' or --space '*'")
    if any("*" in space[:-1] or not space for space in args.space):
        raise InvalidInputError("--space takes a name, or a prefix with one * at its end")
    return list(args.space)


def _list(args: Namespace) -> None:
    with open_store(args, resolve(args).config, read_only=True, as_stored=True) as log:
        rows = [_row(key) for key in log.keys.all()]
    print(format_table(("ID", "NAME", "ACCESS", "SPACES", "TURNS", "CREATED", "REVOKED"), rows))


def _row(key: ApiKey) -> tuple[str, ...]:
    revoked = f"{key.revoked:%Y-%m-%d}" if key.revoked else ""
    return (
        key.id,
        key.name,
        key.scope["access"],
        ", ".join(key.scope["spaces"]),
        "all" if key.scope.get("all_turns", True) else "own",
        f"{key.created:%Y-%m-%d}",
        revoked,
    )


def _revoke(args: Namespace) -> None:
    config = resolve(args).config
    open_store(
        args, config, read_only=True, as_stored=True
    ).close()  # a mistyped --data must not become a store
    with open_store(args, config, exclusive=False, as_stored=True) as log:
        found = [key for key in log.keys.all() if args.key in (key.id, key.name) and not key.revoked]
        if not found:
            raise NotFoundError(f"no key in use is called {args.key!r}; `fieldwalk keys list` shows them")
        if len(found) > 1:
            raise InvalidInputError(
                f"several keys have that name; give one of {', '.join(k.id for k in found)}"
            )
        log.keys.revoke(found[0].id)
    time.sleep(FRESH_SECONDS)
    print(f"Revoked key {found[0].id}.")
