"""Parcels into a space: the one step of an import that writes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from api.importers.parcel import Export, Parcel, fingerprint
from runtime.journal import Entry, Imported, Journal
from runtime.journal.exports import restore
from vault.errors import InvalidInputError


@dataclass(frozen=True, slots=True)
class Tally:
    """What importing one file did."""

    name: str
    added: int
    """New memories."""
    unchanged: int
    """Messages and passages that the space held already."""
    removed: int
    """Passages of the document's earlier version, no longer recalled."""
    notes: list[str]
    """What was passed over, such as pages without text."""


def total(tallies: Sequence[Tally], name: str) -> Tally:
    added, unchanged = sum(tally.added for tally in tallies), sum(tally.unchanged for tally in tallies)
    return Tally(name, added, unchanged, sum(tally.removed for tally in tallies), [])


def store(
    journal: Journal,
    space: str,
    parcels: Sequence[Parcel],
    source: str,
    progress: Callable[[int], None],
    idempotency_key: str | None = None,
) -> list[Tally]:
    """Store each parcel in one transaction. A document replaces the last one from the same `source`."""
    tallies = []
    for index, parcel in enumerate(parcels):
        done = Imported(0, 0, 0)
        # A key stands for one transaction, so the later files of a zip each need their own.
        key = fingerprint([idempotency_key, str(index)]) if idempotency_key and index else idempotency_key
        if parcel.export:
            done = _restore(journal, space, parcel.name, parcel.export, progress)
        elif parcel.entries:
            done = journal.import_file(
                space,
                list(map(Entry, parcel.keys(), parcel.messages)),
                source=fingerprint([source, parcel.member]) if parcel.is_document else None,
                progress=progress,
                idempotency_key=key,
            )
        tallies.append(Tally(parcel.name, done.added, done.skipped, done.replaced, list(parcel.notes)))
    return tallies


def _restore(
    journal: Journal, space: str, name: str, export: Export, progress: Callable[[int], None]
) -> Imported:
    try:
        return restore(journal, export.lines, space, progress=progress)
    except InvalidInputError as error:
        raise InvalidInputError(f"{name}: {error}", param="file", code=error.code) from error
