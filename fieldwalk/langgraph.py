"""A LangGraph store in a Fieldwalk space. Needs the `langgraph` extra."""

import asyncio
import json
import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from itertools import islice
from typing import TYPE_CHECKING, Any

from langgraph.store.base import (
    BaseStore,
    GetOp,
    Item,
    ListNamespacesOp,
    MatchCondition,
    Op,
    PutOp,
    Result,
    SearchItem,
    SearchOp,
    get_text_at_path,
)

from fieldwalk.calls import to_json
from fieldwalk.client import AsyncClient
from fieldwalk.errors import InvalidInputError
from fieldwalk.values import Filter, Memory, Message, Recalled

if TYPE_CHECKING:
    from fieldwalk import ChatRuntime, Client

_BATCH = 100
_ORDERINGS = {"$gt": operator.gt, "$gte": operator.ge, "$lt": operator.lt, "$lte": operator.le}


class FieldwalkStore(BaseStore):
    """Each item is one memory. Its text is the value's strings, its `ref` the namespace and key, and its
    metadata the item itself, with labels that let the server pick items before it ranks them.

    A query ranks an item by its strings, or by the paths in `index`; with `index=False` it comes last,
    unscored. The server checks equality with a string, number or boolean. For `$gt`, `$gte`, `$lt`, `$lte`,
    `$eq`, `$ne`, lists and nested objects the store lists the namespace, and `list_namespaces` lists the
    whole space. `put` keeps the old value in the memory's history, and `delete` erases both.
    """

    def __init__(self, memory: "Client | ChatRuntime", *, space: str = "langgraph") -> None:
        if isinstance(memory, AsyncClient):
            raise InvalidInputError("pass a Client: the store calls it from a thread for async graphs")
        self._memory = memory
        self._space = space

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        """As in LangGraph's own stores, reads do not see their batch's writes, and the last write wins."""
        ops = list(ops)
        results = [self._read(op) for op in ops]
        puts = list({_ref(op): op for op in ops if isinstance(op, PutOp)}.values())
        for start in range(0, len(puts), _BATCH):
            self._write(puts[start : start + _BATCH])
        return results

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await asyncio.to_thread(self.batch, list(ops))

    def _read(self, op: Op) -> Result:
        match op:
            case GetOp():
                return next((Item(**_parts(each)) for each in self._list({"ref": _ref(op)})), None)
            case SearchOp():
                return list(islice(self._search(op), op.offset, op.offset + op.limit))
            case ListNamespacesOp():
                found = {tuple(each.metadata["namespace"]) for each in self._list(_within(()))}
                kept = (
                    name for name in found if all(_fits(name, each) for each in op.match_conditions or ())
                )
                return sorted({name[: op.max_depth] for name in kept})[op.offset : op.offset + op.limit]
        return None

    def _write(self, puts: Sequence[PutOp]) -> None:
        held = {each.ref: each for put in puts for each in self._list({"ref": _ref(put)})}
        messages = [_message(put, put.value, held.get(_ref(put))) for put in puts if put.value is not None]
        if messages:
            self._memory.remember(messages, space=self._space, replace=True)
        for put in puts:
            if put.value is None and (old := held.get(_ref(put))):
                self._memory.delete(old.id, space=self._space)

    def _search(self, op: SearchOp) -> Iterator[SearchItem]:
        """Those that the query ranks, best first, then the rest, oldest first."""
        wanted = op.filter or {}
        labelled = {key: value for key, value in wanted.items() if isinstance(value, str | int | float)}
        narrowed = _within(op.namespace_prefix, labelled)
        matching = (each for each in self._list(narrowed) if _holds(each.metadata["value"], wanted, True))
        hits: list[Recalled] = []
        if op.query and op.query.strip() and op.limit > 0:
            filters = [narrowed]
            if labelled != wanted:
                # The server knows no operators, so it is told which items passed.
                passed = list(matching)
                refs = [each.ref or "" for each in passed]
                filters = [{"ref": refs[start : start + _BATCH]} for start in range(0, len(refs), _BATCH)]
                matching = (each for each in passed)
            for each in filters:
                options: dict[str, Any] = {"k": op.offset + op.limit, "walk": False, "filter": each}
                hits += self._memory.recall([op.query], space=self._space, **options)[0]
        ranked = {hit.ref for hit in hits}
        yield from (
            SearchItem(**_parts(hit), score=hit.score) for hit in sorted(hits, key=lambda h: -h.score)
        )
        yield from (SearchItem(**_parts(each)) for each in matching if each.ref not in ranked)

    def _list(self, filter: Filter) -> Iterator[Memory]:
        return self._memory.list(space=self._space, filter=filter)


