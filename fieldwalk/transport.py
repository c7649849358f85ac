"""Sending calls, blocking or awaited, and the decorators that make one route a method of both kinds."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from dataclasses import replace
from functools import wraps
from itertools import count
from types import MethodType
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar, overload

import httpx

from fieldwalk.calls import HttpCall, pause_after
from fieldwalk.errors import FieldwalkError, InvalidInputError
from fieldwalk.reports import Page

P = ParamSpec("P")
T = TypeVar("T")
Http = TypeVar("Http", httpx.Client, httpx.AsyncClient)
Attempted = httpx.Response | httpx.RequestError


class Transport(Generic[Http]):
    _kind: type[Http]

    def __init__(
        self,
        url: str = "http://localhost:8000",
        api_key: str | None = None,
        *,
        timeout: float | None = 60,
        retries: int = 2,
    ) -> None:
        """`timeout` is in seconds, for each attempt. A call is made up to `retries` more times."""
        headers = {"Authorization": f"Bearer {api_key.strip()}"} if api_key else {}
        # OpenAI clients are given the address with /v1, so that is what people have at hand.
        url = (url if "://" in url else f"http://{url}").rstrip("/").removesuffix("/v1")
        try:
            self._http: Http = self._kind(base_url=url, headers=headers, timeout=timeout)
        except (httpx.InvalidURL, UnicodeError) as error:
            raise InvalidInputError(f"the URL or the API key is not valid: {error}") from error
        self._retries = retries

    def _pause(self, outcome: Attempted, attempt: int) -> float | None:
        return pause_after(outcome, attempt) if attempt < self._retries else None

    def _finish(self, call: HttpCall[T], outcome: Attempted) -> T:
        if isinstance(outcome, httpx.Response):
            return call.read(outcome)
        if isinstance(outcome, httpx.LocalProtocolError):
            # Its message would quote the header.
            raise InvalidInputError("the API key or the idempotency key cannot be sent in a header")
        code = "timeout" if isinstance(outcome, httpx.TimeoutException) else "unreachable"
        where = self._http.base_url.copy_with(userinfo=b"")
        raise FieldwalkError(f"no reply from {where}: {outcome!r}", code=code) from outcome


class Blocking(Transport[httpx.Client]):
    _kind = httpx.Client

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _send(self, call: HttpCall[T]) -> T:
        for attempt in count():
            try:
                outcome: Attempted = self._http.send(call.request(self._http))
            except httpx.RequestError as error:
                outcome = error
            if (pause := self._pause(outcome, attempt)) is None:
                break
            time.sleep(pause)
        return self._finish(call, outcome)

    def _items(self, call: HttpCall[Page[T]] | None) -> Iterator[T]:
        while call:
            yield from (page := self._send(call)).items
            call = _after(call, page)


class Awaiting(Transport[httpx.AsyncClient]):
    _kind = httpx.AsyncClient

    async def close(self) -> None:
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _send(self, call: HttpCall[T]) -> T:
        for attempt in count():
            try:
                outcome: Attempted = await self._http.send(call.request(self._http))
            except httpx.RequestError as error:
                outcome = error
            if (pause := self._pause(outcome, attempt)) is None:
                break
            await asyncio.sleep(pause)
        return self._finish(call, outcome)

    async def _items(self, call: HttpCall[Page[T]] | None) -> AsyncIterator[T]:
        while call:
            for item in (page := await self._send(call)).items:
                yield item
            call = _after(call, page)


class route(Generic[P, T]):
    """Turns a method that describes a call into one that makes it."""

    def __init__(self, describe: Callable[Concatenate[Any, P], HttpCall[T]]) -> None:
        @wraps(describe)
        def blocking(client: Blocking, /, *args: P.args, **kwargs: P.kwargs) -> T:
            return client._send(describe(client, *args, **kwargs))

        @wraps(describe)
        async def awaiting(client: Awaiting, /, *args: P.args, **kwargs: P.kwargs) -> T:
            return await client._send(describe(client, *args, **kwargs))

        self._blocking, self._awaiting = blocking, awaiting

    @overload
    def __get__(self, client: Blocking, owner: type) -> Callable[P, T]: ...
    @overload
    def __get__(self, client: Awaiting, owner: type) -> Callable[P, Coroutine[Any, Any, T]]: ...
    @overload
    def __get__(self, client: None, owner: type) -> Callable[..., Any]: ...
    def __get__(self, client: object, owner: type) -> Any:
        method = self._awaiting if issubclass(owner, Awaiting) else self._blocking
        return method if client is None else MethodType(method, client)


class paged(Generic[P, T]):
    """Turns a method that describes the call for a first page into one that iterates over all the items."""

    def __init__(self, describe: Callable[Concatenate[Any, P], HttpCall[Page[T]]]) -> None:
        @wraps(describe)
        def items(client: Blocking | Awaiting, /, *args: P.args, **kwargs: P.kwargs) -> Any:
            return client._items(describe(client, *args, **kwargs))

        self._items = items

    @overload
    def __get__(self, client: Blocking, owner: type) -> Callable[P, Iterator[T]]: ...
    @overload
    def __get__(self, client: Awaiting, owner: type) -> Callable[P, AsyncIterator[T]]: ...
    @overload
    def __get__(self, client: None, owner: type) -> Callable[..., Any]: ...
    def __get__(self, client: object, owner: type) -> Any:
        return self._items if client is None else MethodType(self._items, client)


def _after(call: HttpCall[Page[T]], page: Page[T]) -> HttpCall[Page[T]] | None:
    return replace(call, query={**call.query, "cursor": page.next_cursor}) if page.next_cursor else None
