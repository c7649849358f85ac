"""Turning a client's resent history into one turn, with each user message stored once.

The protocol has no message ids, so messages are known by hashes, kept with the space. They hold no
text and outlive erasure, which is why an erased message does not come back when it is resent.

The same messages in the same order count as a retry. A repeated question is answered afresh. A repeated
statement makes no turn, and its `turn_id` is null, unless it is sent with no history after a later one
revised it: that changes the fact back. If a history arrives in no known session, its previous question is
run as a turn first, so that a follow-up resolves.

- `said:<text>`: the session in which this text was last sent, wherever it stood.
- `turn:<chain>`: the session of the conversation whose user messages so far hash to `chain`.
- `kept:<chain>`: that conversation's last message was stored; the value is its memory's id.
- `private:<text>`: this text was said off the record.
- `next:<session>`: a conversation went on from the session's first message.
"""

import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, partial

from api.openai.said import Said
from api.openai.unlogged import without_turn
from fieldwalk.values import Message, TurnResult
from runtime.chat import ChatRuntime, take_turn
from runtime.ingest.revisions import Revisions
from runtime.understand.acts import Utterance, split_turn, understand
from runtime.understand.request import TurnRequest
from vault.errors import ConflictError, NotFoundError
from vault.records import Memory

NO_MEMORY = "-"
GREETING_WORDS = 3
NOTED = "Noted."
ERASED = "That message was erased earlier, so I have not stored it again. Reword it to have it remembered."

Split = Callable[[str], Utterance]


@dataclass(frozen=True, slots=True)
class Taken:
    """`repeated` is true for a retry or a regeneration. A repeated statement makes no turn, so has no id.

    `private` says that a message of the conversation was off the record, which any reply may repeat.
    """

    result: TurnResult
    repeated: bool
    private: bool = False


def take_last(runtime: ChatRuntime, request: TurnRequest, said: Sequence[Said]) -> Taken:
    """Run `request`, which is the last of `said`, after storing any earlier statement not yet seen."""
    store = runtime.journal.log.message_hashes
    split = cache(partial(split_turn, models=runtime.journal.models))
    *earlier, last = said
    keys = [f"said:{s.digest}" for s in earlier] + [f"turn:{s.chain}" for s in said[-2:]]
    private = [f"private:{s.digest}" for s in said]
    hashes = store.get(request.space, [*keys, *private, f"kept:{last.chain}"])
    known = request.session or _known_session(runtime, request.space, said, hashes, split)
    request = replace(request, session=known or uuid.uuid4().hex)
    unseen = [s for s in earlier if f"said:{s.digest}" not in hashes]
    news = _store_statements(runtime, request, unseen, split) if request.remember else {}
    if earlier and (not known or earlier[-1] in unseen):
        previous = earlier[-1]
        just_stored = f"kept:{previous.chain}" in news
        _catch_up(runtime, request, previous, split(previous.text), just_stored=just_stored)
    utterance = understand(request, runtime.journal.models)
    news |= _if_private(last, utterance)
    taken = _run(runtime, request, utterance, last, hashes.get(f"kept:{last.chain}"), alone=not earlier)
    session = taken.result.session
    news |= {f"said:{s.digest}": session for s in (*unseen, last)} | {f"turn:{last.chain}": session}
    if request.remember and not taken.repeated:
        news[f"kept:{last.chain}"] = taken.result.memory_id or NO_MEMORY
    if len(earlier) == 1:
        news[f"next:{session}"] = last.chain
    store.put(request.space, news)
    return replace(taken, private=any(key in hashes or key in news for key in private))


def _if_private(said: Said, utterance: Utterance) -> dict[str, str]:
    return {f"private:{said.digest}": NO_MEMORY} if utterance.voice == "private" else {}


def _known_session(
    runtime: ChatRuntime, space: str, said: Sequence[Said], hashes: Mapping[str, str], split: Split
) -> str | None:
    """The session that this conversation was in. Its last message may be new, and its start cut off."""
    *earlier, last = said
    own = hashes.get(f"turn:{last.chain}")
    if not earlier:
        return own if hashes.get(f"kept:{last.chain}", NO_MEMORY) != NO_MEMORY else None
    session = own or hashes.get(f"turn:{earlier[-1].chain}") or hashes.get(f"said:{earlier[-1].digest}")
    if session and not own and len(earlier) == 1 and _is_common_opener(split(earlier[0].text)):
        return None if _was_continued(runtime, space, session) else session
    return session


