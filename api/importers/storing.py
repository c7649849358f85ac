"""Parcels into a space: the one step of an import that writes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from api.importers.parcel import Export, Parcel, fingerprint
from runtime.store import Imported, Journal, KeyedMessage
from runtime.store.exports import restore
from runtime.store.importing import source_id
from vault.errors import InvalidInputError
from vault.log import Log, documents
from vault.log.codec import digest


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
                list(map(KeyedMessage, _keys(journal.log, space, parcel, source), parcel.messages)),
                source=_source(source, parcel.member) if parcel.is_document else None,
                progress=progress,
                idempotency_key=key,
            )
            if not parcel.is_document and _held(journal.log, space, parcel, source):
                # The file was stored as a text, and its messages take that one's place.
                text = journal.import_file(space, [], source=_source(source, parcel.member))
                done = Imported(done.added, done.skipped, text.replaced)
        tallies.append(Tally(parcel.name, done.added, done.skipped, done.replaced, list(parcel.notes)))
    return tallies


def plan(log: Log, space: str, parcels: Sequence[Parcel], source: str) -> list[Tally]:
    """What `store` would do."""
    tallies = []
    for parcel in parcels:
        wanted = [digest(key) for key in _keys(log, space, parcel, source)]
        known = len(log.memories.known_keys(space, wanted))
        if parcel.export:
            known = len(log.memories.known_ids(space, parcel.export.memory_ids))
        alone = documents.held_alone(log.database, space, document_id(source, parcel.member))
        removed = len(alone.keys() - wanted) if parcel.entries else 0
        tallies.append(Tally(parcel.name, parcel.size - known, known, removed, list(parcel.notes)))
    return tallies


def document_id(source: str, member: str = "") -> str:
    return source_id(_source(source, member))


def _source(source: str, member: str) -> str:
    return fingerprint([source, member])


def _held(log: Log, space: str, parcel: Parcel, source: str) -> set[str]:
    return documents.import_keys(log.database, space, document_id(source, parcel.member))


def _keys(log: Log, space: str, parcel: Parcel, source: str) -> list[str]:
    """A passage that the document already holds under its first identity keeps that."""
    if not (held := _held(log, space, parcel, source)):
        return parcel.keys()
    pairs = zip(parcel.keys(first=True), parcel.keys(), strict=True)
    return [old if digest(old) in held else new for old, new in pairs]


def _restore(
    journal: Journal, space: str, name: str, export: Export, progress: Callable[[int], None]
) -> Imported:
    try:
        return restore(journal, export.lines, space, progress=progress)
    except InvalidInputError as error:
        raise InvalidInputError(f"{name}: {error}", param="file", code=error.code) from error
