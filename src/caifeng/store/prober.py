"""A collecting process's first looks at the addresses that users preview."""

import asyncio
import logging
from dataclasses import replace

from caifeng.crawl.glance import FIRST_LOOK, Glance, glance_at
from caifeng.crawl.options import Options, Target
from caifeng.crawl.probe import ProbedColumn, judge
from caifeng.crawl.run import Shared
from caifeng.records import Note, Problem, Record
from caifeng.store.collecting import office_settings
from caifeng.store.frontier import in_database
from caifeng.store.models.probes import Probe
from caifeng.store.probes import Column, Finding, finish_probe, plan_of, take_probes
from caifeng.store.values import storable
from caifeng.tables.export.text import as_text
from caifeng.urls import origin_of, site_of

_LOOK_SECONDS = 120

_AT_ONCE = 40
_SAMPLE_SECONDS = 30
_SAMPLES = 2
_SHOWN_FIELDS = ("name", "credit", "author", "start", "place", "organizers")
_EXCERPT = 160

logger = logging.getLogger(__name__)


class Prober:
    def __init__(self, shared: Shared) -> None:
        self._shared = shared
        self._tasks: set[asyncio.Task[None]] = set()
        self._is_closing = False

    async def take_queued(self) -> None:
        for probe in await in_database(take_probes, _AT_ONCE - len(self._tasks)):
            self._tasks.add(task := asyncio.create_task(self._see_through(probe)))
            task.add_done_callback(self._tasks.discard)

    async def close(self) -> None:
        """Another process takes up what is left."""
        self._is_closing = True
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _see_through(self, probe: Probe) -> None:
        try:
            self._shared.settings = await in_database(office_settings)
            finding = await self._look(*plan_of(probe))
        except Problem as problem:
            finding = Finding("incomplete", [problem.note])
        except Exception:  # one site must not take the others with it
            logger.exception("Could not look at %s", probe.url)
            finding = Finding("incomplete", [Note("preview.broke")])
        if not self._is_closing:
            await in_database(finish_probe, probe, finding)

    async def _look(self, target: Target, options: Options) -> Finding:
        first_look = replace(options, only=FIRST_LOOK.only, max_pages=FIRST_LOOK.max_pages)
        found = await self._glance(target, first_look, _LOOK_SECONDS)
        verdict = judge(found)
        if found.report.outcome == "interrupted" and not verdict.columns:
            return Finding("unreachable", [Note("preview.too_slow", {"seconds": _LOOK_SECONDS})])
        records = await self._first_article(target, options, verdict.columns) or found.records
        return Finding(
            verdict.state,
            verdict.notes,
            "" if verdict.name == target.url else storable(verdict.name),
            list(map(_column, verdict.columns)),
            list(map(_column, verdict.unread)),
            list(map(_sample, records[:_SAMPLES])),
        )

    async def _first_article(self, target: Target, options: Options, columns: list[ProbedColumn]) -> list[Record]:
        """On the source's own site only: its login and its leave for a private address go no further."""
        place = origin_of if target.headers else site_of
        rows = (row for column in columns for row in column.rows if place(row.url) == place(target.url))
        if self._is_closing or (row := next(rows, None)) is None:
            return []
        one_page = replace(options, only=["frame"], max_pages=2, attachments=False)
        found = await self._glance(replace(target, url=row.url, json_list={}), one_page, _SAMPLE_SECONDS)
        return [] if found.rows else found.records

    async def _glance(self, target: Target, options: Options, seconds: float) -> Glance:
        async with asyncio.timeout(seconds):  # a run that is cancelled returns what it has read
            return await glance_at(target, options, self._shared)


def _column(column: ProbedColumn) -> Column:
    rows = [
        {"title": storable(row.title), "url": storable(row.url), "day": as_text(row.date)[:10]} for row in column.rows
    ]
    return Column(storable(column.name), storable(column.url), rows)


def _sample(record: Record) -> list[list[str]]:
    values: dict[str, object] = {name: record.fields.get(name) for name in _SHOWN_FIELDS}
    if record.kind != "activity":  # which shares them with its article
        body = " ".join(record.body.split())
        excerpt = body[:_EXCERPT] + "…" * (len(body) > _EXCERPT)
        values = {"title": record.title, "published": record.published, **values, "body": excerpt}
    texts = {name: "、".join(value) if isinstance(value, list) else as_text(value) for name, value in values.items()}
    return [["kind", record.kind], *([name, storable(text)] for name, text in texts.items() if text)]
