"""The browser's only way to the network: the run's own fetcher, with its address policy, robots.txt and pace."""

import asyncio
import json
import time
from collections.abc import Coroutine
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

from caifeng.crawl.fetcher import Fetcher, redirect_target
from caifeng.extract.json_lists import SeenCall
from caifeng.limits import Limits
from caifeng.net.client import Call, Reply
from caifeng.records import Problem

if TYPE_CHECKING:
    from playwright.async_api import Request, Route

T = TypeVar("T")

_STATIC = ("script", "stylesheet")
_CALLS = ("xhr", "fetch")
# The browser's cookies stay behind too: one that a script computes is how a challenge is passed.
_NOT_SENT = ("cookie", "user-agent", "accept-encoding", "host", "content-length", "connection", "sec-", "if-", ":")
_NOT_RETURNED = ("content-encoding", "content-length", "transfer-encoding", "connection", "location", "refresh")
_CACHE_BYTES = 32 * 1024 * 1024
_KEPT_CALLS = 200


class Relay:
    """One run's. Made in the crawl's event loop, and called from the browser's."""

    def __init__(self, fetcher: Fetcher, limits: Limits) -> None:
        self._fetcher = fetcher
        self._limits = limits
        self._loop = asyncio.get_running_loop()
        self._cache: dict[str, Reply] = {}
        self.calls: list[SeenCall] = []
        self.faults: list[Problem] = []  # of the pages and calls that could not be fetched
        self.open_requests = 0
        self.requests = 0
        self.last_activity = time.monotonic()

    def reset(self) -> None:
        self.calls, self.faults = [], []

    @property
    def delay(self) -> float:
        return self._fetcher.longest_delay

    async def in_crawl(self, work: Coroutine[Any, Any, T]) -> T:
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, self._loop))

    async def carry(self, route: "Route", request: "Request") -> None:
        from playwright.async_api import Error

        self.open_requests += 1
        try:
            with suppress(Error):  # the tab may have closed or moved on
                answer = await self._answer(request)
                await (route.fulfill(**answer) if answer else route.abort())
        finally:
            self.open_requests -= 1
            self.last_activity = time.monotonic()

    async def _answer(self, request: "Request") -> dict[str, Any] | None:
        kind = request.resource_type
        if kind not in (*_STATIC, *_CALLS, "document") or request.method not in ("GET", "POST"):
            return None
        try:
            reply = self._cache.get(request.url) or await self._fetch(request)
            target = redirect_target(reply)
        except Problem as problem:
            self.faults += [] if kind == "stylesheet" else [problem]
            return None
        if target:
            # A redirect that the browser followed itself would not come back here.
            script = f"<script>location.replace({json.dumps(target).replace('<', '%3C')})</script>"
            return {"content_type": "text/html", "body": script}
        headers = {name: text for name, text in reply.headers.items() if name not in _NOT_RETURNED and text.isascii()}
        return {"status": reply.status, "headers": headers, "body": reply.body}

    async def _fetch(self, request: "Request") -> Reply:
        kind, limits = request.resource_type, self._limits
        headers = {name.title(): text for name, text in request.headers.items() if not name.startswith(_NOT_SENT)}
        body = (request.post_data_buffer or b"") if request.method == "POST" else None
        call = Call(request.url, limits.page_bytes, limits.page_seconds, headers=headers, body=body)
        self.requests += 1
        reply = await self.in_crawl(self._fetcher.follow(call, lambda _url: kind != "document"))
        if reply.status >= 400 and kind in _CALLS:
            self.faults.append(Problem("page.browser_failed", detail=f"HTTP {reply.status}"))
        elif kind in _CALLS and len(self.calls) < _KEPT_CALLS:
            self.calls.append(
                SeenCall(request.url, None if body is None else body.decode(errors="replace"), headers, reply.body)
            )
        elif kind in _STATIC and sum(len(kept.body) for kept in self._cache.values()) < _CACHE_BYTES:
            self._cache[request.url] = reply
        return reply
