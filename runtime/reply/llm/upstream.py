"""An async client for an OpenAI-compatible upstream.

A failed connection, 408, 429 or 5xx is tried again, after a pause that doubles or after `Retry-After`. A
timeout, any other error, an empty reply and a stream that breaks off are not.
"""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Mapping
from contextlib import aclosing
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

import httpx2

from runtime.config import RuntimeConfig
from runtime.reply.llm.deltas import Delta, UpstreamError, parse_delta
from runtime.reply.llm.rejections import REJECTING, rejection

FIRST_BACKOFF_SECONDS = 0.25
LONGEST_WAIT_SECONDS = 20  # a user is waiting, and the extractive reply is ready
PROBE_SECONDS = 3
PREFILL_BY_OWNER = {"llamacpp": "llama.cpp", "vllm": "vllm"}


class Upstream:
    def __init__(self, config: RuntimeConfig) -> None:
        key = config.llm_api_key
        self._config = config
        self._prefill: str = config.llm_prefill
        self._client = httpx2.AsyncClient(
            base_url=config.llm_url or "",
            headers={b"Authorization": f"Bearer {key.get_secret_value()}".encode()} if key else None,
            timeout=config.llm_timeout,
        )

    async def aclose(self) -> None:
        await self._client.aclose()

    async def prefill_style(self) -> str:
        """How this upstream continues a begun reply: "llama.cpp", "vllm" or "none"."""
        if self._prefill == "auto":
            try:
                response = await self._client.get(
                    "models", timeout=min(PROBE_SECONDS, self._config.llm_timeout)
                )
                if _is_transient(response.status_code):
                    return "none"
                self._prefill = PREFILL_BY_OWNER.get(response.json()["data"][0]["owned_by"], "none")
            except httpx2.HTTPError:
                return "none"
            except (ValueError, TypeError, LookupError):
                self._prefill = "none"
        return self._prefill

    async def complete(self, body: Mapping[str, Any]) -> AsyncGenerator[Delta]:
        """The reply as it arrives. Closing the generator hangs up, which stops the upstream's work.

        An empty delta comes first, as soon as the upstream has accepted the request.
        """
        try:
            async with aclosing(await self._send({**body, "model": self._config.llm_model})) as response:
                yield Delta()
                if "text/event-stream" in response.headers.get("content-type", ""):
                    async with aclosing(self._events(response)) as events:
                        async for delta in events:
                            yield delta
                else:
                    yield parse_delta(await asyncio.wait_for(response.aread(), self._config.llm_timeout))
        except (httpx2.TimeoutException, TimeoutError):
            raise UpstreamError(f"the upstream was silent for {self._config.llm_timeout:g} s") from None
        except httpx2.HTTPError as error:
            raise UpstreamError(f"the connection to the upstream failed ({type(error).__name__})") from None

    async def _send(self, body: Mapping[str, Any]) -> httpx2.Response:
        """A successful response, still unread. A timeout is not retried: the user has waited enough."""
        attempt = 0
        while True:
            may_retry = attempt < self._config.llm_retries
            wait = min(FIRST_BACKOFF_SECONDS * 2**attempt, LONGEST_WAIT_SECONDS)
            request = self._client.build_request("POST", "chat/completions", json=body)
            try:
                response = await self._client.send(request, stream=True)
            except (httpx2.NetworkError, httpx2.RemoteProtocolError):
                if not may_retry:
                    raise
            else:
                if response.is_success:
                    return response
                status = response.status_code
                async with aclosing(response):
                    if status in REJECTING:
                        said = await asyncio.wait_for(response.aread(), self._config.llm_timeout)
                        raise rejection(status, said, self._config)
                wait = max(wait, _retry_after(response.headers.get("retry-after", "")))
                if not (may_retry and _is_transient(status) and wait <= LONGEST_WAIT_SECONDS):
                    raise UpstreamError(f"the upstream answered HTTP {status}", status=status)
            await asyncio.sleep(wait)
            attempt += 1

    async def _events(self, response: httpx2.Response) -> AsyncGenerator[Delta]:
        events = aiter(httpx2.EventSource(response, max_event_size=None))
        finished = False
        while (data := await asyncio.wait_for(_next_data(events), self._config.llm_timeout)) is not None:
            if data == "[DONE]":
                return
            delta = parse_delta(data)
            finished = finished or delta.finish_reason is not None
            yield delta
        if not finished:
            raise UpstreamError("the upstream's stream ended early")


async def _next_data(events: AsyncIterator[httpx2.ServerSentEvent]) -> str | None:
    """Keep-alives are skipped here, so that they do not hold off the timeout."""
    async for event in events:
        if data := event.data.strip():
            return data
    return None


def _is_transient(status: int) -> bool:
    return status in (408, 429) or status >= 500


def _retry_after(header: str) -> float:
    """Seconds to wait, from a number or an HTTP date."""
    try:
        return float(header)
    except ValueError:
        pass
    try:
        return (parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds()
    except (ValueError, TypeError):
        return 0
