"""The step to format 2 that SQL cannot take alone: what format 1 recorded of each turn becomes mentions."""

from vault.log.codec import pack, unpack
from vault.log.database import Transaction
from vault.log.mentions import MentionKind, Place, add_mentions

_PAGE = 500


def index_turns(transaction: Transaction) -> None:
    for (space,) in transaction.run("SELECT DISTINCT space FROM turns"):
        _index_space(transaction, space)
    transaction.run("ALTER TABLE turns DROP COLUMN touched")


def _index_space(transaction: Transaction, space: str) -> None:
    carried: dict[str, set[str]] = {}
    last = 0
    while rows := transaction.run(
        "SELECT seq, session, memory, reply_memory, touched, reads, result FROM turns "
        f"WHERE space = ? AND seq > ? ORDER BY seq LIMIT {_PAGE}",
        *(space, last),
    ):
        for last, session, told, reply, touched, reads, result in rows:
            read = unpack(reads)
            # Format 1 did not say which space a recalled memory is in. Its prompts held only what was cited.
            kinds: dict[tuple[str, str], MentionKind] = {
                (name, memory_id): "recalled" for name in read for memory_id in touched.split()
            }
            kinds |= {
                (each["space"], each["memory_id"]): "used" for each in unpack(result).get("citations", ())
            }
            kinds |= {(space, told): "used"} if told else {}
            kinds |= {(space, reply): "reply"} if reply else {}
            add_mentions(transaction, Place(space, session, last), kinds)
            if before := carried.setdefault(session, set()):
                statement = "UPDATE turns SET carried = ? WHERE space = ? AND seq = ?"
                transaction.run(statement, pack(sorted(before)), space, last)
            before.update(read.keys() - {space})
    transaction.run_many(
        "UPDATE sessions SET carried = ? WHERE space = ? AND session = ?",
        [(pack(sorted(names)), space, session) for session, names in carried.items() if names],
    )
