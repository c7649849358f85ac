"""Links revisions to what they replace, and repeats to one another.

Recall shows only the newest of a chain of repeats. Each stays a memory with its own date, and a question
that names that date finds it. A revision's link keeps a correction within reach after many newer messages
have used the same words. Links are logged with the write, so restarts, replicas and replay see the same.
"""

from collections.abc import Sequence
from itertools import pairwise

from runtime.ingest.critic import rarest_known
from runtime.ingest.revisions import Revisions
from runtime.models import Models
from vault.records import Link, Memory
from vault.store import VaultStore
from vault.terms import terms, words

_PASSAGES_READ = 16
_ONE_CLAIM = 80
_CHARACTERS_READ = 1000
# With one of these the same words can say something else each time.
_POINTING = frozenset(["he", "she", "they", "it", "him", "her", "them", "he's", "she's", "they're", "it's"])

Wording = tuple[str | None, ...]


def wording_of(memory: Memory) -> Wording | None:
    """Equal for repeats: one voice, the same words. None for what must not be folded."""
    said = words(memory.text)
    if memory.role not in ("user", "assistant") or len(said) < 3 or not _POINTING.isdisjoint(said[:2]):
        return None
    signs = "".join(character for character in memory.text[:_CHARACTERS_READ] if character in "+-<>$€£%#")
    return memory.role, memory.speaker, memory.title, signs, " ".join(said)


def occurrences(memory: Memory, wording: Wording, vault: VaultStore) -> list[Memory]:
    """The stored memories with this wording that are not yet folded, in log order."""
    rarest = rarest_known(set(terms(memory.text[:_CHARACTERS_READ])), vault)
    size = len(memory.text)
    holders = {m.id: m for m, _, _ in vault.holding(rarest, _PASSAGES_READ)} if rarest else {}
    return [
        other
        for other in reversed(holders.values())
        if abs(len(other.text) - size) <= 3 and wording_of(other) == wording and not _is_folded(other, vault)
    ]


def _is_folded(memory: Memory, vault: VaultStore) -> bool:
    return any(link.kind == "repeats" and link.older == memory.id for link in vault.links(memory.id))


def repeat_links(marked: Sequence[Memory], incoming: Sequence[Memory], vault: VaultStore) -> list[Link]:
    """Chains by date the occurrences of each marked wording: those stored, and those about to be."""
    wordings = {wording: memory for memory in marked if (wording := wording_of(memory))}
    groups = {wording: occurrences(memory, wording, vault) for wording, memory in wordings.items()}
    for memory in incoming:
        if (wording := wording_of(memory)) in groups:
            groups[wording].append(memory)
    return [
        Link("repeats", newer.id, older.id)
        for group in groups.values()
        for older, newer in pairwise(sorted(group, key=lambda memory: memory.at))
    ]


def revision_links(memories: Sequence[Memory], vault: VaultStore, models: Models) -> list[Link]:
    """For short stored memories, since a mark covers all that one says. A late one can be the older end."""
    revisions = Revisions(vault, models)
    links = dict.fromkeys(
        link for memory in memories if _is_short(memory) for link in revisions.links(memory)
    )
    return [
        link for link in links if link not in vault.links(link.newer) and _is_short(vault.get(link.older))
    ]


def _is_short(memory: Memory | None) -> bool:
    return memory is not None and len(memory.text) <= _ONE_CLAIM
