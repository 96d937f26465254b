"""One HTTP exchange under the address policy. Redirects are returned, never followed."""

import socket
import ssl
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import aiohttp
import certifi
from yarl import URL

from caifeng.net.policy import AddressPolicy
from caifeng.records import Problem

_LONGEST_HEADER = 64 * 1024  # some sites' security policies pass aiohttp's 8 KiB


@dataclass(frozen=True, slots=True)
class Call:
    url: str
    max_bytes: int
    seconds: float
    limit_name: str = "page_bytes"
    headers: Mapping[str, str] = field(default_factory=dict)
    body: bytes | None = None  # makes it a POST
    is_head: bool = False
    proxy: str | None = None
    keep_start: bool = False  # cut an over-long body instead of refusing it
    wanted: Callable[[str], bool] | None = None  # given the content type; an unwanted body isn't read


@dataclass(frozen=True, slots=True)
class Reply:
    url: str
    status: int
    headers: Mapping[str, str]  # names in lower case
    body: bytes


class _Refused(OSError):
    pass


class Client:
    def __init__(self, policy: AddressPolicy, accept_certificate: bool = False) -> None:
        self._policy = policy
        self._accept_certificate = accept_certificate
        self._sessions: dict[bool, aiohttp.ClientSession] = {}
        # A jar for each origin, so that no cookie follows a redirect to another.
        self._jars: dict[URL, aiohttp.CookieJar] = defaultdict(
            lambda: aiohttp.CookieJar(unsafe=True, quote_cookie=False)
        )

    async def send(self, call: Call) -> Reply:
        """Raises a `page.*` Problem when there is no whole reply."""
        try:
            return await self._exchange(call, URL(call.url, encoded=True))
        except (aiohttp.ClientError, OSError, ValueError) as error:
            raise _explained(error, call) from error

    async def close(self) -> None:
        for session in self._sessions.values():
            await session.close()

    async def _exchange(self, call: Call, url: URL) -> Reply:
        host = url.raw_host or ""
        if url.scheme not in ("http", "https") or not host:
            raise ValueError(call.url)
        trusted = self._policy.trusts(host)
        if call.proxy and not trusted and not self._policy.permits_unresolved(host):
            raise _Refused
        jar = self._jars[url.origin()]
        headers = dict(call.headers)
        if cookies := jar.filter_cookies(url):
            # The user's own cookie is kept, but for what the site has set anew.
            given = [
                pair for pair in headers.get("Cookie", "").split("; ") if pair and pair.split("=")[0] not in cookies
            ]
            headers["Cookie"] = "; ".join([*given, *(f"{name}={cookie.value}" for name, cookie in cookies.items())])
        async with self._session(checked=not (trusted or call.proxy)).request(
            "HEAD" if call.is_head else "GET" if call.body is None else "POST",
            url.with_user(None),
            data=call.body,
            headers=headers,
            proxy=call.proxy,
            ssl=_tls(self._accept_certificate) if url.scheme == "https" else True,
            timeout=aiohttp.ClientTimeout(total=call.seconds),
            allow_redirects=False,
        ) as response:
            if response.cookies:
                jar.update_cookies(response.cookies, url)
            body = await _read(response, call)
        return Reply(call.url, response.status, {name.lower(): text for name, text in response.headers.items()}, body)

    def _session(self, checked: bool) -> aiohttp.ClientSession:
        if checked not in self._sessions:
            self._sessions[checked] = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(socket_factory=self._checked_socket if checked else None),
                cookie_jar=aiohttp.DummyCookieJar(),
                auto_decompress=False,
                skip_auto_headers=("Accept-Encoding",),
                max_field_size=_LONGEST_HEADER,
            )
        return self._sessions[checked]

    def _checked_socket(self, target: tuple[Any, ...]) -> socket.socket:
        """Called with the very address about to be dialled, so a name can't change its answer after the check."""
        family, kind, protocol, _, address = target
        if not self._policy.permits(address[0]):
            raise _Refused(0, _Refused.__name__)
        return socket.socket(family, kind, protocol)


async def _read(response: aiohttp.ClientResponse, call: Call) -> bytes:
    if call.wanted and not call.wanted(response.headers.get("Content-Type", "")):
        return b""
    too_big = Problem("page.limit", name=call.limit_name, value=call.max_bytes)
    if (response.content_length or 0) > call.max_bytes and not call.keep_start:
        raise too_big
    body = bytearray()
    async for chunk in response.content.iter_any():
        body += chunk
        if len(body) > call.max_bytes:
            if call.keep_start:
                return bytes(body[: call.max_bytes])
            raise too_big
    return bytes(body)


@cache
def _tls(lenient: bool) -> ssl.SSLContext:
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    if lenient:
        context.check_hostname = False
        context.verify_mode = ssl.CERT_NONE
        # Sites with broken certificates often have small keys and old protocols as well.
        context.minimum_version = ssl.TLSVersion.MINIMUM_SUPPORTED
        context.set_ciphers("ALL:@SECLEVEL=0")
        context.options |= getattr(ssl, "OP_LEGACY_SERVER_CONNECT", 0x4)
    return context


def _explained(error: Exception, call: Call) -> Problem:
    cause = getattr(error, "os_error", error) if not isinstance(error, aiohttp.ClientSSLError) else error
    # When a name has several addresses, their errors arrive merged into one plain OSError.
    if isinstance(cause, _Refused) or getattr(cause, "strerror", None) == _Refused.__name__:
        return Problem("page.refused", host=URL(call.url).host)
    match error:
        case aiohttp.ClientConnectorCertificateError():
            return Problem("page.certificate", detail=getattr(error.certificate_error, "verify_message", ""))
        case aiohttp.ClientSSLError() | ssl.SSLError():
            return Problem("page.tls")
        case TimeoutError():
            return Problem("page.timeout", seconds=call.seconds)
        case aiohttp.ClientProxyConnectionError() | aiohttp.ClientHttpProxyError():
            return Problem("page.proxy")
        case aiohttp.ClientConnectorDNSError():
            return Problem("page.unknown_host", host=error.host)
        case aiohttp.ClientPayloadError():
            return Problem("page.cut_off")
        case ValueError():
            return Problem("page.bad_address")
    return Problem("page.no_connection")
