import random
from datetime import timedelta
from unittest.mock import patch

import pytest

from tests.vault.corpus import (
    DIMENSION,
    START,
    episode,
    episodes,
    facts_of,
    fields,
    links,
    store_of,
    unit_vectors,
)
from tests.vault.oracle import Oracle
from vault.field import Field
from vault.index import codes, dense
from vault.records import Link
from vault.store import VaultStore
from vault.terms import terms

F = unit_vectors(0, 1)[0]


@pytest.fixture(params=["exact", "quantised"])
def search(request, monkeypatch):
    """Runs a test a second time with the limits so low that a few hundred memories are a large space."""
    if request.param == "quantised":
        monkeypatch.setattr(dense, "EXACT_ROWS", 150)
        monkeypatch.setattr(dense, "_SHORTLIST", 0)
        monkeypatch.setattr(codes, "_SAMPLE", 20)


def ids(store, text, k=10, **favoured):
    field = Field(F, tuple((term, 1.0) for term in terms(text)), **favoured)
    return [hit.memory.id for hit in store.recall(field, k)]


def results(store, seed=0):
    return [facts_of(store.recall(field, 10)) for field in fields(seed, 25)]


@pytest.mark.parametrize("seed", range(5))
def test_a_full_recall_has_the_oracles_scores(seed):
    made = episodes(seed, 60, embedded=1)
    store, oracle = store_of(made, links(seed, made)), Oracle(made, links(seed, made))
    for field in fields(seed, 12):
        hits, expected = store.recall(field, 200), oracle.recall(field)
        assert len(hits) > 40
        assert {hit.memory.id: hit.score for hit in hits} == pytest.approx(dict(expected), abs=1e-4)
        assert [hit.score for hit in hits] == pytest.approx([score for _, score in expected], abs=1e-4)


def test_the_shortlists_find_the_oracles_best(search):
    made = episodes(7, 500)
    store, oracle = store_of(made, links(7, made)), Oracle(made, links(7, made))
    pairs = [(store.recall(field, 10), oracle.recall(field)[:10]) for field in fields(7, 30)]
    shared = sum(len({hit.memory.id for hit in hits} & dict(best).keys()) for hits, best in pairs)
    assert shared >= 0.8 * 300  # with so few words, neighbours lift many rows that no shortlist has
    assert sum(hits[0].memory.id == best[0][0] for hits, best in pairs) >= 24


@pytest.mark.contract
def test_batch_equals_single(search):
    made = episodes(1, 400)
    store, asked = store_of(made, links(1, made)), fields(1, 40)
    asked.append(asked[0])
    singles = [facts_of(store.recall(field, 10)) for field in asked]
    assert all(len(hits) == 10 for hits in singles)
    assert [facts_of(hits) for hits in store.recall_batch(asked, 10)] == singles
    assert store.recall_batch([], 10) == []


def test_a_search_that_is_taken_up_again_gives_what_a_new_one_gives(search):
    made = episodes(1, 400)
    store, asked, searches = store_of(made[:300], links(1, made)), fields(1, 12), {}
    for added in ([], made[300:]):
        store.add(added)
        for top_k in (10, 20, 60, 10):
            singles = [facts_of(store.recall(field, top_k)) for field in asked]
            assert [facts_of(hits) for hits in store.recall_batch(asked, top_k, searches)] == singles


def test_a_field_that_is_recalled_again_is_scanned_once():
    store, asked, searches = store_of(episodes(1, 100)), fields(1, 1), {}
    with patch.object(dense.DenseIndex, "scan", autospec=True, side_effect=dense.DenseIndex.scan) as scans:
        assert [len(store.recall_batch(asked, top_k, searches)[0]) for top_k in (10, 50)] == [10, 50]
    assert scans.call_count == 1


@pytest.mark.parametrize("share", [0.02, 0.4, 0.9])
def test_removed_memories_rank_as_if_never_added(search, share):
    made = episodes(2, 400)
    linked, gone = links(2, made), set(random.Random(2).sample([e.memory.id for e in made], int(400 * share)))
    store = store_of(made[:300], linked)
    store.remove(sorted(gone))
    store.add(made[300:])
    store.link([link for link in linked if link not in store.links(link.older)])
    store.remove(sorted(gone))
    fresh = store_of([each for each in made if each.memory.id not in gone], linked)
    assert (len(store), store.speakers) == (len(fresh), fresh.speakers)
    assert results(store) == results(fresh)


