"""robots.txt as RFC 9309 has it, for each scheme, host and port."""

import logging
import time
from collections.abc import Awaitable, Callable
from urllib.parse import urlsplit

from protego import Protego
from w3lib.url import safe_url_string

from caifeng.crawl.frontier import HostMemory
from caifeng.crawl.options import Settings
from caifeng.extract.page import ParsedPage
from caifeng.extract.reading import read_page
from caifeng.net.client import Reply
from caifeng.records import Problem
from caifeng.urls import origin_of

_AGENT = "caifeng"
_RETRY_SECONDS = 60  # how long a failure to read it stands

logger = logging.getLogger(__name__)


class Robots:
    def __init__(self, fetch: Callable[[str], Awaitable[Reply]], memory: HostMemory, settings: Settings) -> None:
        self._fetch = fetch
        self._memory = memory
        self._settings = settings
        self._known: dict[str, tuple[float, Protego | Problem]] = {}
        self.exempted: set[str] = set()

    async def admit(self, url: str) -> float:
        """The delay that the site asks for. Raises a Problem if the page may not be fetched."""
        origin = origin_of(url)
        expires, rules = self._known.get(origin, (0, None))
        if rules is None or expires < time.time():
            rules = await self._learn(origin)
        if self._is_exempt(url):
            return 0 if isinstance(rules, Problem) else rules.crawl_delay(_AGENT) or 0
        if isinstance(rules, Problem):
            raise Problem(rules.note.code, **rules.note.values)
        if not rules.can_fetch(url, _AGENT):
            raise Problem("page.robots")
        return rules.crawl_delay(_AGENT) or 0

    def sitemaps(self, url: str) -> list[str]:
        """Those that the robots.txt of an address already fetched names."""
        _, rules = self._known.get(origin_of(safe_url_string(url)), (0, None))
        return list(rules.sitemaps) if isinstance(rules, Protego) else []

    def _is_exempt(self, url: str) -> bool:
        if not self._settings.robots_exempt or (host := urlsplit(url).hostname) not in self._settings.robots_exempt:
            return False
        if host not in self.exempted:
            logger.warning("robots.txt is not applied to %s: the admin has exempted it", host)
            self.exempted.add(host)
        return True

    async def _learn(self, origin: str) -> Protego | Problem:
        life = self._settings.limits.robots_cache_seconds
        rules: Protego | Problem
        try:
            text = await self._read(origin)
        except Problem as problem:
            copy = await self._memory.robots_of(origin, max_age=life)
            rules, life = (problem if copy is None else Protego.parse(copy)), min(life, _RETRY_SECONDS)
        else:
            await self._memory.keep_robots(origin, text)
            rules = Protego.parse(text)
        self._known[origin] = (time.time() + life, rules)
        return rules

    async def _read(self, origin: str) -> str:
        reply = await self._fetch(f"{origin}/robots.txt")
        if reply.status >= 500 and read_page(ParsedPage(reply.body)).kind == "challenge":
            raise Problem("page.challenge")
        if reply.status == 429 or reply.status >= 500:
            raise Problem("page.robots_unreachable", status=reply.status)
        if reply.status >= 300:
            return ""
        return reply.body[: self._settings.limits.robots_bytes].decode("utf-8-sig", "replace").replace("\0", "")
