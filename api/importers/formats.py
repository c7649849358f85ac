"""A file as it arrives: one on its own, or a zip of several."""

import io
from collections.abc import Sequence
from dataclasses import replace

from api.importers.archive import Member, members, pack
from api.importers.bundles import slack_users, zip_contents
from api.importers.chats.slack import people
from api.importers.decoding import decode, storable
from api.importers.jsontext import parse_values
from api.importers.office import xml_parts
from api.importers.parcel import Parcel, UnsupportedFileError, inside
from api.importers.readers import OFFICE, SUFFIXES, ZIP, read_one
from api.importers.reading import Allowance, Options
from runtime.config import RuntimeConfig


def read_file(data: bytes, name: str, config: RuntimeConfig, options: Options | None = None) -> list[Parcel]:
    """A parcel for the file, or one for each file in a zip. Raises `BrokenFileError`."""
    name, allowance, options = storable(name), Allowance(config), options or Options()
    with inside(name):
        if _is_zip(data, name) and not _is_office(data, name):
            return _read_zip(zip_contents(io.BytesIO(data), SUFFIXES, allowance), allowance, options)
        return [read_one(data, name, allowance, options, {})]


def slimmed(data: bytes, name: str, config: RuntimeConfig) -> bytes | None:
    """A zip or an Office file without its pictures, which reads the same. None for other files."""
    if not _is_zip(data, name):
        return None
    if _is_office(data, name):
        return pack(xml_parts(data, Allowance(config)))
    return pack(zip_contents(io.BytesIO(data), SUFFIXES, Allowance(config)))


def _is_zip(data: bytes, name: str) -> bool:
    return data.startswith(ZIP) or name.lower().endswith(".zip")


def _is_office(data: bytes, name: str) -> bool:
    marks = ("[Content_Types].xml", "mimetype")
    return name.lower().endswith(OFFICE) or any(member.path in marks for member in members(io.BytesIO(data)))


def _read_zip(contents: Sequence[Member], allowance: Allowance, options: Options) -> list[Parcel]:
    for member in contents:
        if not member.path.lower().endswith((*OFFICE, ".pdf", ".mbox")):
            with inside(member.path):
                allowance.check_bytes(member.size)
    lists = {slack_users(member.path) for member in contents}
    names: dict[str | None, dict[str, str]] = {}
    parcels = []
    for done, member in enumerate(sorted(contents, key=lambda member: member.path not in lists), 1):
        data, path = member.read(), storable(member.path)
        placed = Options(path, options.base_url, options.date_order)
        try:
            with inside(path):
                if member.path in lists:
                    names[member.path] = people(parse_values(decode(data), allowance)[0][1])
                    continue
                parcel = read_one(data, path, allowance, placed, names.get(slack_users(member.path), {}))
            parcels.append(replace(parcel, member=member.path))
        except UnsupportedFileError as error:
            parcels.append(Parcel(path, notes=[f"skipped: {error.cause}"]))
        options.progress(done / len(contents))
    if not any(parcel.size for parcel in parcels):
        raise UnsupportedFileError("the zip holds no conversations.json and no documents")
    return parcels
