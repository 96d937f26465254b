"""One browser for a process, started when a page first needs it."""

import asyncio
import logging
import os
import shutil
import sys
from collections.abc import Awaitable, Callable, Coroutine
from importlib.util import find_spec
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Any, TypeVar

from caifeng.crawl.options import Settings
from caifeng.records import Problem

if TYPE_CHECKING:
    from playwright.async_api import Browser as Chromium
    from playwright.async_api import Playwright

    from caifeng.crawl.browser.relay import Relay
    from caifeng.crawl.browser.tab import Tab

T = TypeVar("T")

_TABS = 3  # at once: each costs about 100 MB
_PROGRAMS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "chrome",
    "msedge",
)
_MAC_PROGRAMS = ("Google Chrome", "Chromium", "Microsoft Edge")
_WINDOWS_PROGRAMS = ("Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe")
_FLAGS = ["--disable-quic", "--force-webrtc-ip-handling-policy=disable_non_proxied_udp"]

logger = logging.getLogger(__name__)


def find_program(chosen: str = "") -> str | None:
    if chosen:
        return shutil.which(chosen)
    folders = filter(None, map(os.environ.get, ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")))
    places = [
        *_PROGRAMS,
        *(f"/Applications/{name}.app/Contents/MacOS/{name}" for name in _MAC_PROGRAMS),
        *(str(Path(folder, program)) for folder in folders for program in _WINDOWS_PROGRAMS),
    ]
    return next(filter(None, map(shutil.which, places)), None)


def _loop_that_starts_programs() -> asyncio.AbstractEventLoop:
    if sys.platform == "win32":
        return asyncio.ProactorEventLoop()
    return asyncio.SelectorEventLoop()


class Browser:
    """It has an event loop and a thread of its own, because Scrapy's loop can't start a program on Windows."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._loop: asyncio.AbstractEventLoop | None = None
        self._room = asyncio.Semaphore(_TABS)
        self._starting = asyncio.Lock()
        self._playwright: Playwright | None = None
        self._chromium: Chromium | None = None
        self._dead_end: asyncio.Server | None = None

    async def run(self, use: Callable[["Tab"], Awaitable[T]], relay: "Relay") -> T:
        """Call `use` with a new tab, whose every request goes through the relay."""
        if not find_spec("playwright"):
            raise Problem("page.needs_browser")
        if not (program := find_program(self._settings.browser)):
            raise Problem("page.no_browser")
        async with self._room:
            return await self._in_thread(self._with_tab(program, use, relay))

    async def close(self) -> None:
        if self._loop:
            await self._in_thread(self._quit())

    async def _in_thread(self, work: Coroutine[Any, Any, T]) -> T:
        if self._loop is None:
            self._loop = _loop_that_starts_programs()
            Thread(target=self._loop.run_forever, name="browser", daemon=True).start()
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, self._loop))

    async def _with_tab(self, program: str, use: Callable[["Tab"], Awaitable[T]], relay: "Relay") -> T:
        from playwright.async_api import Error

        from caifeng.crawl.browser.tab import Tab

        try:
            chromium = await self._started(program)
            options: dict[str, Any] = {"user_agent": self._settings.user_agent, "locale": "zh-CN"}
            async with await chromium.new_context(
                service_workers="block", accept_downloads=False, **options
            ) as context:
                await context.route("**/*", relay.carry)
                return await use(Tab(await context.new_page(), relay, self._settings.limits))
        except Error as error:
            logger.warning("The browser failed: %s", error)
            raise Problem("page.browser_failed", detail=error.message.partition("\n")[0][:120]) from error

    async def _started(self, program: str) -> "Chromium":
        from playwright.async_api import async_playwright

        async with self._starting:
            if not (self._chromium and self._chromium.is_connected()):
                self._playwright = self._playwright or await async_playwright().start()
                # Whatever slips past the relay, such as a WebSocket, meets a proxy that only hangs up.
                self._dead_end = self._dead_end or await asyncio.start_server(
                    lambda _, out: out.close(), "127.0.0.1", 0
                )
                port = self._dead_end.sockets[0].getsockname()[1]
                self._chromium = await self._playwright.chromium.launch(
                    executable_path=program,
                    args=_FLAGS,
                    proxy={"server": f"http://127.0.0.1:{port}", "bypass": "<-loopback>"},
                    chromium_sandbox=not (hasattr(os, "geteuid") and os.geteuid() == 0),
                    handle_sigint=False,
                )
            return self._chromium

    async def _quit(self) -> None:
        if self._chromium:
            await self._chromium.close()
        if self._playwright:
            await self._playwright.stop()
