"""Replicas share no locks. A write whose reads no longer hold at its commit starts over."""

import random
import time
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from vault.log.database import StaleWriteError

P = ParamSpec("P")
T = TypeVar("T")

_RETRIES = 40
_PAUSE_SECONDS = 0.005


def retry_on_conflict(write: Callable[P, T]) -> Callable[P, T]:
    @wraps(write)
    def retrying(*args: P.args, **kwargs: P.kwargs) -> T:
        for attempt in range(_RETRIES):
            try:
                return write(*args, **kwargs)
            except StaleWriteError:
                time.sleep(random.uniform(0, _PAUSE_SECONDS * attempt))
        return write(*args, **kwargs)

    return retrying
