"""Fetching as a polite guest: every request, each hop of a redirect included, passes robots.txt and the pace."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from urllib.parse import quote, urljoin, urlsplit

from w3lib.url import safe_url_string

from caifeng.crawl.frontier import HostMemory
from caifeng.crawl.options import Options, Settings, Target
from caifeng.crawl.pace import Pace
from caifeng.crawl.robots import Robots
from caifeng.crawl.web_search import SCHEME
from caifeng.net.client import Call, Client, Reply
from caifeng.net.policy import AddressPolicy
from caifeng.records import Problem
from caifeng.urls import site_of, spellings

Download = Callable[[Client, Call], Awaitable[Reply]]

_REDIRECTS = (301, 302, 303, 307, 308)
_PASSING_STATUSES = (408, 429, 500, 502, 503, 504, 522, 524)
_PASSING_FAULTS = ("page.timeout", "page.no_connection", "page.cut_off")
_ASCII = "".join(map(chr, range(33, 127)))


class Fetcher:
    """One run's way to the network."""

    def __init__(
        self, target: Target, options: Options, settings: Settings, download: Download, pace: Pace, memory: HostMemory
    ) -> None:
        start = spellings(target.url)[0].replace(SCHEME, "http://", 1)
        own_host = [urlsplit(_on_the_wire(start)).hostname or ""] if options.own_host else []
        self._client = Client(AddressPolicy.allowing([*settings.intranet, *own_host]), options.accept_certificate)
        self._login = (_origin(target.url), target.headers) if target.headers else None
        self._download = download
        self._pace = pace
        self._limits = settings.limits
        self._delay = settings.limits.delay_seconds if options.delay is None else options.delay
        self.longest_delay = self._delay
        self.robots = Robots(self._robots_file, memory, settings)
        self._twin = partial(
            Fetcher,
            options=replace(options, own_host=True),
            settings=settings,
            download=download,
            pace=pace,
            memory=memory,
        )
        self._twins: dict[str, Fetcher] = {}

    def trusting(self, url: str) -> "Fetcher":
        """Another way to the network, which may also reach this address's host."""
        if url not in self._twins:
            self._twins[url] = self._twin(Target(url))
            self._twins[url].robots.exempted = self.robots.exempted
        return self._twins[url]

    async def call_api(self, call: Call) -> Reply:
        """For a service that the operator set up: paced, but no crawl for robots.txt to rule, and never redirected."""
        return await self._insist(replace(call, url=_on_the_wire(call.url)), self._delay, sit_out_pauses=False)

    async def get(self, call: Call) -> Reply:
        """One address's reply, after any retries."""
        call = replace(call, url=_on_the_wire(call.url))
        if self._login and _origin(call.url) == self._login[0]:
            call = replace(call, headers={**call.headers, **self._login[1]})
        delay = max(self._delay, await self.robots.admit(call.url))
        self.longest_delay = max(self.longest_delay, delay)
        return await self._insist(call, delay)

    async def follow(self, call: Call, may_follow: Callable[[str], bool] = lambda _url: True) -> Reply:
        """The reply at the end of any redirects, or the redirect that `may_follow` declined."""
        for _ in range(self._limits.redirects + 1):
            reply = await self.get(call)
            if not (target := redirect_target(reply)) or not may_follow(target):
                return reply
            # What was posted or sent along is for the address that was asked, and for its own origin at most.
            is_repeat = reply.status in (307, 308) and _origin(target) == _origin(call.url)
            call = replace(call, url=target) if is_repeat else replace(call, url=target, body=None, headers={})
        raise Problem("page.limit", name="redirects", value=self._limits.redirects)

    @staticmethod
    def referrer(url: str) -> str:
        return _on_the_wire(url)

    async def close(self) -> None:
        await self._client.close()
        for twin in self._twins.values():
            await twin.close()

    async def _insist(self, call: Call, delay: float, sit_out_pauses: bool = True) -> Reply:
        for _ in range(self._limits.retries):
            try:
                reply = await self._once(call, delay)
            except Problem as problem:
                if problem.note.code not in _PASSING_FAULTS:
                    raise
                continue
            open_ended = reply.status in (429, 503) and "retry-after" not in reply.headers
            if reply.status not in _PASSING_STATUSES or (open_ended and not sit_out_pauses):
                return reply
        return await self._once(call, delay)

    async def _once(self, call: Call, delay: float) -> Reply:
        site = site_of(call.url)
        async with self._pace.turn(site, delay, call.seconds):
            reply = await self._download(self._client, call)
            await self._pace.heed(site, reply.status, reply.headers.get("retry-after", ""))
        return reply

    async def _robots_file(self, url: str) -> Reply:
        limits = self._limits
        for _ in range(limits.robots_redirects + 1):
            # Uncompressed, so that the start of an over-long file can still be read.
            call = Call(
                _on_the_wire(url),
                limits.robots_bytes,
                limits.page_seconds,
                "robots_bytes",
                {"Accept-Encoding": "identity"},
                keep_start=True,
            )
            reply = await self._insist(call, self._delay, sit_out_pauses=False)
            if not (target := redirect_target(reply)):
                break
            url = target
        return reply


def redirect_target(reply: Reply) -> str | None:
    if reply.status not in _REDIRECTS or not (location := reply.headers.get("location")):
        return None
    try:
        # Old servers send a Chinese path as raw bytes in their own encoding, and expect the same bytes back.
        target = urljoin(reply.url, quote(location.strip(), safe=_ASCII, errors="surrogateescape"))
    except ValueError as error:
        raise Problem("page.bad_address") from error
    _on_the_wire(target)  # refuses any other scheme
    return target


def _origin(url: str) -> tuple[str, str | None, int]:
    parts = urlsplit(_on_the_wire(url))
    return parts.scheme, parts.hostname, parts.port or (443 if parts.scheme == "https" else 80)


def _on_the_wire(url: str) -> str:
    if not url.lower().startswith(("http://", "https://")):
        raise Problem("page.bad_address")
    try:
        return safe_url_string(url.partition("#")[0])
    except ValueError as error:
        raise Problem("page.bad_address") from error
