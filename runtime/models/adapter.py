"""What training adds to the default reader: a low-rank change to its layers, and a head."""

import hashlib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import load_file

from vault.records import Vector

ADAPTER = Path(__file__).with_name("adapter.safetensors")


@cache
def adapter_for(weights_digest: str) -> str | None:
    """The adapter's own digest, if it was trained on these weights."""
    with safe_open(ADAPTER, "numpy") as file:
        if file.metadata()["base"] != weights_digest:
            return None
    return hashlib.sha256(ADAPTER.read_bytes()).hexdigest()[:16]


def merged(weights: Mapping[str, Vector]) -> dict[str, Vector]:
    """In double precision, so that the rounded result does not depend on the CPU."""
    adapter = {name: array.astype(np.float64) for name, array in load_file(ADAPTER).items()}
    changed = {name: array for name, array in adapter.items() if name.startswith("head.")}
    for layer in (name.removesuffix(".up") for name in adapter if name.endswith(".up")):
        name = f"roberta.{layer}.weight"
        changed[name] = weights[name] + adapter[f"{layer}.up"] @ adapter[f"{layer}.down"]
    return {**weights, **{name: array.astype(np.float32) for name, array in changed.items()}}
