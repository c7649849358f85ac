"""Listing what a filter selects. The vault finds the memories, so the log is not read from end to end."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from vault.filtered import FilteredVault
from vault.log import Log
from vault.log.memories import Listed, Position
from vault.selection import Selection
from vault.spaces import Spaces


def scan_selected(
    log: Log,
    loaded: Spaces,
    space: str,
    selection: Selection,
    after: Position | None,
    step: int,
    *,
    back: bool,
) -> Iterator[Listed]:
    """The vault is held for one step at a time."""
    while True:
        with loaded.open([space]) as (view,):
            nearest = next((row.memory.id for row in log.memories.page(space, after, 1, back=back)), None)
            # What the vault lacks was stored a moment ago, and so lies beyond its end.
            known = nearest is not None and view.vault.get(nearest) is not None
            if not known and not (nearest and back):
                return
            selected = FilteredVault(view.vault, selection).onward(nearest if known else None, back=back)
            memories = list(islice(selected, step))
        # Each as the vault had it, since the log may by now hold a version that is not selected.
        places = {row.memory.id: row for row in log.memories.places(space, [each.id for each in memories])}
        rows = [replace(places[each.id], memory=each) for each in memories if each.id in places]
        yield from rows
        if len(memories) < step:
            return
        after = rows[-1].position if rows else after
