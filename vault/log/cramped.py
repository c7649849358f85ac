"""Erasing on a full disk: with the reserve, and piece by piece where one transaction will not fit in it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from vault.errors import StorageError
from vault.log.log import Log
from vault.log.receipts import Receipt
from vault.log.retention import drop_turns
from vault.log.targets import Finder, Target

T = TypeVar("T")

_FIRST_PIECE = 512


def erase_with_room(log: Log, space: str, find: Finder, receipt: Receipt | None, changed: set[str]) -> bool:
    """Whether there was anything to erase. `changed` gains each space that lost a memory."""

    def erase(find: Finder, receipt: Receipt | None = None) -> bool:
        with log.erase() as erasure:
            found = erasure.erase(find)
            erasure.acknowledge(space, receipt, found)
            changed.update(erasure.spaces)
        return found

    whole = partial(erase, find, receipt)
    if (found := _if_it_fits(whole)) is not None:
        return found
    with log.database.spending_reserve():
        if (found := _if_it_fits(whole)) is not None:
            return found
        target = find(log.database) or Target(space)
        statement = "SELECT seq FROM turns WHERE space = ? AND session = ? ORDER BY seq"
        turns = [seq for name in target.sessions for (seq,) in log.database.run(statement, space, name)]
        # The last of each is left for the delete itself, which must still find its target.
        _in_pieces(turns[:-1], partial(drop_turns, log, space))
        _in_pieces(target.memories[:-1], lambda ids: erase(lambda _: Target(space, tuple(ids))))
        return whole()


def _in_pieces(items: Sequence[T], act: Callable[[Sequence[T]], object]) -> None:
    done, size = 0, _FIRST_PIECE
    while piece := items[done : done + size]:
        try:
            act(piece)
            done += size
        except StorageError as error:
            if error.code != "disk_full" or size == 1:
                raise
            size //= 2


def _if_it_fits(erase: Callable[[], bool]) -> bool | None:
    try:
        return erase()
    except StorageError as error:
        if error.code != "disk_full":
            raise
        return None
