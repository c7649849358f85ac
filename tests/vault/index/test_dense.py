from unittest.mock import Mock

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


@pytest.mark.parametrize(
    ("old", "count", "rebuilt"),
    [(range(3001, 3002), 1, 0), (range(3000, 3070), 70, 0), (range(ROWS - 2, ROWS), 2, 0),
     (range(5, 6), 1, 1), (range(3000, 3001), 3, 1)],
)  # fmt: skip
def test_replaced_vectors_are_shortlisted_as_if_added_so(monkeypatch, old, count, rebuilt):
    vectors, new = unit_vectors(1, ROWS, 384), unit_vectors(2, count, 384)
    after = np.concatenate([vectors[: old.start], new, vectors[old.stop :]])
    index, queries = index_of(vectors), [*new[:3], *vectors[old.start - 1 : old.stop + 1][:3]]
    expected = [scan.rows.tolist() for scan in scans(index_of(after), queries, len(after))]
    monkeypatch.setattr(dense, "Codes", made := Mock(wraps=dense.Codes))
    index.replace(old, list(new))
    index.encode()
    assert [scan.rows.tolist() for scan in scans(index, queries, len(after))] == expected
    assert made.call_count == rebuilt
