"""The links between memories, found from either end."""

import json
from dataclasses import astuple

from vault.index.dumps import Dump, Parts
from vault.records import Link


class LinkIndex:
    def __init__(self) -> None:
        self._links: dict[str, list[Link]] = {}

    def add(self, link: Link) -> None:
        for end in (link.newer, link.older):
            self._links.setdefault(end, []).append(link)

    def remove(self, memory_id: str) -> list[Link]:
        """Drop a memory's links, and return them."""
        links = self._links.pop(memory_id, [])
        for link in links:
            self._links[link.older if link.newer == memory_id else link.newer].remove(link)
        return links

    def of(self, memory_id: str) -> list[Link]:
        return list(self._links.get(memory_id, ()))

    def repeat_of(self, memory_id: str) -> str | None:
        """A memory that repeats this one."""
        repeats = (link for link in self.of(memory_id) if link.kind == "repeats" and link.older == memory_id)
        return max((link.newer for link in repeats), default=None)

    def is_withdrawn(self, memory_id: str) -> bool:
        """Whether it was retracted, or is the retraction."""
        return any(link.kind == "retracts" for link in self._links.get(memory_id, ()))

    @property
    def nbytes(self) -> int:
        return 300 * len(self._links)

    def dump(self) -> Dump:
        return [[json.dumps(self._links, default=astuple).encode()]]

    def load(self, parts: Parts) -> None:
        self._links = {end: [Link(*link) for link in links] for end, links in json.loads(next(parts)).items()}
