"""From a link to the page that it really means, through every kind of redirect."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from resiliparse.parse.encoding import detect_encoding

from caifeng.crawl.fetcher import Fetcher, redirect_target
from caifeng.crawl.frontier import Entry, Frontier
from caifeng.crawl.reasons import OUTCOMES
from caifeng.extract.links import is_file, stub_target
from caifeng.extract.page import ParsedPage
from caifeng.extract.reading import read_page
from caifeng.limits import Limits
from caifeng.net.client import Call, Reply
from caifeng.records import Problem
from caifeng.urls import spellings

_PAGE_TYPE = re.compile(r"(?i)html|^\s*$")
_REFUSALS = (403, 406, 412, 418, 451, 468)


@dataclass(frozen=True, slots=True)
class Arrival:
    url: str
    content: bytes = b""
    page: ParsedPage | None = None  # None for a file, and for a redirect that was not followed
    etag: str = ""
    modified: str = ""
    followed: bool = True


class Visitor:
    def __init__(self, fetcher: Fetcher, limits: Limits, frontier: Frontier | None = None) -> None:
        self._fetcher = fetcher
        self._frontier = frontier
        self._limits = limits

    async def open(self, entry: Entry, follows: Callable[[str], bool]) -> Arrival:
        """Raises a `page.*` Problem when there is nothing to read."""
        problems = []
        for url in spellings(entry.link.url):
            try:
                return await self._follow(url, entry, follows)
            except Problem as problem:
                # A refusal is the site's answer, and not a reason to try its other doors.
                if OUTCOMES.get(problem.note.code) in ("robots", "blocked", "paused", "refused"):
                    raise
                problems.append(problem)
        raise next((problem for problem in problems if problem.note.code in OUTCOMES), problems[0])

    async def archived(self, entry: Entry) -> Arrival:
        assert self._frontier
        content = await self._frontier.archived(entry.key)
        return Arrival(entry.address, content, self._parse(content, entry.address), entry.etag, entry.modified)

    async def _follow(self, url: str, entry: Entry, follows: Callable[[str], bool]) -> Arrival:
        for _ in range(self._limits.redirects + 1):
            reply = await self._fetcher.get(self._call(url, entry))
            if reply.status == 304 and entry.address:
                return await self.archived(entry)
            if not (target := redirect_target(reply)):
                arrival = self._arrival(url, reply)
                if not (arrival.page and (target := stub_target(arrival.page))) or target == url:
                    return arrival
            if not follows(url := target):
                return Arrival(url, followed=False)
        raise Problem("page.limit", name="redirects", value=self._limits.redirects)

    def _call(self, url: str, entry: Entry) -> Call:
        validators = {"If-None-Match": entry.etag, "If-Modified-Since": entry.modified} if url == entry.address else {}
        headers = {name: value for name, value in validators.items() if value}
        limits = self._limits
        return Call(url, limits.page_bytes, limits.page_seconds, headers=headers, wanted=partial(_is_page, url))

    def _arrival(self, url: str, reply: Reply) -> Arrival:
        is_page = _is_page(url, reply.headers.get("content-type", ""))
        page = self._parse(reply.body, url) if is_page else None
        if reply.status not in (200, 202, 203):
            raise _status_problem(reply, page)
        etag, modified = (_validator(reply, name) for name in ("etag", "last-modified"))
        return Arrival(url, reply.body, page, etag, modified)

    def _parse(self, content: bytes, url: str) -> ParsedPage:
        try:
            return ParsedPage(content, url, self._limits)
        except Problem as problem:
            raise Problem("page.limit", **problem.note.values) from problem


def query_encoding(content: bytes) -> str:
    return str(detect_encoding(content))


def _is_page(url: str, content_type: str) -> bool:
    return bool(_PAGE_TYPE.search(content_type)) or (content_type.startswith("text/plain") and not is_file(url))


def _validator(reply: Reply, name: str) -> str:
    value = reply.headers.get(name, "")
    return value if value.isascii() and len(value) <= 200 else ""


def _status_problem(reply: Reply, page: ParsedPage | None) -> Problem:
    status = reply.status
    if status in (404, 410):
        return Problem("page.dead", status=status)
    if reply.headers.get("cf-mitigated") == "challenge" or (page and read_page(page).kind == "challenge"):
        return Problem("page.challenge")
    if status == 401:
        return Problem("page.login")
    if status in _REFUSALS or status == 429:
        return Problem("page.forbidden", status=status)
    if status == 407:
        return Problem("page.proxy")
    return Problem("page.server_error" if status >= 500 or status == 408 else "page.dead", status=status)
