"""Scrapy as the host of a process's runs: its engine and middlewares carry every request."""

from base64 import b64decode
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import replace
from typing import Any, TypeVar
from urllib.parse import quote, urlsplit

from scrapy import Request, Spider
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from caifeng.crawl.fetcher import Download
from caifeng.crawl.options import Settings
from caifeng.net.client import Call, Client, Reply
from caifeng.records import Problem

T = TypeVar("T")

_STOCK_MIDDLEWARES = {
    "scrapy.downloadermiddlewares.defaultheaders.DefaultHeadersMiddleware": 400,
    "scrapy.downloadermiddlewares.useragent.UserAgentMiddleware": 500,
    "scrapy.downloadermiddlewares.httpcompression.HttpCompressionMiddleware": 590,
    "scrapy.downloadermiddlewares.httpproxy.HttpProxyMiddleware": 750,
}


def with_downloads(work: Callable[[Download], Awaitable[T]], settings: Settings) -> T:
    """Run `work` to its end. The reactor can't restart, so a process calls this once."""
    process = AsyncCrawlerProcess(_scrapy_settings(settings))
    results: list[T] = []
    errors: list[Exception] = []
    process.crawl(HostSpider, work=work, results=results, errors=errors)
    process.start(install_signal_handlers=False)
    if errors:
        raise errors[0]
    return results[0]


def _scrapy_settings(settings: Settings) -> dict[str, Any]:
    return {
        # Only http and https, and no extension: that leaves out the telnet console and the remote control.
        "DOWNLOAD_HANDLERS_BASE": {"http": PolicyHandler, "https": PolicyHandler},
        "EXTENSIONS_BASE": {},
        "SPIDER_MIDDLEWARES_BASE": {},
        # Redirects, retries and robots.txt are the Fetcher's, because each hop must pass the pace and the rules.
        # Cookies are the Client's: Scrapy's middleware downloads the public suffix list, outside the policy.
        "DOWNLOADER_MIDDLEWARES_BASE": _STOCK_MIDDLEWARES,
        "USER_AGENT": settings.user_agent,
        "DEFAULT_REQUEST_HEADERS": {
            "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
            "Accept-Language": "zh-CN,zh;q=0.9,en;q=0.8",
        },
        "LOG_INSTALL_ROOT_HANDLER": False,
        "LOG_VERSIONS": [],
    }


class HostSpider(Spider):
    name = "caifeng"
    work: Callable[[Download], Awaitable[Any]]
    results: list[Any]
    errors: list[Exception]

    async def start(self) -> AsyncIterator[Request]:
        try:
            self.results.append(await self.work(self.download))
        except Exception as error:  # Scrapy would only log it
            self.errors.append(error)
        no_requests: tuple[Request, ...] = ()  # the frontier is a table, not Scrapy's scheduler
        for request in no_requests:
            yield request

    async def download(self, client: Client, call: Call) -> Reply:
        exchange = _Exchange(client, call)
        meta = {"exchange": exchange, "download_maxsize": call.max_bytes, "verbatim_url": True}
        assert self.crawler.engine
        try:
            response = await self.crawler.engine.download_async(Request(call.url, headers=call.headers, meta=meta))
        except IgnoreRequest as error:  # raised while inflating
            raise Problem("page.limit", name=call.limit_name, value=call.max_bytes) from error
        except Problem:
            raise
        except Exception as error:  # each decompressor has errors of its own
            raise Problem("page.cut_off") from error
        assert exchange.reply
        return replace(exchange.reply, body=response.body)


class _Exchange:
    def __init__(self, client: Client, call: Call) -> None:
        self.client = client
        self.call = call
        self.reply: Reply | None = None


class PolicyHandler(BaseDownloadHandler):
    """Scrapy's own handlers can't check the address that they dial, or verify certificates for one run alone."""

    async def download_request(self, request: Request) -> Response:
        exchange: _Exchange = request.meta["exchange"]
        headers = {name.decode(): values[0].decode() for name, values in request.headers.items()}
        proxy = _with_credentials(request.meta.get("proxy"), headers.pop("Proxy-Authorization", ""))
        reply = exchange.reply = await exchange.client.send(replace(exchange.call, headers=headers, proxy=proxy))
        encoding = reply.headers.get("content-encoding") if reply.body else None
        return Response(request.url, reply.status, {"Content-Encoding": encoding} if encoding else None, reply.body)


def _with_credentials(proxy: str | None, authorization: str) -> str | None:
    """The proxy middleware moves a password into a header, which must reach the proxy and never the site."""
    if not proxy or not authorization:
        return proxy
    user, _, password = b64decode(authorization.removeprefix("Basic ")).decode("latin-1").partition(":")
    parts = urlsplit(proxy)
    return f"{parts.scheme}://{quote(user, safe='')}:{quote(password, safe='')}@{parts.netloc}"
