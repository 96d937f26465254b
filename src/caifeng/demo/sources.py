"""The fictional sites as sources in the store."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

from caifeng.demo.catalogue import build_catalogue, catalogue
from caifeng.demo.map_library import build_map_library, map_library
from caifeng.demo.server import DemoSite, serve_demo, served
from caifeng.store.models import Source
from caifeng.store.sources import forget_demo, save_source
from caifeng.store.wrappers import give_wrapper
from caifeng.tables.site_list import SiteEntry


@contextmanager
def demo_sources(today: date | None = None) -> Iterator[list[Source]]:
    """They can be crawled for as long as this is open."""
    _bypass_proxy()
    forget_demo()
    with serve_demo(today=today) as venues, served(build_catalogue()) as shelf, served(build_map_library()) as maps:
        yield [*map(_venue, venues), _catalogue(shelf), _map_library(maps)]


def _bypass_proxy() -> None:
    """A proxy can't reach this machine's loopback."""
    hosts = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
    os.environ["no_proxy"] = f"{hosts},127.0.0.1" if hosts else "127.0.0.1"


def _venue(site: DemoSite) -> Source:
    return save_source(SiteEntry(site.url, site.name, site.group, details=site.details), zone=site.zone, is_demo=True)


def _catalogue(url: str) -> Source:
    books = catalogue()
    source = save_source(SiteEntry(url, books["name"], books["group"]), is_demo=True)
    give_wrapper(source, books["group"], books["wrapper"])
    return source


def _map_library(url: str) -> Source:
    site = map_library()
    return save_source(SiteEntry(url, site["name"], site["group"]), is_demo=True)
