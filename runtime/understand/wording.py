"""Two logistic models over a turn's wording, made by training/wording.py.

They need no encoder, so they decide the same under every setting.
"""

import json
import math
from collections.abc import Container
from importlib.resources import files
from itertools import pairwise
from typing import Literal

from runtime.understand.names import names_in
from vault.terms import words

_MODELS = json.loads(files("runtime.understand").joinpath("wording.json").read_text("utf-8"))
_COMMON = frozenset(_MODELS["common"].split())
_MOST_WORDS = 80


def chance_that(trait: Literal["grants", "looks_up"], text: str) -> float:
    """`grants`: a question takes for granted something worth keeping. `looks_up`: a turn asks for something
    that it was told, where others want help or only tell."""
    weights = _MODELS[trait]
    logit = sum(weights.get(feature, 0.0) for feature in sorted(features_of(text, _COMMON)))
    return (1 + math.tanh(logit / 2)) / 2


def features_of(text: str, common: Container[str]) -> set[str]:
    """Runs of up to three words, in which a word that is not `common` is a blank, so that shape counts."""
    said = [
        word if word in common else "#" if word[0].isdigit() else "_" for word in words(text)[:_MOST_WORDS]
    ]
    framed = ["^", *said, "$"]
    pairs = list(map(" ".join, pairwise(framed)))
    triples = [f"{pair} {word}" for pair, word in zip(pairs, framed[2:], strict=False)]
    shape = [f"length>{length}" for length in range(4, min(len(said), 24), 2)]
    return {"bias", *said, *pairs, *triples, *shape, *(["a name"] if names_in(text) else [])}
