"""Writing spaces out as JSONL, and restoring them so that they give the same answers."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, fields
from itertools import groupby, islice
from typing import Any

from runtime.config import RuntimeConfig
from runtime.config.sources import apply_settings
from runtime.store import export_format as form
from runtime.store.browsing import scan
from runtime.store.facts import fact_source
from runtime.store.importing import Imported, Progress, ingest_in_steps
from runtime.store.inputs import check_name
from runtime.store.journal import Journal
from runtime.store.retry import retry_on_conflict
from runtime.store.setups import describe, ingest_settings
from runtime.understand.clock import in_utc
from vault.errors import InvalidInputError
from vault.log import Log, lineage
from vault.log.writes import Addition
from vault.records import Link, Memory, Version

_HEADER = re.compile(rf'\W*"format"\s*:\s*"{form.MARKER}"'.encode())
_PAGE = 500


@dataclass
class _Contents:
    """One space's part of a file. `config` is what the next memory will be ingested under."""

    config: RuntimeConfig
    memories: dict[str, tuple[RuntimeConfig, form.MemoryLine]] = field(default_factory=dict)
    versions: list[Version] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    documents: list[form.DocumentLine] = field(default_factory=list)
    message_hashes: dict[str, str] = field(default_factory=dict)
    mentions: list[lineage.Mention] = field(default_factory=list)


def export(log: Log, spaces: Sequence[str], progress: Progress | None = None) -> Iterator[str]:
    """The lines of a file that holds the spaces' live memories and facts, in the order they were stored."""
    yield form.header()
    records = 0
    for space in spaces:
        for line in _space_lines(log, space):
            yield form.write_line(line)
            records += 1
            if progress and line.type == "memory":
                progress(1)
    yield form.write_line(form.EndLine(records=records))


def _space_lines(log: Log, space: str) -> Iterator[form.ExportLine]:
    for settings, rows in groupby(scan(log, space), lambda row: ingest_settings(log.setups.get(row.setup))):
        yield form.IngestLine(space=space, settings=settings)
        while page := list(islice(rows, _PAGE)):
            for row in page:
                yield form.MemoryLine.model_construct(
                    space=space, source=row.source, import_key=row.import_key, **_said(row.memory)
                )
            for version in log.memories.earlier(space, [row.memory.id for row in page]):
                yield form.VersionLine.model_construct(space=space, **_said(version))
    for link in log.memories.links(space):
        yield form.LinkLine(space=space, kind=link.kind, newer=link.newer, older=link.older)
    for source, keys in log.memories.documents(space).items():
        yield form.DocumentLine(space=space, source=source, import_keys=keys)
    for key, value in log.message_hashes.all(space):
        yield form.MessageHashLine(space=space, key=key, value=value)
    for mention in lineage.read(log.database, space):
        yield form.MentionLine(space=space, **asdict(mention))


def _said(memory: Memory) -> dict[str, Any]:
    said = {each.name: getattr(memory, each.name) for each in fields(memory)}
    return said | {"metadata": memory.metadata or None, "offset": memory.offset or None}


def is_export(head: bytes) -> bool:
    """Whether a file that starts with these bytes is an export."""
    return _HEADER.match(head) is not None


def restore(
    journal: Journal, lines: Iterable[str], space: str | None = None, *, progress: Progress | None = None
) -> Imported:
    """Restore into `space`, or else into the spaces that the file names. Restoring again adds nothing.

    The whole file is checked before anything is stored, and each space is one transaction.
    """
    found = _read(lines, journal.config)
    if space is not None:
        found = _choose(found, check_name(space, "space"))
    results = [_restore_space(journal, name, contents, progress) for name, contents in found.items()]
    return Imported(sum(each.added for each in results), sum(each.skipped for each in results), 0)


def _read(lines: Iterable[str], config: RuntimeConfig) -> dict[str, _Contents]:
    found: dict[str, _Contents] = {}
    for number, line in form.read_lines(lines):
        try:
            _take(found.setdefault(line.space, _Contents(config)), line)
        except InvalidInputError as error:
            raise InvalidInputError(f"line {number}: {error}") from None
    return found


