"""The fictional search engine, as one that the web app offers."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from caifeng.crawl.web_search import DEMO, WebSearch
from caifeng.demo.engine import served_engine
from caifeng.store.models import Source
from caifeng.store.web_searches import DEMO_HOST, save_search
from caifeng.urls import site_of


@contextmanager
def demo_search() -> Iterator[Source]:
    with served_engine() as url:
        os.environ[DEMO_HOST] = site_of(url)
        try:
            yield save_search(WebSearch("亚洲 地图", (DEMO,)))
        finally:
            del os.environ[DEMO_HOST]
