import random
from dataclasses import replace
from datetime import timedelta

import pytest

from tests.vault.corpus import START, WORDS, episode, episodes, fields, links, store_of, unit_vectors
from tests.vault.test_store import ids, search  # noqa: F401
from vault.filtered import FilteredVault, filtered
from vault.records import Episode, Link
from vault.selection import Selection
from vault.store import VaultStore
from vault.terms import terms

SINCE, UNTIL = START + timedelta(days=50), START + timedelta(days=120)
CASES = [
    (Selection(metadata={"n": (3,)}), lambda m: m.metadata["n"] == 3),
    (Selection(fields={"role": ("user", "system")}), lambda m: m.role in ("user", "system")),
    (Selection(since=SINCE, until=UNTIL), lambda m: SINCE <= m.at < UNTIL),
    (
        Selection({"speaker": ("Zoë",)}, {"n": tuple(range(20))}),
        lambda m: m.speaker == "Zoë" and m.metadata["n"] < 20,
    ),
]


@pytest.mark.parametrize(("selection", "holds"), CASES)
def test_every_reader_sees_what_a_vault_of_the_selected_holds(selection, holds):
    rng = random.Random(0)
    made = [
        Episode(replace(e.memory, session=rng.choice("ab"), metadata={"n": rng.randrange(40)}), e.passages)
        for e in episodes(3, 300, embedded=1)
    ]
    linked, store = links(3, made), store_of(made, links(3, made))
    store.remove([made.pop(number).memory.id for number in range(0, 200, 9)])
    view, kept = filtered(store, selection), [e for e in made if holds(e.memory)]
    alone = store_of(kept, linked)

    def readings(vault):
        around = [
            (read(e.memory.id, 3, any_session=anywhere), vault.links(e.memory.id))
            for e in kept
            for read in (vault.following, vault.preceding)
            for anywhere in (False, True)
        ]
        words = [
            (vault.frequency(term), vault.holding(term, 5), vault.holding_all([term], 2))
            for term in terms(" ".join(WORDS))
        ]
        recalled = [{hit.memory.id for hit in hits} for hits in vault.recall_batch(fields(3, 6), 400)]
        return len(vault), vault.newest(), [vault.get(e.memory.id) for e in made], around, words, recalled

    assert len(kept) > 3
    assert readings(view) == readings(alone)


def test_the_vault_has_no_reader_that_the_test_above_leaves_out():
    tried = {"recall", "recall_batch", "get", "newest", "links", "frequency", "holding", "holding_all"}
    whole = {"order", "in_use", "added", "nbytes", "speakers", "rarity", "dump", "load"}
    changes = {"add", "replace", "remove", "link"}
    public = {name for name in dir(VaultStore) if not name.startswith("_")}
    assert public == tried | {"following", "preceding"} | whole | changes


def test_the_filter_applies_before_the_top_k(search):  # noqa: F811
    vectors = unit_vectors(0, 401)
    made = [episode(f"m{n}", "the ferry sails", vectors[n]) for n in range(400)]
    store = store_of([*made, episode("far", "gulls", -vectors[0], metadata={"topic": "sea"})])
    assert ids(filtered(store, Selection(metadata={"topic": ("sea",)})), "ferry", k=1) == ["far"]


def test_a_repeat_outside_the_filter_hides_nothing():
    store = store_of(
        [episode(name, "the ferry sails", session=name) for name in "ab"], [Link("repeats", "b", "a")]
    )
    assert ids(filtered(store, Selection({"session": ("a",)})), "ferry") == ["a"]
    assert ids(filtered(store, Selection({"session": ("a", "b")})), "ferry") == ["b"]


@pytest.mark.parametrize(
    ("wanted", "found"),
    [(1, "ab"), (1.0, "ab"), (True, "c"), ("1", "d"), (None, "e"), ("x", "f"), ("X", ""), ("\ud800", "")],
)
def test_metadata_compares_as_json_does(wanted, found):
    values = [1, 1.0, True, "1", None, ["x", {"y": 1}], {"k": 1}]
    made = [
        episode(name, "text", metadata={"k": value}) for name, value in zip("abcdefg", values, strict=True)
    ]
    view = FilteredVault(store_of([*made, episode("h", "text")]), Selection(metadata={"k": (wanted,)}))
    assert "".join(memory.id for memory in view.onward(None)) == found
