"""Loading the embedded runtime, whose packages have names that an application may use too."""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType


def load_runtime() -> ModuleType:
    for name in ("runtime", "vault"):
        spec = find_spec(name)
        if (
            spec
            and spec.origin
            and Path(spec.origin).resolve().parents[1] != Path(__file__).resolve().parents[1]
        ):
            raise ImportError(
                f"the embedded runtime needs the module name {name!r}, which {spec.origin} has taken. "
                "Rename that, or run `fieldwalk serve` and use fieldwalk.Client"
            )
    return import_module("runtime")
