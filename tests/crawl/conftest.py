"""The real crawler and store in this process, for tests that need many runs."""

import asyncio
from dataclasses import replace

import pytest
from django.db import connections

from caifeng.crawl.options import Options, Settings
from caifeng.crawl.run import Shared
from caifeng.limits import DEFAULTS
from caifeng.store.collector import Collector
from caifeng.store.frontier import HostTable, in_database
from caifeng.store.models import Record
from caifeng.store.reports import report_of
from caifeng.store.runs import request_run
from caifeng.store.sources import save_source
from caifeng.tables.site_list import SiteEntry


class Crawler:
    def __init__(self):
        self.limits = DEFAULTS

    def limit(self, **values):
        self.limits = replace(self.limits, **values)

    def __call__(self, site, path="", **options):
        """One run's report. The site's log then holds that run's requests alone."""
        site.log.clear()
        self.source = save_source(SiteEntry(site.url + path))
        run = request_run(self.source, Options(**{"delay": 0, "own_host": True, "browser": False} | options))
        asyncio.run(self._collect(run.pk))
        run.refresh_from_db()
        self.source.refresh_from_db()
        return report_of(run)

    async def _collect(self, run_id):
        await in_database(connections.close_all)  # the thread outlives each test's store
        try:
            async with Shared(_download, Settings(self.limits), HostTable()) as shared:
                collector = Collector(shared, asyncio.Event())
                await collector.collect([run_id])
                assert not collector.errors
        finally:
            await in_database(connections.close_all)

    def records(self, kind="news"):
        return Record.objects.filter(source=self.source, kind=kind)

    def titles(self):
        return sorted(self.records().values_list("title", flat=True))


def _download(client, call):
    return client.send(call)


@pytest.fixture
def crawler(store):
    return Crawler()
