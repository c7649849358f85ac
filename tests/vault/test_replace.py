import random
from dataclasses import replace

import pytest

from tests.vault.corpus import DIMENSION, episodes, links, store_of
from tests.vault.test_store import results, search  # noqa: F401
from vault.records import Episode
from vault.store import VaultStore


def neighbourhoods(store, made):
    return [(store.preceding(e.memory.id, 2), store.following(e.memory.id, 2)) for e in made]


@pytest.mark.parametrize("seed", range(2))
def test_replaced_memories_rank_as_if_added_so(search, seed):  # noqa: F811
    """The new versions differ in every field, and in how many passages they have."""
    made, others, rng = episodes(seed, 240), episodes(seed + 50, 240), random.Random(seed)
    linked, store = links(seed, made[:200]), store_of(made[:200], links(seed, made[:200]))
    for number in [0, 199, *rng.sample(range(200), 80)]:
        other, memory_id = others.pop(), made[number].memory.id
        made[number] = Episode(replace(other.memory, id=memory_id), other.passages)
        reworded = [memory_id] * (number % 2)
        linked = [link for link in linked if not {link.newer, link.older} & {*reworded}]
        store.replace([made[number]], reworded)
    store.add(made[200:])
    store.remove([made.pop(7).memory.id])
    fresh, loaded = store_of(made, linked), VaultStore("test", DIMENSION)
    loaded.load(bytearray(b"".join(map(bytes, part))) for part in store.dump())
    assert (len(store), store.speakers) == (len(fresh), fresh.speakers)
    assert results(store) == results(fresh) == results(loaded)
    assert neighbourhoods(store, made) == neighbourhoods(fresh, made)


def test_a_memory_without_rows_can_gain_them():
    said = next(each for each in episodes(0, 9) if each.memory.role == "user")
    store = store_of([Episode(replace(said.memory, role="system"), said.passages)])
    store.replace([said], [])
    assert results(store) == results(store_of([said]))
