import asyncio

import pytest

from runtime.reply.llm.deltas import Delta
from runtime.reply.llm.prefill import continued


@pytest.mark.parametrize(
    ("pieces", "reply"),
    [
        ([" Safe", " trip."], "Code: A-1. Safe trip."),
        (["Safe trip."], "Code: A-1. Safe trip."),
        (["Code: A-1. Safe trip."], "Code: A-1. Safe trip."),
        (["", "Co", "de: A", "-1.", " Safe trip."], "Code: A-1. Safe trip."),
        (["Co", "ol."], "Code: A-1. Cool."),
        (["Code: A-1."], "Code: A-1."),
        ([], "Code: A-1."),
    ],
)
def test_the_prefill_stands_once_whether_or_not_it_is_echoed(pieces, reply):
    async def upstream():
        for piece in pieces:
            yield Delta(piece)

    async def read():
        return "".join([delta.content async for delta in continued("Code: A-1.", upstream())])

    assert asyncio.run(read()) == reply
