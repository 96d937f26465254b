"""Saving keywords on search engines as a source."""

import os
from collections.abc import Sequence
from dataclasses import replace

from django.db import transaction
from django.db.models import QuerySet

from caifeng.crawl.engines import ENGINES
from caifeng.crawl.searching import engine_for
from caifeng.crawl.web_search import DEMO, SCHEME, WebSearch
from caifeng.records import Problem
from caifeng.store.collecting import office_settings
from caifeng.store.models import Source, User
from caifeng.store.sources import save_source
from caifeng.tables.site_list import SiteEntry
from caifeng.urls import page_key

DEMO_HOST = "DEMO_ENGINE_OF_CAIFENG"  # set in this process while the demo is served


def ready_engines() -> list[str]:
    """The APIs that have been set up. Result pages are asked only by name, as their robots.txt may well forbid it."""
    settings = office_settings()
    ready = [name for name, kind in ENGINES.items() if kind.is_api and engine_for(name, settings).is_set_up]
    return ready or [DEMO] * (DEMO_HOST in os.environ)


def known_engines() -> list[str]:
    return [*ENGINES, *[DEMO] * (DEMO_HOST in os.environ)]


def searches() -> QuerySet[Source]:
    return Source.objects.filter(url__startswith=SCHEME).order_by("-id")


@transaction.atomic
def save_search(search: WebSearch, owner: User | None = None, group: str = "") -> Source:
    """The same search is the same source."""
    search = replace(search, words=str(search.query), engines=_checked(search.engines))
    if search.days and search.since:
        raise Problem("engine.days_or_since")
    if search.since and search.until and search.since > search.until:
        raise Problem("engine.backward_days")
    is_demo = DEMO in search.engines
    search = replace(search, host=os.environ[DEMO_HOST]) if is_demo else search
    if known := Source.objects.filter(key=page_key(search.url)).first():
        return known
    # An index of maps counts for its site's rank. Its maps are collected once the site is accepted.
    options: dict[str, object] = {"kinds": ["news", "activity"], **({"own_host": True, "delay": 0} if is_demo else {})}
    return save_source(SiteEntry(search.url, search.words, group), owner=owner, options=options, is_demo=is_demo)


def _checked(names: Sequence[str]) -> tuple[str, ...]:
    ready = ready_engines()
    names = sorted({name.strip().lower().replace("-", "_") for name in names or ready})
    if not names:
        raise Problem("engine.none")
    for name in names:
        if name not in known_engines():
            raise Problem("engine.unknown", name=name, names=", ".join(ENGINES))
        if name not in (*ready, DEMO) and ENGINES[name].is_api:
            raise Problem("engine.not_set_up", engine=ENGINES[name].name)
    if DEMO in names and len(names) > 1:  # its leave to reach loopback must not pass to real engines' hits
        raise Problem("engine.demo_alone")
    return tuple(names)
