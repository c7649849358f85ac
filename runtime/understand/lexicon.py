"""The word lists of `lexicon.toml`."""

import tomllib
from importlib.resources import files

_LISTS: dict[str, str] = tomllib.loads(
    files("runtime.understand").joinpath("lexicon.toml").read_text("utf-8")
)


def word_set(name: str) -> frozenset[str]:
    """A list's entries. An underscore in the file stands for a space."""
    return frozenset(entry.replace("_", " ") for entry in _LISTS[name].split())


def any_of(name: str) -> str:
    """A list as a regular-expression group, longest entry first."""
    return f"(?:{'|'.join(sorted(word_set(name), key=lambda entry: (-len(entry), entry)))})"
