"""Logistic models over a turn's wording, made by training/wording.py.

They cost next to nothing, and stand in where the trained reader is not at hand.
"""

import json
import math
import re
from collections.abc import Container
from functools import lru_cache
from importlib.resources import files
from itertools import pairwise
from typing import Literal

from runtime.understand.lexicon import any_of
from runtime.understand.names import names_in
from vault.terms import words

_MODELS = json.loads(files("runtime.understand").joinpath("wording.json").read_text("utf-8"))
_COMMON = frozenset(_MODELS["common"].split())
_MOST_WORDS = 80
_QUESTION_MARK = re.compile(r"[?？؟][?!？！.\s)]*[^\w\"'”’]{0,8}$|^¿")
_UNSPACED_QUESTION = re.compile(rf"{any_of('unspaced_questions')}(?!都|也)(?:[^。！]*$|。?$)")
_GRANTS_IN_DOUBT = 0.4


def asks_by_wording(sentence: str) -> bool:
    """A question mark decides, unless the words are plainly those of "can you note that ...?"."""
    marked = _QUESTION_MARK.search(sentence) or _UNSPACED_QUESTION.search(sentence)
    return chance_that("asks", sentence) > (
        0.02 if marked else 0.8 if sentence.endswith((".", "!")) else 0.55
    )


def grants(asks: str) -> bool:
    """False for a bare question, which only looks something up or puts a claim up for checking."""
    return chance_that("grants", asks) > _GRANTS_IN_DOUBT


@lru_cache(maxsize=4096)  # each turn judges every sentence that the reader may be shown
def chance_that(trait: Literal["asks", "grants", "looks_up", "private", "retract"], text: str) -> float:
    """`grants`: a question takes for granted something worth keeping. `looks_up`: a turn asks for something
    that it was told, where others want help or only tell. `private`: it says not to keep what it tells.
    `retract`: it takes something back."""
    weights = _MODELS[trait]
    logit = sum(weights[feature] for feature in sorted(weights.keys() & features_of(text, _COMMON)))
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