def test_adding_in_steps_equals_adding_at_once(search):
    made, store = episodes(3, 400), VaultStore("test", DIMENSION)
    for start in range(0, 400, 7):
        store.add(made[start : start + 7])
    assert results(store) == results(store_of(made))


def test_a_loaded_dump_carries_on_like_the_original(search):
    made = episodes(4, 400)
    store, copy = store_of(made[:350], links(4, made)), VaultStore("test", DIMENSION)
    store.remove([each.memory.id for each in made[5:50]])
    copy.load(map(bytearray().join, store.dump()))
    for each in (store, copy):
        each.add(made[350:])
        each.remove([gone.memory.id for gone in made[300:360]])
    assert results(copy) == results(store)
    assert [copy.links(e.memory.id) for e in made] == [store.links(e.memory.id) for e in made]
    assert (len(copy), copy.speakers) == (len(store), store.speakers)


def test_a_dump_holds_nothing_of_a_removed_memory():
    details = {
        "speaker": "Quillon",
        "title": "Zanzibar",
        "ref": "ref-77",
        "session": "ses-9",
        "metadata": {"k": "xylo"},
    }
    store = store_of([episode("a", "Plain words."), episode("b", "Vorpal marmots.", F, **details)])
    traces = [
        b"quillon",
        b"zanzibar",
        b"ref-77",
        b"ses-9",
        b"xylo",
        b"vorpal",
        b"marmot",
        F.tobytes().lower(),
    ]
    assert all(trace in b"".join(map(b"".join, store.dump())).lower() for trace in traces)
    store.remove(["b"])
    assert not any(trace in b"".join(map(b"".join, store.dump())).lower() for trace in traces)


def test_more_hits_than_memories_gives_each_once():
    made = [
        episode(name, f"Crate {name}.", vector)
        for name, vector in zip("xyz", unit_vectors(1, 3), strict=True)
    ]
    store = store_of(made)
    assert sorted(ids(store, "crate", k=100)) == ["x", "y", "z"]
    store.remove(["x", "y", "z", "unknown"])
    assert ids(store, "crate", k=100) == ids(VaultStore("empty", DIMENSION), "crate") == []


def test_a_system_prompt_is_kept_and_never_recalled():
    store = store_of([episode("prompt", "You are a pirate.", F, role="system")])
    assert store.get("prompt").text == "You are a pirate."
    assert ids(store, "pirate") == []


def test_a_repeat_stands_for_what_it_repeats_until_it_is_removed():
    later = START + timedelta(days=90)
    store = store_of([episode("old", "I keep bees.", F), episode("new", "I keep bees.", F, at=later)])
    store.link([Link("repeats", "new", "old")])
    assert ids(store, "bees") == ["new"]
    assert ids(store, "bees", period=(START.timestamp(), START.timestamp() + 1)) == ["old", "new"]
    store.remove(["new"])
    assert ids(store, "bees") == ["old"]
    assert store.links("old") == []


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("ZURICH cafe", "accents"),
        ("zürich", "accents"),
        ("北京", "chinese"),
        ("ラーメン", "japanese"),
        ("ﾗｰﾒﾝ", "japanese"),
    ],
)
def test_keywords_match_across_accents_case_and_scripts(question, expected):
    texts = {
        "accents": "Un café à Zürich.",
        "chinese": "我妹妹住在北京。",
        "japanese": "昨日ラーメンを食べた。",
        "other": "Tea.",
    }
    store = store_of([episode(*each) for each in texts.items()], dimension=0)
    field = Field(F[:0], tuple((term, 1.0) for term in terms(question)))
    assert [hit.memory.id for hit in store.recall(field, 10)] == [expected]


def test_neighbours_close_over_a_removed_memory():
    store = store_of(
        [episode(name, "Hello.", session=session) for name, session in zip("abcde", "xyxxy", strict=True)]
    )
    store.remove(["c"])
    assert [memory.id for memory in store.following("a", 5)] == ["d"]
    assert [memory.id for memory in store.preceding("e", 2, any_session=True)] == ["d", "b"]
    assert [memory.id for memory, _, _ in store.holding("hello", 3)] == ["e", "d", "b"]
