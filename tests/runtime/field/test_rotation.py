import numpy as np
import pytest

from runtime.field.rotation import rotate
from runtime.models.embedders import unit


@pytest.mark.contract
def test_the_field_keeps_unit_norm_over_ten_thousand_turns():
    random = np.random.default_rng(7)
    vector = unit(random.normal(size=64).astype(np.float32))
    for turn in range(10_000):
        nearly = unit(-vector + 1e-6 * random.normal(size=64).astype(np.float32))
        target = (vector, -vector, nearly, unit(random.normal(size=64).astype(np.float32)))[turn % 4]
        vector, _ = rotate(vector, target, random.uniform())
        assert abs(np.linalg.norm(vector) - 1) < 1e-5


def test_the_blade_is_the_plane_of_the_turn():
    x, y = np.eye(3, dtype=np.float32)[:2]
    turned, blade = rotate(x, y, 1 / 3)
    assert turned == pytest.approx([np.cos(np.pi / 6), np.sin(np.pi / 6), 0])
    assert (blade.u.tolist(), blade.v.tolist()) == (x.tolist(), y.tolist())
    assert blade.angle == pytest.approx(np.pi / 6)


def test_equal_vectors_do_not_turn_and_opposite_ones_do():
    x = np.eye(3, dtype=np.float32)[0]
    assert rotate(x, x, 1)[1] is None
    assert rotate(x, -x, 1)[0] == pytest.approx(-x, abs=1e-6)
