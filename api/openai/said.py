"""A user's messages, known by their hashes since the protocol gives them no ids."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from runtime.store.viewer import viewer


@dataclass(frozen=True, slots=True)
class Said:
    """A user's message. `digest` hashes it alone; `chain` hashes it with those before it."""

    text: str
    speaker: str | None
    digest: str
    chain: str

    def write_key(self, replacing: str | None = None) -> str:
        """Hashes are written after the turn; this key is written with it, and covers the time between."""
        return f"openai:{self.chain}:{replacing or ''}"


def chained(messages: Sequence[tuple[str, str | None]], session: str | None) -> list[Said]:
    """Hash (text, speaker) pairs. Replies are left out, since clients trim and edit them.

    A key that sees only its own turns gets hashes of its own, so that it never joins another key's session.
    """
    said, chain = [], _hash(session or "")
    owner = "" if viewer().all_turns else f"{viewer().key_id}\0"
    for text, speaker in messages:
        digest = _hash(f"{owner}{speaker or ''}\n{text.strip()}")
        chain = _hash(chain + digest)
        said.append(Said(text, speaker, digest, chain))
    return said


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]
