"""One POST to a robot, under the address policy."""

import asyncio
import json
from typing import Any
from urllib.request import getproxies, proxy_bypass

from yarl import URL

from caifeng.limits import KIB, MIB
from caifeng.net.client import Call, Client, Reply
from caifeng.net.policy import AddressPolicy
from caifeng.records import Problem
from caifeng.store.collecting import office_settings


def post(url: URL, body: bytes, content_type: str) -> tuple[int, dict[str, Any]]:
    """The status, and the reply's JSON object, or an empty one. No error names the address, which is a secret."""
    settings = office_settings()
    call = Call(
        str(url),
        max_bytes=64 * KIB,
        seconds=settings.limits.webhook_seconds * (1 + len(body) // MIB),
        headers={"Content-Type": content_type, "User-Agent": settings.user_agent},
        body=body,
        proxy=None if proxy_bypass(url.host or "") else getproxies().get(url.scheme),
        keep_start=True,
    )
    try:
        reply = asyncio.run(_exchange(call, AddressPolicy.allowing(settings.intranet)))
    except Problem as problem:
        raise _reworded(problem, url) from None
    return reply.status, _object_in(reply.body)


async def _exchange(call: Call, policy: AddressPolicy) -> Reply:
    client = Client(policy)
    try:
        return await client.send(call)
    finally:
        await client.close()


def _reworded(problem: Problem, url: URL) -> Problem:
    """The client's own messages speak of a site and its pages."""
    codes = {"page.refused": "private", "page.certificate": "certificate", "page.timeout": "timeout"}
    return Problem(
        f"delivery.{codes.get(problem.note.code, 'no_connection')}", **{**problem.note.values, "host": url.host}
    )


def _object_in(body: bytes) -> dict[str, Any]:
    try:
        value = json.loads(body)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}
