"""The YAML or TOML block that opens a Markdown file."""

import json
import re
import tomllib
from dataclasses import replace
from datetime import date, datetime
from typing import Any

import yaml

from api.importers.decoding import storable
from api.importers.passages import Document, stated_title

_YAML = re.compile(r"\A\s*---\n((?:#.*\n|\n)*[\w\"'][\w \"'.-]*:(?s:.*?))\n(?:---|\.\.\.)(?:\n|\Z)")
_TOML = re.compile(r"\A\s*\+\+\+\n(.*?)\n\+\+\+(?:\n|\Z)", re.DOTALL)
_DATES = ("last_updated", "last_modified_at", "lastmod", "updated", "modified", "date")
_ADDRESSES = ("url", "canonical_url", "canonical", "permalink")
_LONGEST_BLOCK = 65_536
_METADATA_CHARS = 2000  # every passage carries a copy


def split_front_matter(text: str) -> tuple[Document, str]:
    """A document without sections, and the text after the block."""
    head = text[:_LONGEST_BLOCK]
    if not (found := _YAML.match(head) or _TOML.match(head)):
        return Document(()), text
    try:
        values = yaml.safe_load(found[1]) if found.re is _YAML else tomllib.loads(found[1])
    except (yaml.YAMLError, ValueError, RecursionError):
        return Document((), notes=["the front matter is not valid, and was left out"]), text[found.end() :]
    return (_described(values), text[found.end() :]) if isinstance(values, dict) else (Document(()), text)


def _described(values: dict[Any, Any]) -> Document:
    metadata: dict[str, Any] = {}
    notes, room = [], _METADATA_CHARS
    for key, value in values.items():
        plain = [_plain(item) for item in value[:100]] if isinstance(value, list) else _plain(value)
        if plain is not None and not (isinstance(plain, list) and None in plain):
            if (size := len(json.dumps([str(key), plain]))) > room:
                notes.append(f"the front matter's {str(key)[:40]!r} is too long, and was left out")
            else:
                metadata[storable(str(key))], room = plain, room - size
    named = {key.lower().replace("-", "_"): value for key, value in metadata.items()}
    if url := next((named[key] for key in _ADDRESSES if isinstance(named.get(key), str)), None):
        metadata["url"] = url
    document = Document((), stated_title(str(named.get("title", ""))), None, metadata, notes)
    written = next((str(named[key]) for key in _DATES if key in named), None)
    try:
        return replace(document, at=datetime.fromisoformat(written) if written else None)
    except ValueError:
        return replace(
            document, notes=[*notes, f"the date {written!r:.40} is not YYYY-MM-DD, and was not used"]
        )


def _plain(value: Any) -> Any:
    """What a filter can match: no nesting."""
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, float):
        return value if abs(value) < float("inf") else None
    return storable(value) if isinstance(value, str) else value if isinstance(value, int) else None
