"""From a link to what it really leads to, through every kind of redirect."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from caifeng.crawl.fetcher import Fetcher, redirect_target
from caifeng.crawl.frontier import Entry
from caifeng.crawl.reasons import NOT_CONTENT, OUTCOMES
from caifeng.crawl.work import Work
from caifeng.extract.links import is_file, stub_target
from caifeng.extract.page import ParsedPage
from caifeng.extract.reading import read_page
from caifeng.extract.steps import read_step
from caifeng.net.client import Call, Reply
from caifeng.records import Listing, Problem, Step
from caifeng.urls import spellings

_PAGE_TYPE = re.compile(r"(?i)html|^\s*$")
_FILE_SIGNATURES = (b"%PDF", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b", b"\x89PNG", b"\xff\xd8\xff")
_REFUSALS = (403, 405, 406, 412, 418, 429, 451, 468)


@dataclass(frozen=True, slots=True)
class Arrival:
    url: str
    content: bytes = b""
    page: ParsedPage | None = None  # None for what isn't HTML
    reply: Reply | None = None  # None when it came from the archive, a browser or JSON
    followed: bool = True  # False if `url` is where a redirect would have led
    unchanged: bool = False  # a file that the site says we have already


class Visitor:
    def __init__(self, work: Work, fetcher: Fetcher) -> None:
        self._work = work
        self._fetcher = fetcher

    def page_call(self, url: str) -> Call:
        limits = self._work.limits
        return Call(url, limits.page_bytes, limits.page_seconds, wanted=partial(_is_page, url))

    def data_call(self, url: str) -> Call:
        return replace(self.page_call(url), wanted=None)

    async def open(self, entry: Entry, call: Call, may_follow: Callable[[str], bool]) -> Arrival:
        """Raises a `page.*` Problem when there is nothing to read."""
        problems = []
        for url in spellings(call.url):
            try:
                return await self._follow(entry, replace(call, url=url), may_follow)
            except Problem as problem:
                # A refusal is the site's answer, and not a reason to try its other doors.
                if OUTCOMES.get(problem.note.code) in ("robots", "blocked", "paused", "refused"):
                    raise
                problems.append(problem)
        raise next((problem for problem in problems if problem.note.code in OUTCOMES), problems[0])

    async def from_archive(self, entry: Entry) -> Arrival:
        if entry.kind == "file":
            return Arrival(entry.address, unchanged=True)
        content = await self._work.archived(entry)
        return Arrival(entry.address, content, self._work.parse(content, entry.address))

    async def read(self, call: Call) -> Reply:
        """A good reply to a call that is no entry of its own."""
        reply = await self._fetcher.follow(call)
        if reply.status != 200:
            raise self.fault(reply)
        return reply

    async def take_step(self, step: Step) -> Listing:
        body = None if step.body is None else step.body.encode()
        headers = {"Referer": self._fetcher.referrer(step.base)} | step.headers
        reply = await self.read(replace(self.data_call(step.url), body=body, headers=headers))
        try:
            return read_step(reply.body, step, self._work.target.zone, self._work.limits)
        except Problem as problem:
            raise self.wall(reply) or problem from None

    def wall(self, reply: Reply) -> Problem | None:
        """The challenge, login or error page that came in place of what was asked for, if one did."""
        if reply.headers.get("cf-mitigated") == "challenge":
            return Problem("page.challenge")
        if not reply.body.lstrip().startswith(b"<") or not _is_page(reply.url, reply.headers.get("content-type", "")):
            return None
        code = NOT_CONTENT.get(read_page(self._work.parse(reply.body, reply.url)).kind)
        return Problem(code) if code else None

    async def _follow(self, entry: Entry, call: Call, may_follow: Callable[[str], bool]) -> Arrival:
        url = call.url
        for _ in range(self._work.limits.redirects + 1):
            reply = await self._fetcher.get(replace(call, url=url, headers=_validators(entry, url)))
            if reply.status == 304 and entry.address and not entry.is_expired:
                return await self.from_archive(entry)
            if not (target := redirect_target(reply)):
                arrival = self._arrival(url, reply)
                if not (arrival.page and (target := stub_target(arrival.page))) or target == url:
                    return arrival
            elif "#" in url and "#" not in target:
                target += url[url.index("#") :]  # as a browser keeps a route
            if not may_follow(url := target):
                return Arrival(url, followed=False)
        raise Problem("page.limit", name="redirects", value=self._work.limits.redirects)

    def _arrival(self, url: str, reply: Reply) -> Arrival:
        if reply.status not in (200, 202, 203):
            raise self.fault(reply)
        is_page = _is_page(url, reply.headers.get("content-type", "")) and not reply.body.startswith(_FILE_SIGNATURES)
        if is_page and len(reply.body) > self._work.limits.page_bytes:
            raise Problem("page.limit", name="page_bytes", value=self._work.limits.page_bytes)
        return Arrival(url, reply.body, self._work.parse(reply.body, url) if is_page else None, reply)

    def fault(self, reply: Reply) -> Problem:
        status = reply.status
        if (wall := self.wall(reply)) and wall.note.code == "page.challenge":
            return wall
        if status in (401, 407):
            return Problem("page.login" if status == 401 else "page.proxy")
        if status in _REFUSALS:
            return Problem("page.forbidden", status=status)
        return Problem("page.server_error" if status >= 500 or status == 408 else "page.dead", status=status)


def note_validators(entry: Entry, arrival: Arrival) -> None:
    """Called as the entry is stored, so that a validator is never saved before its record."""
    if reply := arrival.reply:
        values = (reply.headers.get(name, "") for name in ("etag", "last-modified"))
        entry.etag, entry.modified = (value if value.isascii() and len(value) <= 200 else "" for value in values)


def _validators(entry: Entry, url: str) -> dict[str, str]:
    has_copy = url == entry.address and not entry.is_expired
    validators = {"If-None-Match": entry.etag, "If-Modified-Since": entry.modified} if has_copy else {}
    return {name: value for name, value in validators.items() if value}


def _is_page(url: str, content_type: str) -> bool:
    return bool(_PAGE_TYPE.search(content_type)) or (content_type.startswith("text/plain") and not is_file(url))
