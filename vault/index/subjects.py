"""What a passage is about: its title, or the name that it opens with."""

import re
from collections.abc import Set

from vault.records import Memory
from vault.terms import terms

_HEADING = re.compile(r"[^\n:]{1,100}?(?=: |\n)|(?:\S+ ){0,11}?\S+\)(?=[.:]? )")
_QUALIFIER = re.compile(r"\s*\(.*|,.*")
_JOINERS = frozenset(
    ["of", "the", "de", "da", "del", "di", "du", "la", "le", "van", "von", "der", "bin", "al"]
)


def subject_key(name: str) -> str:
    """The index term under which the passages about a name are found."""
    return key_of(set(terms(name)))


def key_of(name_terms: Set[str]) -> str:
    return "=" + " ".join(sorted(name_terms))


def full_title(memory: Memory) -> str:
    """An imported section's "Eligibility" means little without its document's "Parental leave"."""
    own, whole = memory.title or "", memory.metadata.get("title")
    imported = memory.role == "document" and "file" in memory.metadata and isinstance(whole, str)
    return f"{whole}: {own}" if imported and whole and own and not own.startswith(str(whole)) else own


def subject_keys(memory: Memory) -> set[str]:
    opening = memory.text[:160]
    heading = _HEADING.match(opening)
    title = memory.title or (heading[0] if heading else "")
    names = (
        title,
        _QUALIFIER.sub("", title),
        _opening_name(opening),
        _opening_name(opening[heading.end() + 1 :]) if heading else "",
    )
    return {subject_key(name) for name in names if name} - {"="}


def _opening_name(text: str) -> str:
    name = []
    for word in text.split()[:10]:
        if not (word[0].isupper() or word[0].isdigit() or word in _JOINERS):
            break
        name.append(word)
        if not word[-1].isalnum() and len(word) > 3:
            break
    while name and name[-1] in _JOINERS:
        name.pop()
    return " ".join(name)
