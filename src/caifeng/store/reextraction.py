"""Extracting again from archived pages, with no network: after an upgrade, or a change to the user's words."""

import asyncio
from dataclasses import dataclass

from django.db import transaction

from caifeng.crawl.frontier import Batch, Entry
from caifeng.crawl.keeper import Keeper
from caifeng.crawl.options import Options, Settings
from caifeng.crawl.reasons import FILTERED
from caifeng.crawl.rereading import keep_again
from caifeng.crawl.work import Work
from caifeng.records import Problem
from caifeng.store.frontier import in_database
from caifeng.store.leases import is_held
from caifeng.store.models import Source
from caifeng.store.pages import archived_content, load_entries, save_entries
from caifeng.store.records import save_records
from caifeng.store.runs import options_of
from caifeng.store.sources import display_name, target_of
from caifeng.store.venues import settle_venue

_BATCH = 100


@dataclass(slots=True)
class Reextraction:
    """A frontier that belongs to no run, and counts what it is given."""

    source_id: int
    pages: int = 0
    changed: int = 0

    async def commit(self, batch: Batch) -> None:
        await in_database(self._save, batch)

    async def archived(self, key: str) -> bytes:
        return await in_database(archived_content, self.source_id, key)

    @transaction.atomic
    def _save(self, batch: Batch) -> None:
        save_entries(self.source_id, None, batch.entries.values())
        self.pages += len(batch.records)
        self.changed += save_records(self.source_id, None, batch.records)


def reextract(source: Source, settings: Settings) -> Reextraction:
    last = source.runs.order_by("id").last()
    if last and is_held(last):
        raise Problem("store.running", name=display_name(source))
    entries = list(load_entries(source.pk, None))
    for entry in entries:
        entry.in_run = True  # so that meeting a known file again leaves its state alone
    result, options = Reextraction(source.pk), options_of(last) if last else Options()
    work = Work.start(target_of(source), options, settings, result, entries, source.learned)
    asyncio.run(_read_again(work, entries))
    with transaction.atomic():
        settle_venue(source.pk)
    return result


async def _read_again(work: Work, entries: list[Entry]) -> None:
    keeper = Keeper(work)
    for entry in filter(_may_hold_records, entries):
        await keep_again(work, keeper, entry)
        if len(work.agenda.batch.records) >= _BATCH:
            await work.frontier.commit(work.agenda.take_batch())
    await work.frontier.commit(work.agenda.take_batch())


def _may_hold_records(entry: Entry) -> bool:
    is_left_out = entry.reason is not None and entry.reason.code in FILTERED | {"page.barren"} and not entry.fingerprint
    is_only_row = entry.kind != "file" and "row_kept" in entry.facts
    is_readable = (entry.kind in ("article", "other", "file") and not is_only_row) or bool(entry.items)
    # A page that is held back has a redesign in its archive, and good records from before it.
    return bool(entry.address) and is_readable and not (is_left_out or entry.held_back)
