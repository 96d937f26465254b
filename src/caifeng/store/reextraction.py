"""Extracting again from archived pages, with no network: after an upgrade, or a change to the user's words."""

import asyncio
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass

from django.db import transaction

from caifeng.crawl.frontier import Batch, Entry
from caifeng.crawl.keeper import Keeper
from caifeng.crawl.options import Options, Settings
from caifeng.crawl.reasons import FILTERED
from caifeng.crawl.rereading import keep_again
from caifeng.crawl.work import Work
from caifeng.crawl.wrapping import wrap
from caifeng.records import Problem
from caifeng.store.frontier import in_database
from caifeng.store.leases import is_held
from caifeng.store.models import Archive, Source
from caifeng.store.pages import archived_content, load_entries, save_entries
from caifeng.store.records import save_records
from caifeng.store.runs import options_of
from caifeng.store.sources import display_name, target_of
from caifeng.store.venues import settle_venue

_BATCH = 100


@dataclass(slots=True)
class Reextraction:
    """A frontier that belongs to no run, and counts what it is given."""

    source: Source
    pages: int = 0
    changed: int = 0
    misfits: int = 0  # pages that a wrapper no longer fits, and that keep their records
    expired: int = 0  # pages that retention has removed, and that keep theirs too

    async def commit(self, batch: Batch) -> None:
        await in_database(self._save, batch)

    async def archived(self, key: str) -> bytes:
        try:
            return await in_database(archived_content, self.source.pk, key)
        except Archive.DoesNotExist:
            raise Problem("retention.page_gone") from None

    @transaction.atomic
    def _save(self, batch: Batch) -> None:
        _refuse_during_a_run(self.source)
        save_entries(self.source.pk, None, batch.entries.values())
        self.changed += save_records(self.source.pk, None, batch.records)
        self.pages += len(batch.records)


Choice = Callable[[Work, list[Entry], Reextraction], AsyncIterator[Entry]]


def reextract(source: Source, settings: Settings) -> Reextraction:
    return _extract_again(source, settings, _holding_records)


def apply_wrappers(source: Source, settings: Settings) -> Reextraction:
    """Only the pages on which the wrappers now read something else."""
    return _extract_again(source, settings, _read_otherwise)


def _extract_again(source: Source, settings: Settings, choose: Choice) -> Reextraction:
    _refuse_during_a_run(source)
    last = source.runs.order_by("id").last()
    entries = list(load_entries(source.pk, None))
    for entry in entries:
        entry.in_run = True  # so that meeting a known file again leaves its state alone
    result, options = Reextraction(source), options_of(last) if last else Options()
    work = Work.start(target_of(source), options, settings, result, entries, source.learned)
    asyncio.run(_read_again(work, choose(work, entries, result)))
    with transaction.atomic():
        settle_venue(source.pk)
    return result


def _refuse_during_a_run(source: Source) -> None:
    if (last := source.runs.order_by("id").last()) and is_held(last):
        raise Problem("store.running", name=display_name(source))


async def _read_again(work: Work, entries: AsyncIterator[Entry]) -> None:
    keeper = Keeper(work)
    async for entry in entries:
        await keep_again(work, keeper, entry)
        if len(work.agenda.batch.records) >= _BATCH:
            await work.frontier.commit(work.agenda.take_batch())
    await work.frontier.commit(work.agenda.take_batch())


async def _holding_records(work: Work, entries: list[Entry], result: Reextraction) -> AsyncIterator[Entry]:
    for entry in filter(_may_hold_records, entries):
        if entry.is_expired:
            result.expired += 1
        else:
            yield entry


async def _read_otherwise(work: Work, entries: list[Entry], result: Reextraction) -> AsyncIterator[Entry]:
    for entry in entries:
        if not entry.is_archived_page or (entry.reason and entry.reason.code in FILTERED and not entry.fingerprint):
            continue
        digests = wrap(work.wrappers, await work.archived_page(entry)).digests
        if any(name in work.wrappers and name not in digests for name in entry.items):
            result.misfits += 1  # the site may have two designs, and the records from the other are still good
        elif digests != entry.items and not (entry.held_back and entry.kind == "article" and not digests):
            entry.held_back = False
            yield entry


def _may_hold_records(entry: Entry) -> bool:
    is_left_out = entry.reason is not None and entry.reason.code in FILTERED | {"page.barren"} and not entry.fingerprint
    is_only_row = entry.kind != "file" and "row_kept" in entry.facts
    is_readable = (entry.kind in ("article", "other", "file") and not is_only_row) or bool(entry.items or entry.maps)
    # A page that is held back has a redesign in its archive, and good records from before it.
    return bool(entry.address) and is_readable and not (is_left_out or entry.held_back)
