"""Rotation in a plane: the only way that `F` moves, so its norm stays 1."""

from dataclasses import dataclass

import numpy as np

from vault.records import Vector

_TINY = 1e-6


@dataclass(frozen=True, eq=False)
class Blade:
    """The plane of a rotation, as two orthonormal vectors, and the angle turned from `u` toward `v`."""

    u: Vector
    v: Vector
    angle: float


def rotate(vector: Vector, target: Vector, share: float) -> tuple[Vector, Blade | None]:
    """`vector` turned by a share of its angle to `target`, with the blade; None where there is no angle."""
    if not len(vector):
        return vector, None
    u, goal = vector.astype(np.float64), target.astype(np.float64)
    u /= np.sqrt((u * u).sum())  # so that rounding cannot build up over turns
    along = float((u * goal).sum())
    v = goal - along * u
    across = float(np.sqrt((v * v).sum()))
    if across < _TINY:
        if along >= 0:
            return vector, None
        v = np.eye(1, len(u), int(np.abs(u).argmin()))[0]  # opposite vectors span no plane: pick one
    v -= (u * v).sum() * u
    v /= np.sqrt((v * v).sum())
    angle = share * float(np.arctan2(across, along))
    turned = np.cos(angle) * u + np.sin(angle) * v
    return turned.astype(np.float32), Blade(u.astype(np.float32), v.astype(np.float32), angle)
