"""What a reader does in a tab: open a page, ask for more, click a title."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib.resources import files

from playwright.async_api import Error, Page

from caifeng.crawl.browser.relay import Relay
from caifeng.extract.page import ParsedPage
from caifeng.extract.vocabulary import load
from caifeng.limits import Limits
from caifeng.records import Problem

_ACTIONS = files(__package__).joinpath("actions.js").read_text("utf-8")
_QUIET_SECONDS = 0.35
_POLL_SECONDS = 0.05
_PACED_REQUESTS = 100
_RESTLESS_SECONDS = 3  # a clock or a carousel changes the page for ever


class Tab:
    def __init__(self, page: Page, relay: Relay, limits: Limits) -> None:
        self._page = page
        self._limits = limits
        self.relay = relay
        page.set_default_timeout(0)  # `_action` keeps the time

    async def open(self, url: str) -> ParsedPage:
        async with self._action():
            await self._page.goto("about:blank")  # or a change of route alone would load nothing
            await self._page.goto(url, wait_until="commit")
            return await self._settled(self._page)

    async def more(self) -> tuple[ParsedPage, bool]:
        """Click "next" or "load more", or else scroll to the end. Also tells whether there was a control."""
        async with self._action():
            clicked = bool(await self._act("more", load("browser")["more"]))
            return await self._settled(self._page), clicked

    async def click(self, text: str) -> ParsedPage | None:
        """The page that a click on this text leads to, in this tab or a new one."""
        async with self._action():
            if not await self._act("click", text):
                return None
            page = await self._settled(self._page)
            for popup in self._page.context.pages[1:]:
                page = await self._settled(popup)
                await popup.close()
            return page

    async def menu_labels(self) -> list[str]:
        """Of the menu items that are not links."""
        async with self._action():
            labels = await self._act("menu", None)
            return [str(label) for label in labels] if isinstance(labels, list) else []

    async def _act(self, name: str, argument: object) -> object:
        return await self._page.evaluate(_ACTIONS, [name, argument])

    async def _settled(self, page: Page) -> ParsedPage:
        """Wait until no request is open and the page has stopped changing."""
        relay, size = self.relay, None
        relay.last_activity = changed = began = time.monotonic()
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            now = time.monotonic()
            with suppress(Error):  # in mid-navigation there is no page to ask
                if (seen := await page.evaluate(_ACTIONS, ["size", None])) != size:
                    size, changed = seen, now
                quiet = 0 if relay.open_requests else now - relay.last_activity
                is_still = quiet > _QUIET_SECONDS and (now - changed > _QUIET_SECONDS or quiet > _RESTLESS_SECONDS)
                is_polling = now - began > self._limits.render_seconds / 2 and now - changed > _RESTLESS_SECONDS * (
                    1 + relay.delay
                )
                if size is not None and (is_still or is_polling):
                    return self._parsed(await page.content(), page.url)
            if page.is_closed():
                raise Problem("page.browser_failed", detail="closed")

    def _parsed(self, markup: str, url: str) -> ParsedPage:
        if len(markup) > self._limits.page_bytes:
            raise Problem("page.limit", name="page_bytes", value=self._limits.page_bytes)
        return ParsedPage(markup, url, self._limits)

    @asynccontextmanager
    async def _action(self) -> AsyncIterator[None]:
        """Keeps one action within the render limit, not counting the time that politeness adds."""
        seconds = self._limits.render_seconds
        try:
            async with asyncio.timeout(seconds) as timeout:
                extender = asyncio.create_task(self._extend(timeout))
                try:
                    yield
                finally:
                    extender.cancel()
        except TimeoutError:
            raise Problem("page.limit", name="render_seconds", value=seconds) from None

    async def _extend(self, timeout: asyncio.Timeout) -> None:
        deadline, before = timeout.when() or 0, self.relay.requests
        while not timeout.expired():
            timeout.reschedule(deadline + min(self.relay.requests - before, _PACED_REQUESTS) * self.relay.delay)
            await asyncio.sleep(1)
