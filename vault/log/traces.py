"""Taking memories out of a recorded turn, for an erasure or for a caller who may not read them.

A dict that names a memory belongs to that memory, at any depth. Text outside such dicts is loose: it comes
from the question, or from what the session carried into it. A key that is not classed here is dropped with
the first memory that goes, since nothing says whose words it holds.
"""

from collections.abc import Collection, Iterator, Mapping, Set
from typing import Any

from vault.terms import STOP_WORDS, terms, words

_PLAIN = (str, int, float, type(None))
_WORDLESS = frozenset({"dialogue", "gate_signals", "support", "ingest"})  # the middle two are format 1's
_PRUNED_BY_ITEM = frozenset({"steps", "superseded", "briefing"})
_OF_A_STEP = frozenset({"reason", "why", "from_memory", "names", "uncovered"})
_KEPT_OF_RESULT = ("outcome", "recall_calls", "gate", "timings_ms")


def named(value: Any) -> Iterator[tuple[str | None, str]]:
    """(space if stated, id) for each memory that a part of a trace names."""
    if isinstance(value, Mapping):
        yield from _owners(value)
        value = list(value.values())
    if isinstance(value, list | tuple):
        for each in value:
            if not isinstance(each, _PLAIN):
                yield from named(each)


def redacted(trace: Mapping[str, Any], hidden: Collection[str], carried: Set[str]) -> dict[str, Any]:
    """The trace without the `hidden` memories, and without the keys whose loose text has a `carried` word."""
    kept = {}
    for key, value in trace.items():
        if key in _WORDLESS:
            kept[key] = value
        elif key == "reading":
            kept[key] = [each for each in value if not _rests_on(each, hidden, carried)]
        elif _belongs(value, hidden) or (carried and carried & loose_words(value)):
            continue
        elif key in _PRUNED_BY_ITEM:
            kept[key] = _pruned(value, hidden)
        elif not hidden or (key == "fields" and not _names_any(value, hidden)):
            kept[key] = value
    return kept


def operands(result: Mapping[str, Any], trace: Mapping[str, Any]) -> set[str]:
    """The memories behind each answer that the reply gives and that no citation holds as it stands."""
    quotes = [each["quote"] for each in result.get("citations", ())]
    return {
        span["memory_id"]
        for each in trace.get("reading", ())
        if each["answer"] and each["answer"] in result.get("surface", "")
        if each["working"] or not any(each["answer"] in quote for quote in quotes)
        for span in each["spans"]
    }


def stripped(result: Mapping[str, Any]) -> dict[str, Any]:
    """A result without its words. The hash goes too: it would confirm a guess at them."""
    return {key: result[key] for key in _KEPT_OF_RESULT} | {"trace_hash": ""}


def carried_words(request: Mapping[str, Any] | None, result: Mapping[str, Any], trace: Any) -> set[str]:
    """The words that the question gained: from the session's earlier turns, or by being respelled."""
    gained = loose_words(trace["fields"]) if "fields" in trace else spoken_words(result)
    return gained - asked_words(request)


def asked_words(request: Mapping[str, Any] | None) -> set[str]:
    return words_of(f"{request['text']} {request['speaker'] or ''}") if request else set()


def spoken_words(result: Mapping[str, Any]) -> set[str]:
    """The words of an extractive reply that its citations do not account for."""
    if result["outcome"] == "noted":
        return set()
    cited = [each for citation in result.get("citations", ()) for each in citation.values()]
    return words_of(result.get("surface", "")) - loose_words(cited)


def loose_words(value: Any) -> set[str]:
    return words_of(" ".join(_loose(value)))


def words_of(text: str) -> set[str]:
    """Words and their stems. A stop word counts where it has a capital, as the name Will has."""
    capitals = words(" ".join(word for word in text.split() if len(word) > 1 and word[0].isupper()))
    return {*terms(text), *capitals, *(word for word in words(text) if word not in STOP_WORDS)}


def _loose(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping) and "memory_id" not in value:
        for key, each in value.items():
            # A field's terms are the keys of their weights.
            yield from (key,) if isinstance(each, int | float) else _loose(each)
    elif isinstance(value, list | tuple):
        for each in value:
            yield from _loose(each)


def _rests_on(reading: Mapping[str, Any], hidden: Collection[str], carried: Set[str]) -> bool:
    """One question's reading goes whole: its answer and working are made from its question and spans."""
    return _names_any(reading, hidden) or bool(carried and carried & words_of(reading["question"]))


def _pruned(value: Any, hidden: Collection[str]) -> Any:
    """A dict that loses a member also loses its own text, which may sum that member up."""
    if isinstance(value, list):
        return [_pruned(each, hidden) for each in value if not _belongs(each, hidden)]
    if isinstance(value, Mapping) and _names_any(value, hidden):
        return {
            key: _pruned(each, hidden)
            for key, each in value.items()
            if not _belongs(each, hidden) and (key in _OF_A_STEP or not any(_loose(each)))
        }
    return value


def _owners(entry: Mapping[str, Any]) -> Iterator[tuple[str | None, str]]:
    for key, value in entry.items():
        if isinstance(value, str) and (key.endswith("memory_id") or key == "from_memory"):
            yield entry.get("space") if key == "memory_id" else None, value


def _belongs(value: Any, hidden: Collection[str]) -> bool:
    return isinstance(value, Mapping) and any(memory_id in hidden for _, memory_id in _owners(value))


def _names_any(value: Any, hidden: Collection[str]) -> bool:
    return any(memory_id in hidden for _, memory_id in named(value))
