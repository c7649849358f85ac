import asyncio
from contextlib import aclosing
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from runtime.config import RuntimeConfig
from runtime.reply.llm.deltas import UpstreamError
from runtime.reply.llm.upstream import Upstream
from tests.support.upstream import Fail, Say, scripted_upstream


@pytest.fixture
def upstream():
    with scripted_upstream() as server:
        yield server


@pytest.fixture
def waits(monkeypatch):
    """The pauses between attempts, recorded instead of taken."""
    asked, sleep = [], asyncio.sleep

    async def record(seconds):
        asked.extend([seconds] if seconds else [])
        await sleep(0)

    monkeypatch.setattr(asyncio, "sleep", record)
    return asked


def complete(url, stream=False, **settings):
    async def run():
        async with aclosing(Upstream(RuntimeConfig(llm_url=url, **settings))) as client:
            return "".join(
                [delta.content async for delta in client.complete({"messages": [], "stream": stream})]
            )

    return asyncio.run(run())


@pytest.mark.parametrize("stream", [False, True])
def test_any_text_arrives_as_sent(upstream, stream):
    upstream.play(Say(["Zoë\u2028", "豆豆\n\n", "data: 🐝"]))
    assert complete(upstream.url, stream, llm_model="m", llm_api_key="k") == "Zoë\u2028豆豆\n\ndata: 🐝"
    assert (upstream.requests[0]["model"], upstream.authorization) == ("m", "Bearer k")


def test_retries_honour_retry_after_in_seconds_and_as_a_date(upstream, waits):
    date = format_datetime(datetime.now(UTC) + timedelta(seconds=19), usegmt=True)
    upstream.play(Fail(429, {"Retry-After": "7"}), Fail(503, {"Retry-After": date}))
    assert complete(upstream.url) == "Scripted reply."
    assert waits[0] == 7
    assert 2 < waits[1] <= 19


def test_retries_back_off_and_are_bounded(upstream, waits):
    upstream.play(Fail(500), Say(then="drop"), Fail(502), Fail(504))
    with pytest.raises(UpstreamError, match="HTTP 504"):
        complete(upstream.url, llm_retries=3)
    assert waits == [0.25, 0.5, 1]


@pytest.mark.parametrize(
    ("step", "stream", "cause"),
    [
        (Fail(401), False, "HTTP 401"),
        (Fail(429, {"Retry-After": "3600"}), False, "HTTP 429"),
        (Fail(200, body="<html>"), False, "not a chat completion"),
        (Fail(200, body='{"choices": [{"message": {"content": 7}}]}'), False, "not a chat completion"),
        (Fail(200), True, "reported an error"),
        (Say(then="drop"), True, "ended early"),
    ],
)
def test_failures_that_a_retry_cannot_mend(upstream, step, stream, cause):
    upstream.play(step)
    with pytest.raises(UpstreamError, match=cause):
        complete(upstream.url, stream)
    assert len(upstream.requests) == 1


@pytest.mark.parametrize("stream", [False, True])
def test_silence_times_out(upstream, stream):
    upstream.play(Say(then="hang"))
    with pytest.raises(UpstreamError, match="silent"):
        complete(upstream.url, stream, llm_timeout=0.2)
