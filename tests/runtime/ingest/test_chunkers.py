from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runtime.ingest.chunkers import CHUNKERS, Ruler
from runtime.models.embedders import NoEmbedder

TEXT = "One two three. Four five.\n\nSix seven.\n\nEight nine ten eleven twelve thirteen fourteen."


def spans(chunker, text, size, overlap=0):
    starts = [start for start, _ in NoEmbedder().token_spans(text)]
    return CHUNKERS[chunker](Ruler(text, starts, size, overlap))


@pytest.mark.parametrize(
    ("chunker", "size", "overlap", "lengths"),
    [
        ("fixed-window", 6, 0, [6, 6, 2]),
        ("fixed-window", 6, 2, [6, 6, 6]),
        ("sentence", 7, 0, [3, 2, 2, 7]),
        ("paragraph", 7, 0, [5, 2, 7]),
        ("paragraph", 4, 0, [3, 2, 2, 4, 3]),
        ("recursive", 7, 0, [7, 7]),
        ("recursive", 14, 0, [14]),
    ],
)
def test_each_chunker_cuts_its_own_way(chunker, size, overlap, lengths):
    assert [len(TEXT[start:end].split()) for start, end in spans(chunker, TEXT, size, overlap)] == lengths


@pytest.mark.parametrize("chunker", CHUNKERS)
@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    pieces=st.lists(
        st.sampled_from(
            [
                "word",
                "Ada keeps bees. ",
                "It",
                "Dr.",
                "1.",
                "猫",
                "é",
                ". ",
                "?",
                " ",
                " ",
                "\n",
                "\r\n\r\n",
                "😀",
            ]
        )
    ),
    size=st.integers(2, 6),
)
def test_chunks_cover_every_character_in_order_and_within_the_size(chunker, pieces, size):
    text = "".join(pieces)
    cut = spans(chunker, text, size)
    starts = [start for start, _ in NoEmbedder().token_spans(text)]
    assert "".join("".join(text[start:end] for start, end in cut).split()) == "".join(text.split())
    assert all(left[1] <= right[0] for left, right in pairwise(cut))
    assert all(sum(start <= token < end for token in starts) <= size for start, end in cut)


@pytest.mark.parametrize(
    ("middle", "apart"),
    [
        ("My aunt keeps alpacas.", True),
        ("My aunt keeps alpacas. They graze by the weir.", True),
        ("My aunt packs crates.", False),
    ],
)
def test_an_aside_in_a_long_text_is_a_chunk_of_its_own(middle, apart):
    filler = " ".join(f"We pack crate {number} today." for number in range(21))
    text = f"{filler} {middle} {filler}"
    assert (middle in [text[start:end] for start, end in spans("recursive", text, 50)]) == apart
