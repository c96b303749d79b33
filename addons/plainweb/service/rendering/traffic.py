"""The requests of one page in the browser: sent on within bounds, and noted so that a rendering can be checked."""

import asyncio
import hashlib
import re
import time
from collections.abc import AsyncGenerator, Iterator, Sequence
from contextlib import aclosing, contextmanager
from typing import NamedTuple

import httpx

from plainweb.errors import LimitError, PlainwebError
from plainweb.service import freshness
from plainweb.service.addresses import AddressError
from plainweb.service.fetching import USER_AGENT, reporting_failures
from plainweb.service.source import Source

MAX_REQUESTS = 500
_NO_TEXT = re.compile(r"(image|audio|video|font)/")
_OWN_HEADERS = ("cookie", "authorization")


class Input(NamedTuple):
    """A response that went into a rendering, and the GET that asks for it again."""

    url: str
    headers: list[tuple[str, str]]
    digest: str
    fresh_until: float


class Traffic:
    def __init__(self, transport: httpx.AsyncBaseTransport, max_bytes: int) -> None:
        self._transport = transport
        self._max_bytes = max_bytes
        self._bytes = self._requests = 0
        self.pending = self.answered = 0
        self.inputs: list[Input] = []
        self.private = False
        # False once the page got something that cannot be asked for again, such as the answer to a POST.
        self.repeatable = True
        self.failure: PlainwebError | None = None
        # The first request that the gateway itself would not make.
        self.refusal: PlainwebError | None = None

    @contextmanager
    def exchange(self) -> Iterator[None]:
        """Surrounds a request and its response."""
        self.pending += 1
        try:
            with reporting_failures():
                yield
        except PlainwebError as error:
            self.failure, self.repeatable = error, False
            if isinstance(error, AddressError | LimitError):
                self.refusal = self.refusal or error
            raise
        finally:
            self.pending, self.answered = self.pending - 1, self.answered + 1

    @contextmanager
    def endless(self) -> Iterator[None]:
        """Within `exchange`, for a stream whose end nobody should wait for."""
        self.pending, self.repeatable = self.pending - 1, False
        try:
            yield
        finally:
            self.pending += 1

    def count(self, data: bytes) -> bytes:
        self._bytes += len(data)
        if self._bytes > self._max_bytes:
            raise LimitError(f"The page loads more than the max_bytes limit of {self._max_bytes:,} bytes.")
        return data

    async def send(self, request: httpx.Request) -> httpx.Response:
        if _NO_TEXT.match(request.headers.get("accept", "")):  # Such as the site's icon.
            return httpx.Response(204, stream=httpx.ByteStream(b""))
        self._requests += 1
        if self._requests > MAX_REQUESTS:
            raise LimitError(f"The page makes more than {MAX_REQUESTS} requests.")
        if not (agent := request.headers.get("user-agent", "")).startswith(USER_AGENT):
            request.headers["User-Agent"] = f"{USER_AGENT} {agent}".strip()
        return await self._transport.handle_async_request(request)

    async def body(self, request: httpx.Request, response: httpx.Response) -> AsyncGenerator[bytes]:
        """The response's bytes as they were sent."""
        head = Source.of_response(None, response.status_code, response.headers.multi_items())
        if head.media_type == "text/event-stream":
            with self.endless():
                async for chunk in response.aiter_raw():
                    yield self.count(chunk)
            return
        fresh_until = freshness.made_at(head, time.time()) + freshness.lifetime(head)
        digest, empty = hashlib.sha256(f"{head.status} {head.header('location')} ".encode()), True
        async for chunk in response.aiter_raw():
            digest.update(self.count(chunk))
            empty = False
            yield chunk
        self.private |= freshness.is_private(head)
        if request.method != "GET":
            self.repeatable &= empty
        elif head.status != 204:
            headers = [(name, value) for name, value in request.headers.items() if name not in _OWN_HEADERS]
            fresh_until = fresh_until if len(headers) == len(request.headers) else 0
            self.inputs.append(Input(str(request.url), headers, digest.hexdigest(), fresh_until))

    async def unchanged(self, inputs: Sequence[Input]) -> bool:
        """Whether the origins send those very bytes again."""
        turns = asyncio.Semaphore(6)

        async def ask_again(known: Input) -> None:
            request = httpx.Request("GET", known.url, headers=known.headers)
            async with turns:
                with self.exchange():
                    async with aclosing(await self.send(request)) as response:
                        async for _ in self.body(request, response):
                            pass

        await asyncio.gather(*map(ask_again, inputs), return_exceptions=True)
        return self.repeatable and {(e.url, e.digest) for e in self.inputs} == {(e.url, e.digest) for e in inputs}


def holds_no_text(response: httpx.Response) -> bool:
    return bool(_NO_TEXT.match(response.headers.get("content-type", "")))
