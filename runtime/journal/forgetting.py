"""Deletes. Once one returns, the text is in no file of the data folder and in no index of this process."""

from collections.abc import Callable
from typing import TypeVar

from runtime.journal.browsing import no_such_memory
from runtime.journal.core import Core
from runtime.journal.facts import fact_source, no_such_fact
from runtime.journal.retry import retry_on_conflict
from vault.log.erasure import Erasure

T = TypeVar("T")


class Forgetting(Core):
    def forget(self, space: str, memory_id: str) -> None:
        if not self._erase(lambda erasure: erasure.memory(space, memory_id)):
            raise no_such_memory()

    def delete_fact(self, space: str, key: str) -> None:
        """Erase a fact with all its earlier values."""
        if not self._erase(lambda erasure: erasure.source(space, fact_source(key))):
            raise no_such_fact()

    def forget_session(self, space: str, session: str) -> None:
        """Erase a session's turns, its state and the memories said in it."""
        self._erase(lambda erasure: erasure.session(space, session))

    def forget_space(self, space: str) -> None:
        self._erase(lambda erasure: erasure.space(space))

    @retry_on_conflict
    def _erase(self, erase: Callable[[Erasure], T]) -> T:
        with self.log.erase() as erasure:
            found = erase(erasure)
        self.loaded.purge(erasure.spaces)
        return found
