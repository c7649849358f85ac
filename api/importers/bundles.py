"""Which files of a folder or a zip are content. A service's export also holds billing and account data."""

import io
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import IO

from api.importers.archive import Member, is_hidden, members
from api.importers.parcel import BrokenFileError
from api.importers.reading import Allowance

_CONVERSATIONS = re.compile(r"(.*/)?conversations(-\d+)?\.json")
_PROJECTS = re.compile(r"(.*/)?projects(-\d+)?(\.json|(\.zip)?/.+\.json)")
_ZIPPED_CHATS = re.compile(
    r"(.*/)?([^/]*(conversations|chatgpt|batch-\d)[^/]*|projects-\d+)\.zip", re.IGNORECASE
)
_PORTAL = re.compile(r"(.*/)?User Online Activity/.*")
_SLACK_DAY = re.compile(r"((?:.*/)?)[^/]+/\d{4}-\d\d-\d\d\.json")


def zip_contents(file: IO[bytes], suffixes: Collection[str], allowance: Allowance) -> list[Member]:
    """The members worth reading, those of zipped chats inside it among them."""
    listed = [member for member in members(file) if not is_hidden(PurePosixPath(member.path).parts)]
    inner = [member for member in listed if _ZIPPED_CHATS.fullmatch(member.path)]
    allowance.check_unpacked(sum(member.size for member in inner))
    chats = [member for member in [*listed, *_opened(inner)] if _is_chat_content(member.path)]
    if not any(_CONVERSATIONS.fullmatch(member.path) for member in chats):
        beside = by_products([member.path for member in listed])
        chats = [
            m for m in listed if PurePosixPath(m.path).suffix.lower() in suffixes and m.path not in beside
        ]
    allowance.check_unpacked(sum(member.size for member in chats))
    return chats


def is_zipped_chats(path: str) -> bool:
    return _ZIPPED_CHATS.fullmatch(path) is not None


def by_products(paths: Sequence[str]) -> set[str]:
    """Files of a readable kind that an unpacked export holds beside its chats."""
    portals = tuple({found[1] or "" for path in paths if (found := _PORTAL.fullmatch(path))})
    roots = {found[1] or "" for path in paths if (found := _CONVERSATIONS.fullmatch(path))}
    beside = {path for path in paths if path.startswith(portals)} | {f"{root}chat.html" for root in roots}
    return {path for path in beside if not (_is_chat_content(path) or is_zipped_chats(path))}


def slack_users(path: str) -> str | None:
    """For a day of a Slack channel, where its export keeps people's names."""
    day = _SLACK_DAY.fullmatch(path)
    return f"{day[1]}users.json" if day else None


def _is_chat_content(path: str) -> bool:
    return bool(_CONVERSATIONS.fullmatch(path) or _PROJECTS.fullmatch(path))


def _opened(zips: Sequence[Member]) -> Iterator[Member]:
    for outer in zips:
        data = outer.read()
        try:
            inside = members(io.BytesIO(data))
        except BrokenFileError as error:
            raise error.within(outer.path) from error
        visible = (member for member in inside if not is_hidden(PurePosixPath(member.path).parts))
        yield from (replace(member, path=f"{outer.path}/{member.path}") for member in visible)
