"""The versions of the facts in one memory."""

from runtime.revision.lookup import Revisions
from vault.records import Memory
from vault.store import VaultStore

_CHARACTERS_READ = 4000


def history(memory: Memory, vault: VaultStore) -> list[Memory]:
    """What a memory replaced, itself, and what replaced it, oldest first. Empty if nothing changed."""
    revisions = Revisions(vault)
    claims = revisions.reader.claims(memory, 0, _CHARACTERS_READ)
    versions = sorted(
        (v for claim in claims for v in revisions.chain(claim)), key=lambda version: version.when
    )
    memories = list({version.memory.id: version.memory for version in versions}.values())
    return memories if len(memories) > 1 else []
