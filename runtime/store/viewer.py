"""On whose behalf the journal works. The server sets it once a request, so that no route can forget it."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from vault.log.turns import Session


@dataclass(frozen=True, slots=True, kw_only=True)
class Viewer:
    """Each of `spaces` is a name, or a prefix followed by `*`. The default sees everything."""

    key_id: str | None = None
    spaces: tuple[str, ...] = ("*",)
    all_turns: bool = True

    def may_read(self, space: str) -> bool:
        return any(space.startswith(own[:-1]) if own.endswith("*") else space == own for own in self.spaces)

    def sees_turns_of(self, author: str | None) -> bool:
        return self.all_turns or author == self.key_id

    def resume(self, session: Session) -> Session:
        """The session as this viewer may go on with it: afresh, if it holds words not theirs to see."""
        if not session.last_turn:
            return Session(author=self.key_id)
        if self.sees_turns_of(session.author) and all(map(self.may_read, session.carried)):
            return session
        return Session(session.epoch + 1, session.last_turn, author=self.key_id)


_EVERYTHING = Viewer()
_current: ContextVar[Viewer] = ContextVar("viewer", default=_EVERYTHING)


def viewer() -> Viewer:
    return _current.get()


@contextmanager
def viewing_as(who: Viewer) -> Iterator[None]:
    token = _current.set(who)
    try:
        yield
    finally:
        _current.reset(token)