def _take(contents: _Contents, line: form.ExportLine) -> None:
    match line:
        case form.IngestLine():
            contents.config = apply_settings(contents.config, ingest_settings({"settings": line.settings}))
        case form.MemoryLine():
            if line.id in contents.memories:
                raise InvalidInputError(f"the id {line.id} is used twice")
            line.at = in_utc(line.at)
            if line.role == "fact":
                line.source = fact_source(check_name(line.ref or "", "a fact's ref"))
            contents.memories[line.id] = contents.config, line
        case form.VersionLine():
            line.at = in_utc(line.at)
            contents.versions.append(Version.of(_memory(line), in_utc(line.replaced_at)))
        case form.LinkLine():
            contents.links.append(Link(line.kind, line.newer, line.older))
        case form.DocumentLine():
            contents.documents.append(line)
        case form.MessageHashLine():
            contents.message_hashes[line.key] = line.value
        case form.MentionLine():
            contents.mentions.append(lineage.Mention(line.session, line.turn, line.memory, line.kind))


def _choose(found: dict[str, _Contents], space: str) -> dict[str, _Contents]:
    if space in found:
        return {space: found[space]}
    found = {name: contents for name, contents in found.items() if contents.memories} or found
    if len(found) > 1:
        raise InvalidInputError(
            f"this export holds {len(found)} spaces and none is named {space!r}. Import into one of its own "
            "names, or export a single space with --space",
            param="space",
        )
    return {space: found.popitem()[1]} if found else {}


@retry_on_conflict
def _restore_space(journal: Journal, space: str, contents: _Contents, progress: Progress | None) -> Imported:
    log = journal.log
    keys = [line.import_key for _, line in contents.memories.values() if line.import_key]
    known_ids = log.memories.known_ids(space, list(contents.memories))
    known_keys = log.memories.known_keys(space, keys)
    new = {
        memory_id: (config, line)
        for memory_id, (config, line) in contents.memories.items()
        if memory_id not in known_ids and line.import_key not in known_keys
    }
    skipped = len(contents.memories) - len(new)
    if progress:
        progress(skipped)
    additions = list(_ingest(journal, new.values(), progress))
    if additions or contents.message_hashes:
        with log.write(space) as write:
            write.add_message_hashes(contents.message_hashes)
            write.expect_new_ids(list(new))
            write.expect_keys(keys, known_keys)
            write.retire_sources(
                [line.source for _, line in new.values() if line.source and line.role == "fact"]
            )
            write.add(
                additions, [link for link in contents.links if link.newer in new or link.older in new], None
            )
            write.restore_versions([version for version in contents.versions if version.id in new])
            replied = {each.session for each in contents.mentions if each.memory in new}
            write.restore_mentions([each for each in contents.mentions if each.session in replied])
            for document in contents.documents if additions else ():
                write.extend_document(document.source, document.import_keys)
    return Imported(len(new), skipped, 0)


def _ingest(
    journal: Journal, memories: Iterable[tuple[RuntimeConfig, form.MemoryLine]], progress: Progress | None
) -> Iterator[Addition]:
    embedder = journal.models.embedder
    for config, group in groupby(memories, lambda pair: pair[0]):
        lines = [line for _, line in group]
        setup = journal.log.setups.save(describe(config, journal.models))
        ingested = ingest_in_steps([_memory(line) for line in lines], config, embedder, progress)
        for line, each in zip(lines, ingested, strict=True):
            yield Addition(each.episode, setup, embedder.identity, line.source, line.import_key)


def _memory(line: form.MemoryFields) -> Memory:
    metadata = line.metadata or {}
    return Memory(
        line.id,
        line.text,
        line.at,
        line.speaker,
        line.role,
        line.session,
        line.ref,
        line.title,
        metadata,
        line.offset or 0,
    )
