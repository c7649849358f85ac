"""`RuntimeConfig`: one flat set of settings, declared in groups."""

from runtime.config.whole import FLAGS, PROFILES, RuntimeConfig

__all__ = ["FLAGS", "PROFILES", "RuntimeConfig"]
