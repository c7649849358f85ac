import numpy as np
import pytest

from tests.vault.corpus import unit_vectors
from vault.index import dense
from vault.index.dense import DenseIndex

ROWS = 6000


@pytest.fixture(autouse=True)
def low_limit(monkeypatch):
    monkeypatch.setattr(dense, "EXACT_ROWS", 1500)


def index_of(vectors):
    index = DenseIndex(vectors.shape[1])
    index.add(list(vectors))
    return index


def scans(index, queries, rows=ROWS):
    return index.scan(list(queries), 10, np.ones(rows, bool))


@pytest.mark.parametrize("dimension", [50, 384])
@pytest.mark.parametrize("share", [1, 0.5, 0.02])
def test_a_large_index_agrees_with_brute_force(dimension, share):
    vectors, queries = unit_vectors(1, ROWS, dimension), unit_vectors(2, 20, dimension)
    index, within = index_of(vectors), np.random.default_rng(3).random(ROWS) < share
    found = [(scan.exact, index.nearest(scan, 10, within)) for scan in scans(index, queries)]
    truth = np.argsort(-np.where(within, queries @ vectors.T, -2))[:, :10]
    assert not any(exact for exact, _ in found)
    assert sum(len({*rows} & {*best}) for (_, rows), best in zip(found, truth, strict=True)) >= 190


def test_a_small_index_is_exact_and_the_earlier_of_equals_wins():
    vectors = np.tile(unit_vectors(1, 5), (200, 1))
    index = index_of(vectors)
    (scan,) = scans(index, vectors[3:4], 1000)
    assert scan.exact
    assert index.nearest(scan, 10).tolist() == list(range(3, 53, 5))


@pytest.mark.parametrize("gone", [range(300), range(3000, 3300)], ids=["sampled", "later"])
def test_the_shortlist_is_a_function_of_the_live_vectors(gone):
    vectors, queries = unit_vectors(1, ROWS), unit_vectors(2, 5)
    vectors[4000:5500] = queries[0]  # more ties than the shortlist holds
    index, kept = DenseIndex(32), np.delete(np.arange(ROWS), gone)
    for step in np.array_split(vectors, 37):
        index.add(list(step))
    index.remove(gone)
    expected = [kept[scan.rows].tolist() for scan in scans(index_of(vectors[kept]), queries, len(kept))]
    assert [scan.rows.tolist() for scan in scans(index, queries)] == expected
