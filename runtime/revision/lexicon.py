"""`lexicon.toml`, compiled."""

import re
import tomllib
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from vault.terms import terms

_DATA: dict[str, Any] = tomllib.loads(files("runtime.revision").joinpath("lexicon.toml").read_text("utf-8"))
_LISTS: dict[str, str] = _DATA["words"] | _DATA["kinds"]
_REFERENCE = re.compile(r"<<(\w+)>>")


def word_set(name: str) -> frozenset[str]:
    return frozenset(entry.replace("_", " ") for entry in _LISTS[name].split())


def term_set(name: str) -> frozenset[str]:
    return frozenset(terms(_LISTS[name]))


def any_of(*names: str) -> str:
    """Lists as one regular-expression group, longest entry first."""
    entries = {entry for name in names for entry in word_set(name)}
    return f"(?:{'|'.join(sorted(entries, key=lambda entry: (-len(entry), entry)))})"


def pattern(name: str) -> re.Pattern[str]:
    return re.compile(_expanded(_DATA["patterns"][name]))


def _expanded(source: str) -> str:
    def meaning(reference: re.Match[str]) -> str:
        name = reference[1]
        return any_of(name) if name in _LISTS else f"(?:{_expanded(_DATA['patterns'][name])})"

    return _REFERENCE.sub(meaning, source.replace("\n", ""))


@dataclass(frozen=True, slots=True)
class Phrasing:
    """One way to word a relation. `needs` is what must stand before it, if anything."""

    relation: str
    flags: frozenset[str]
    pattern: re.Pattern[str]
    needs: str | None


def _phrasings(table: str) -> tuple[Phrasing, ...]:
    return tuple(
        Phrasing(
            row["relation"],
            frozenset(row.get("flags", "").split()),
            re.compile(rf"(?:{_expanded(row['pattern'])})(?:(?<!\w)|(?!\w))"),
            row.get("needs"),
        )
        for row in _DATA[table]
    )


PREDICATES = _phrasings("predicates")
INVERSIONS = _phrasings("inversions")
KINDS = {word: kind for kind in _DATA["kinds"] for word in word_set(kind)}
PERSONAL_KINDS = {kind: tuple(terms(_LISTS[kind])) for kind in ("diet", "marriage")}
SLOT_CLUES = {slot: tuple(terms(row["clues"])) for slot, row in _DATA["slots"].items()}
SLOT_NOUNS = {noun: slot for slot, row in _DATA["slots"].items() for noun in terms(row["nouns"])}
QUESTIONS = {name: re.compile(_expanded(source)) for name, source in _DATA["questions"].items()}
