"""Serve the fictional sites on loopback, each on a port of its own."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import date
from functools import partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count, repeat
from threading import Thread
from typing import Any

from caifeng.demo.content import About, Content, DemoArticle, load_sites
from caifeng.demo.pages import Response, build_pages

Pages = dict[str, Response]  # by path and query
SERVED: dict[str, Pages] = {}  # the sites that are up in this process, by home page

_SHUTDOWN_POLL_SECONDS = 0.02


@dataclass(frozen=True, slots=True)
class DemoSite:
    url: str  # the home page, ending in "/"
    name: str
    group: str
    details: dict[str, str]
    zone: str
    articles: list[DemoArticle]
    outside_rows: list[DemoArticle]  # rows that lead to another site
    about: About


@contextmanager
def serve_demo(first_port: int = 0, today: date | None = None) -> Iterator[list[DemoSite]]:
    with ExitStack() as stack:
        ports = count(first_port) if first_port else repeat(0)
        yield [_site(site, stack.enter_context(served(build_pages(site), next(ports)))) for site in load_sites(today)]


def _site(content: Content, url: str) -> DemoSite:
    outside = [row for row in content.rows if row.is_outside]
    return DemoSite(
        url, content.name, content.group, content.details, content.zone, content.articles, outside, content.about
    )


@contextmanager
def served(pages: Pages, port: int = 0) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", port), partial(_Handler, pages)) as server:
        Thread(target=server.serve_forever, args=(_SHUTDOWN_POLL_SECONDS,), daemon=True).start()
        SERVED[url := f"http://127.0.0.1:{server.server_port}/"] = pages
        try:
            yield url
        finally:
            del SERVED[url]
            server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def __init__(self, pages: Pages, *args: Any) -> None:
        self.pages = pages
        super().__init__(*args)

    def do_GET(self) -> None:
        if page := self._send_headers():
            self.wfile.write(page.content)

    def do_HEAD(self) -> None:
        self._send_headers()

    def _send_headers(self) -> Response | None:
        """A path that ends in `?*` answers any query."""
        try:
            page = self.pages.get(self.path.partition("?")[0] + "?*") or self.pages[self.path]
        except KeyError:
            self.send_error(HTTPStatus.NOT_FOUND)
            return None
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", page.media_type)
        self.send_header("Content-Length", str(len(page.content)))
        self.end_headers()
        return page

    def handle(self) -> None:
        # A crawl that is stopped hangs up in mid-request, which is no fault of ours to print.
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        """Keep the terminal for the crawl's own progress."""
