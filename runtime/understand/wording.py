"""The features of a question's wording by which a bare one is told from one that is worth keeping."""

from collections.abc import Container
from itertools import pairwise

from runtime.language.names import names_in
from vault.terms import words

_MOST_WORDS = 80


def features_of(asks: str, common: Container[str]) -> set[str]:
    """Runs of up to three words, in which a word that is not `common` is a blank, so that shape counts."""
    said = [
        word if word in common else "#" if word[0].isdigit() else "_" for word in words(asks)[:_MOST_WORDS]
    ]
    framed = ["^", *said, "$"]
    pairs = list(map(" ".join, pairwise(framed)))
    triples = [f"{pair} {word}" for pair, word in zip(pairs, framed[2:], strict=False)]
    shape = [f"length>{length}" for length in range(4, min(len(said), 24), 2)]
    return {"bias", *said, *pairs, *triples, *shape, *(["a name"] if names_in(asks) else [])}
