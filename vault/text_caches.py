"""Clearing the caches that are keyed by what users said, so that erased words do not live on in them."""

import re
import sys

_PACKAGES = ("api", "runtime", "vault")


def clear_text_caches() -> None:
    """Every bounded `lru_cache` at the top of a module. They are searched for, so that none is forgotten.

    An unbounded one holds models and constants, never text.
    """
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] in _PACKAGES:
            for value in list(vars(module).values()):
                if hasattr(type(value), "cache_clear") and value.cache_parameters()["maxsize"]:
                    value.cache_clear()
    re.purge()  # some patterns are made from a memory's values