def _is_common_opener(utterance: Utterance) -> bool:
    """Unrelated chats often start alike, with a greeting or a question, and must not share a session."""
    return len(utterance.tells.split()) <= GREETING_WORDS


def _store_statements(
    runtime: ChatRuntime, request: TurnRequest, unseen: Sequence[Said], split: Split
) -> dict[str, str]:
    """Store what was told before Fieldwalk joined the conversation, and return the hashes for it."""
    hashes: dict[str, str] = {}
    for said in unseen:
        utterance = split(said.text)
        hashes |= _if_private(said, utterance)
        if utterance.keeps and utterance.voice != "own":  # only a turn retracts, or marks what was supposed
            told = replace(
                request, text=said.text, speaker=said.speaker, history=(), idempotency_key=said.write_key()
            )
            with _unless_stored():
                hashes[f"kept:{said.chain}"] = (
                    take_turn(runtime.journal, told, utterance).memory_id or NO_MEMORY
                )
        elif utterance.keeps:
            message = Message(said.text, speaker=said.speaker, session=request.session)
            with _unless_stored():
                ids = runtime.remember([message], space=request.space, idempotency_key=said.write_key())
                hashes[f"kept:{said.chain}"] = ids[0]
    return hashes


def _catch_up(
    runtime: ChatRuntime, request: TurnRequest, previous: Said, utterance: Utterance, *, just_stored: bool
) -> None:
    """Ask the previous question in a session that has not heard it, so that a follow-up resolves.

    One that holds a fact and is not new may have been erased, and must not return to the log as a turn.
    """
    if utterance.asks and (just_stored or not utterance.grants):
        asked = replace(request, text=utterance.asks, speaker=previous.speaker, remember=False, history=())
        take_turn(runtime.journal, asked)


def _run(
    runtime: ChatRuntime,
    request: TurnRequest,
    utterance: Utterance,
    said: Said,
    kept: str | None,
    *,
    alone: bool,
) -> Taken:
    """What a repeat tells is kept out of the new turn, or the log would hold it past an erasure."""
    if not utterance.keeps:
        return Taken(take_turn(runtime.journal, request, utterance), repeated=kept is not None)
    memory = _memory(runtime, request.space, kept)
    if kept is None or (alone and memory and _changes_back(runtime, request, memory)):
        with _unless_stored():
            return Taken(
                take_turn(runtime.journal, replace(request, idempotency_key=said.write_key(kept)), utterance),
                repeated=False,
            )
    erased = kept not in (None, NO_MEMORY) and memory is None
    if utterance.asks and not (erased and utterance.grants):
        return Taken(
            take_turn(runtime.journal, replace(request, text=utterance.asks, remember=False)), repeated=True
        )
    return Taken(without_turn(runtime, request, ERASED if erased else NOTED, kept), repeated=True)


@contextmanager
def _unless_stored() -> Iterator[None]:
    """A receipt under the write's key proves that another request stored it. Other conflicts do not."""
    try:
        yield
    except ConflictError as conflict:
        if conflict.code not in ("idempotency_key_reused", "erased"):
            raise


def _memory(runtime: ChatRuntime, space: str, memory_id: str | None) -> Memory | None:
    try:
        return runtime.journal.memory(space, memory_id) if memory_id else None
    except NotFoundError:
        return None


def _changes_back(runtime: ChatRuntime, request: TurnRequest, memory: Memory) -> bool:
    """Whether a message with no history, identical to `memory`, says it anew after it was revised.

    If a conversation went on from that message, this is a regeneration of its first reply instead.
    """
    if _was_continued(runtime, request.space, memory.session):
        return False
    with runtime.journal.open_view(request.space, None) as inputs:
        versions = Revisions(inputs.vaults[0], inputs.models).history(memory)
    return bool(versions) and versions[-1].id != memory.id


def _was_continued(runtime: ChatRuntime, space: str, session: str | None) -> bool:
    return bool(runtime.journal.log.message_hashes.get(space, [f"next:{session}"]))