def _ref(op: GetOp | PutOp) -> str:
    return json.dumps([*op.namespace, op.key], ensure_ascii=False)


def _within(prefix: Sequence[str], equal: Mapping[str, Any] | None = None) -> Filter:
    return {"metadata": {"within": json.dumps(list(prefix)), **_labels(equal or {})}}


def _labels(value: Mapping[str, Any]) -> dict[str, Any]:
    """A flat value's members as metadata. LangGraph compares as Python does, where True is 1."""
    plain = {key: each for key, each in value.items() if isinstance(each, str | int | float)}
    return {f"value.{key}": int(each) if isinstance(each, bool) else each for key, each in plain.items()}


def _message(op: PutOp, value: Mapping[str, Any], old: Memory | None) -> Message:
    value, now = json.loads(to_json(value)), datetime.now(UTC)
    texts = (
        [text for path in op.index for text in get_text_at_path(value, path)] if op.index else _strings(value)
    )
    metadata = {
        "namespace": list(op.namespace),
        "key": op.key,
        "value": value,
        "created_at": old.metadata["created_at"] if old else now.isoformat(),
        "within": [json.dumps(op.namespace[:depth]) for depth in range(len(op.namespace) + 1)],
    }
    text = "\n".join(texts).strip()
    # Documents are never folded as repeats, and a system message is kept but never recalled.
    role = "document" if text and op.index is not False else "system"
    return Message(text or _ref(op), ref=_ref(op), role=role, at=now, metadata=metadata | _labels(value))


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    for each in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _strings(each)


def _parts(memory: Memory | Recalled) -> dict[str, Any]:
    item = memory.metadata
    return {
        "namespace": tuple(item["namespace"]),
        "key": item["key"],
        "value": json.loads(to_json(item["value"])),  # a copy: an embedded runtime hands out its own
        "created_at": datetime.fromisoformat(item["created_at"]),
        "updated_at": memory.at,
    }


def _fits(namespace: tuple[str, ...], condition: MatchCondition) -> bool:
    path = condition.path
    part = namespace[: len(path)] if condition.match_type == "prefix" else namespace[::-1][: len(path)][::-1]
    return len(part) == len(path) and all(want in ("*", got) for want, got in zip(path, part, strict=True))


def _holds(value: Any, wanted: Any, top: bool = False) -> bool:
    if not isinstance(wanted, dict):
        return bool(value == (list(wanted) if isinstance(wanted, tuple) else wanted))
    if not top and any(key.startswith("$") for key in wanted):
        return all(_compares(value, name, operand) for name, operand in wanted.items())
    return isinstance(value, dict) and all(_holds(value.get(key), each) for key, each in wanted.items())


def _compares(value: Any, name: str, operand: Any) -> bool:
    if name in ("$eq", "$ne"):
        return bool(value == operand) == (name == "$eq")
    if name not in _ORDERINGS:
        raise InvalidInputError(
            f"unknown operator {name}; use $eq, $ne, {', '.join(_ORDERINGS)}", param="filter"
        )
    try:
        return bool(_ORDERINGS[name](value, operand))
    except TypeError:
        return False
