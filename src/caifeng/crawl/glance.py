"""Short runs that store nothing: one page's records, and a first look at a site."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

from caifeng.crawl.fetcher import Download
from caifeng.crawl.frontier import Batch, Entry, HostMemory, Link
from caifeng.crawl.harvest import row_story
from caifeng.crawl.keeper import Keeper
from caifeng.crawl.maps.services import describes_service, keep_layers
from caifeng.crawl.maps.shelf import shelve, sift
from caifeng.crawl.options import Options, Settings, Target
from caifeng.crawl.reasons import NOT_CONTENT
from caifeng.crawl.summary import summarise
from caifeng.crawl.work import Work
from caifeng.extract.documents import ocr_available, read_document
from caifeng.extract.maps.services import read_service
from caifeng.extract.reading import read_page
from caifeng.records import Problem, Record, RunReport

if TYPE_CHECKING:
    from caifeng.crawl.run import Shared

ONE_PAGE = Options(only=["frame", "part", "attachment"], own_host=True)
FIRST_LOOK = Options(only=["frame", "menu", "index", "service"], max_pages=6, own_host=True)


@dataclass(slots=True)
class _Memory:
    contents: dict[str, bytes] = field(default_factory=dict)
    records: dict[str, list[Record]] = field(default_factory=dict)

    async def commit(self, batch: Batch) -> None:
        self.contents |= batch.contents
        self.records |= batch.records

    async def archived(self, key: str) -> bytes:
        return self.contents[key]


@dataclass(frozen=True, slots=True)
class Glance:
    report: RunReport
    records: list[Record]
    entries: list[Entry]
    content: bytes  # of the page at the address itself, after any rendering

    @property
    def rows(self) -> list[Link]:
        return [entry.link for entry in self.entries if entry.link.role == "row"]


def glance(targets: Sequence[Target], options: Options, settings: Settings, hosts: HostMemory) -> list[Glance]:
    from caifeng.crawl.spider import with_downloads

    return with_downloads(partial(_glance_at_all, targets, options, settings, hosts), settings)


async def _glance_at_all(
    targets: Sequence[Target], options: Options, settings: Settings, hosts: HostMemory, download: Download
) -> list[Glance]:
    from caifeng.crawl.run import Shared

    async with Shared(download, settings, hosts) as shared:
        return await asyncio.gather(*(glance_at(target, options, shared) for target in targets))


async def glance_at(target: Target, options: Options, shared: "Shared") -> Glance:
    memory = _Memory()
    work = Work.start(target, options, shared.settings, memory)
    async with shared.room:
        stop, _notes = await shared.run(work)
    entries = list(work.agenda.entries.values())
    heading = RunReport(next(iter(work.site.names), target.url), target.url, "", complete=False)
    records = [record for found in memory.records.values() for record in found]
    return Glance(
        summarise(heading, entries, stop, options), records, entries, memory.contents.get(entries[0].key, b"")
    )


def row_records(rows: Sequence[Link]) -> list[Record]:
    stories = (row_story(row, row.url) for row in rows)
    return [
        Record(
            "news", s.url, s.article.title, s.article.published, "", {}, s.flags, s.article.evidence, column=s.column
        )
        for s in stories
    ]


def file_records(content: bytes, name: str, url: str | None, settings: Settings) -> list[Record]:
    """Of a page or a document that the user saved."""
    work = Work.start(Target(url or ""), replace(ONE_PAGE, attachments=False), settings, _Memory())
    entry = work.agenda.offer(Link(url or "", "start"))
    entry.address = url or ""
    if describes_service(content):
        keep_layers(work, entry, read_service(content, url, settings.limits))
        return work.agenda.batch.records[entry.key]
    if not _is_markup(content, name):
        entry.link = Link(entry.address, "row", name.rpartition(".")[0] or name)
        Keeper(work).keep_row(entry, url or name, read_document(content, name, settings.limits, ocr_available()))
        return work.agenda.batch.records[entry.key]
    page = work.parse(content, url)
    reading = read_page(page)
    if reading.kind in NOT_CONTENT or reading.kind == "shell":
        raise Problem(NOT_CONTENT.get(reading.kind, "page.saved_shell"))
    reading, maps = sift(work, entry, page, reading)
    shelve(work, entry, page, maps)
    listed = [record for records in work.agenda.batch.records.values() for record in records]
    if listing := reading.listing:
        return listed + row_records(
            [Link(r.url, "row", r.title, r.date, column_name=listing.column or "") for r in listing.items]
        )
    asyncio.run(Keeper(work).keep_page(entry, page, reading))
    return work.agenda.batch.records[entry.key] + listed


def _is_markup(content: bytes, name: str) -> bool:
    return name.lower().endswith(("htm", "html")) or content[:200].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")
