"""A recorded turn as the viewer may see it: without what came from spaces that they may not read."""

from dataclasses import dataclass, replace

from runtime.store.turn_records import as_replied
from runtime.store.viewer import viewer
from vault.log import Log, traces
from vault.log.mentions import used_by
from vault.log.turns import Json, LoggedTurn

WITHHELD = "This reply is withheld, because it drew on a space that your key may not read."


@dataclass(frozen=True, slots=True)
class Shown:
    """`trace` is None if nothing is withheld, so that the stored one is read only where it is wanted."""

    turn: LoggedTurn
    trace: Json | None = None

    @property
    def withheld(self) -> bool:
        return self.trace is not None


def find_shown(log: Log, space: str, turn_id: str) -> Shown | None:
    """None also for another's turn, where the viewer sees only their own."""
    turn = log.turns.get(space, turn_id)
    return shown(log, space, turn) if turn and viewer().sees_turns_of(turn.author) else None


def shown(log: Log, space: str, turn: LoggedTurn) -> Shown:
    may_read = viewer().may_read
    if all(map(may_read, (*turn.reads, *turn.carried))):
        return Shown(turn)
    trace = log.turns.trace(space, turn.id)
    named = {*traces.named(trace), *traces.named(turn.result)}
    ids = sorted({memory_id for _, memory_id in named})
    readable = {each for name in filter(may_read, turn.reads) for each in log.memories.known_ids(name, ids)}
    hidden = {each for owner, each in named if each not in readable or (owner and not may_read(owner))}
    carried = traces.carried_words(turn.request, turn.result, trace)
    drew_on_hidden = (
        any(memory_id in hidden for _, memory_id in used_by(turn.result, trace, turn.prompted))
        or (turn.prompted and not all(map(may_read, turn.carried)))
        or carried & traces.spoken_words(turn.result)
    )
    if drew_on_hidden and not turn.erased:
        result = traces.stripped(turn.result) | {"outcome": as_replied(turn)["outcome"], "surface": WITHHELD}
        turn = replace(turn, result=result, reply=None)
    # The empty id names no memory, and has unknown keys dropped even where the trace names none.
    return Shown(turn, traces.redacted(trace, {"", *hidden}, carried))
