"""What the admin sets for all collecting: the contact, the allow-list, robots.txt exemptions and limits.

The environment's names are added to the admin's, and its contact and limits win.
"""

import re
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from ipaddress import ip_network
from urllib.parse import urlsplit

from caifeng.crawl.options import Settings
from caifeng.limits import Limits
from caifeng.records import Problem
from caifeng.store.location import home
from caifeng.store.own_files import shared
from caifeng.store.preferences import preference, set_preference
from caifeng.urls import typed_address

_NAME = "collecting"


@dataclass(frozen=True, slots=True)
class Collecting:
    contact: str = ""
    intranet: list[str] = field(default_factory=list)
    robots_exempt: list[str] = field(default_factory=list)
    limits: dict[str, float] = field(default_factory=dict)  # only those that were changed


def saved_collecting() -> Collecting:
    return Collecting(**preference(_NAME, {}))


def save_collecting(collecting: Collecting) -> None:
    set_preference(_NAME, asdict(collecting))


def office_limits() -> Limits:
    return Limits.from_environment(saved_collecting().limits)


def office_settings() -> Settings:
    saved, given = saved_collecting(), Settings.from_environment(home())
    return replace(
        given,
        limits=Limits.from_environment(saved.limits),
        contact=given.contact or saved.contact,
        intranet=(*given.intranet, *saved.intranet),
        robots_exempt=(*given.robots_exempt, *saved.robots_exempt),
        vocabulary=shared("vocabulary.toml", given.vocabulary),
        engines=saved_engines() | given.engines,
    )


def saved_engines() -> dict[str, str]:
    return dict(preference("engines", {}))


def save_engines(engines: dict[str, str]) -> None:
    set_preference("engines", {name: value for name, value in engines.items() if value})


def typed_host(text: str) -> str:
    """A host as it is dialled. People paste whole addresses, and an intranet's names may have no dot."""
    address = typed_address(text if re.match(r"(?i)https?[:：]", text) else f"http://{text}")
    if address is None or re.search(r"\s", text):
        raise Problem("collecting.bad_host", value=text[:100])
    return (urlsplit(address).hostname or "").encode("idna").decode()


def typed_host_or_range(text: str) -> str:
    with suppress(ValueError):
        return str(ip_network(text, strict=False) if "/" in text else ip_network(text).network_address)
    if re.fullmatch(r"[\d.*]+(?:/\d+|-[\d.]+)?", text):  # a mistyped range must not pass for its first address
        raise Problem("collecting.bad_range", value=text[:100])
    return typed_host(text)
