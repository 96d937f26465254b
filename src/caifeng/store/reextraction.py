"""Extracting again from archived pages, with no network: after an upgrade, or a change to the user's words."""

from collections import Counter
from dataclasses import dataclass
from itertools import islice

from django.db import transaction

from caifeng.crawl.frontier import Entry
from caifeng.crawl.harvest import Harvester
from caifeng.crawl.options import Settings
from caifeng.crawl.site import Site
from caifeng.extract.events import load_event_words
from caifeng.extract.page import ParsedPage
from caifeng.extract.reading import read_page
from caifeng.records import Problem, Record
from caifeng.store.leases import is_held
from caifeng.store.models import Source
from caifeng.store.pages import archived_content, load_entries, save_entries
from caifeng.store.records import save_records
from caifeng.store.sources import display_name
from caifeng.store.venues import settle_venue

_BATCH = 100


@dataclass(frozen=True, slots=True)
class Reextraction:
    pages: int
    changed: int


def reextract(source: Source, settings: Settings) -> Reextraction:
    if any(is_held(run) for run in source.runs.filter(active_for__isnull=False)):
        raise Problem("store.running", name=display_name(source))
    site = Site.from_data(source.learned, source.name)
    entries = list(load_entries(source.pk, None))
    harvester = Harvester(entries, site, load_event_words(settings.vocabulary))
    archived = (entry for entry in entries if entry.address and (entry.fingerprint or _may_hold_records(entry)))
    totals: Counter[str] = Counter()
    while batch := list(islice(archived, _BATCH)):
        found = {entry.key: _read(source, entry, site, harvester, settings) for entry in batch}
        with transaction.atomic():
            save_entries(source.pk, None, batch)
            totals.update(pages=len(batch), changed=save_records(source.pk, None, found))
    with transaction.atomic():
        settle_venue(source.pk)
    return Reextraction(totals["pages"], totals["changed"])


def _may_hold_records(entry: Entry) -> bool:
    is_left_out = entry.reason is not None and entry.reason.code == "page.not_included"
    return entry.kind in ("article", "other") and not is_left_out


def _read(source: Source, entry: Entry, site: Site, harvester: Harvester, settings: Settings) -> list[Record]:
    page = ParsedPage(archived_content(source.pk, entry.key), entry.address, settings.limits)
    reading = read_page(page, entry.link.row, site.template)
    entry.kind = reading.kind
    return harvester.records(entry, page, reading)
