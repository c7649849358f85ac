"""`FieldwalkStore` on a real server, beside LangGraph's own `InMemoryStore`."""

import asyncio
from typing import TypedDict

import pytest
from langgraph.graph import START, StateGraph
from langgraph.store.base import BaseStore, GetOp, PutOp
from langgraph.store.memory import InMemoryStore

from fieldwalk import AsyncClient, FieldwalkError
from fieldwalk.langgraph import FieldwalkStore

ITEMS = [
    (("users", "ada"), "food", {"text": "I love ramen.", "kind": "taste", "stars": 5, "tags": ["a", "b"]}),
    (("users", "ada"), "home", {"text": "I live in Oslo.", "kind": "fact", "stars": 2, "at": {"floor": 3}}),
    (
        ("users", "ada", "work"),
        "a/b",
        {"text": "I sell ramen bowls.", "kind": "fact", "stars": 4.0, "on": True},
    ),
    (("users", "adam"), "food", {"text": "I love ramen.", "kind": "taste", "stars": 1, "tags": "a"}),
    (("teams", "ada"), "", {"stars": 3}),
]


@pytest.fixture(params=["client", "embedded"])
def store(request, space):
    return FieldwalkStore(request.getfixturevalue(request.param), space=space)


def filled(store):
    for item in ITEMS:
        store.put(*item)
    return store


def plain(items):
    return [(item.namespace, item.key, item.value) for item in items]


def test_it_gives_what_langgraphs_own_store_gives(store):
    def readings(store):
        filters = [
            {"kind": "fact"},
            {"stars": 4},
            {"on": 1},
            {"tags": "a"},
            {"tags": ["a", "b"]},
            {"kind": None},
            {"at": {"floor": 3}},
            {"stars": {"$gt": 1, "$lte": 4}},
            {"kind": {"$ne": "fact"}},
        ]
        listings = [
            {},
            {"max_depth": 1},
            {"prefix": ("*", "ada")},
            {"suffix": ("ada",)},
            {"offset": 1, "limit": 2},
        ]
        return (
            [plain(store.search(prefix)) for prefix in [(), ("users", "ada"), ("user",), ("ada",)]],
            [plain(store.search((), filter=each)) for each in filters],
            plain(store.search(("users",), limit=2, offset=1)),
            [store.list_namespaces(**each) for each in listings],
            plain(store.get(namespace, key) for namespace, key, _ in ITEMS),
            store.get(("users",), "ada"),
        )

    assert readings(filled(store)) == readings(filled(InMemoryStore()))


@pytest.mark.parametrize("filter", [{"kind": "fact"}, {"stars": {"$gt": 1, "$lt": 5}}])
def test_a_query_ranks_within_the_namespace_and_the_filter(store, filter):
    found = filled(store).search(("users", "ada"), query="ramen", filter=filter)
    assert [item.key for item in found] == ["a/b", "home"]
    assert found[0].score > 0
    assert store.search(("users", "ada"), query="ramen", filter=filter, limit=1)[0].key == "a/b"


def test_index_chooses_what_a_query_can_find(store):
    store.put(("n",), "hidden", {"text": "ramen"}, index=False)
    store.put(("n",), "other", {"text": "ramen", "title": "soup"}, index=["title"])
    store.put(("n",), "found", {"text": "ramen"})
    found = store.search(("n",), query="ramen")
    assert [(item.key, item.score is None) for item in found] == [
        ("found", False),
        ("other", False),
        ("hidden", True),
    ]
    assert store.search(("n",), query="soup")[0].key == "other"


def test_put_replaces_and_delete_erases(store):
    store.put(("n",), "k", {"text": "I live in Oslo."})
    first = store.get(("n",), "k")
    store.put(("n",), "k", {"text": "I live in Porto."})
    [second] = store.search(("n",), query="Where do I live?")
    assert (second.value, second.created_at) == ({"text": "I live in Porto."}, first.created_at)
    assert second.updated_at > first.updated_at
    assert (
        store.batch([PutOp(("n",), "k", {}), PutOp(("n",), "k", None), GetOp(("n",), "k")])[2].value
        == second.value
    )
    store.delete(("n",), "never put")
    assert (store.get(("n",), "k"), store.list_namespaces()) == (None, [])


def test_an_unknown_operator_is_refused(store):
    with pytest.raises(FieldwalkError, match=r"\$in"):
        filled(store).search((), filter={"stars": {"$in": [1]}})


def test_a_graph_remembers_from_run_to_run(client, space):
    class State(TypedDict):
        said: str
        known: list[str]

    async def node(state: State, *, store: BaseStore):
        known = await store.asearch(("ada",), query=state["said"], limit=1)
        await store.aput(("ada",), state["said"], {"text": state["said"]})
        return {"known": [item.value["text"] for item in known]}

    builder = StateGraph(State).add_node(node).add_edge(START, "node")
    graph = builder.compile(store=FieldwalkStore(client, space=space))
    replies = [
        asyncio.run(graph.ainvoke({"said": said})) for said in ("I row.", "I love ramen.", "Any ramen?")
    ]
    assert replies[-1]["known"] == ["I love ramen."]


def test_an_async_client_is_turned_away_with_advice(server):
    with pytest.raises(FieldwalkError, match="pass a Client"):
        FieldwalkStore(AsyncClient(server.url))
