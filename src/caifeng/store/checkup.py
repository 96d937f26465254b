"""Finding what is amiss with the store and its settings. Each finding names its remedy."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from ipaddress import ip_address, ip_network
from pathlib import Path

from django.db import connection
from django.db.models import Exists, OuterRef

from caifeng.limits import MIB
from caifeng.records import Note, Problem
from caifeng.store.accounts import registration
from caifeng.store.collecting import office_settings
from caifeng.store.dialects.dialect import run
from caifeng.store.dispatch import workers_runs
from caifeng.store.glossary import load_glossary
from caifeng.store.index import stale_count
from caifeng.store.location import home
from caifeng.store.models import Archive, Page
from caifeng.store.models.schedules import Schedule
from caifeng.store.preferences import preference
from caifeng.store.workers import QUEUES, live_workers

_LEAST_FREE = 500 * MIB
_ARCHIVED = ("article", "home", "list", "other", "file", "part")
# Whoever can add a source could read this machine's own services, or a cloud's credentials.
_NEVER_SAFE = tuple(map(ip_address, ("127.0.0.1", "::1", "169.254.169.254")))


def findings() -> Iterator[Note]:
    for look in (_database, _files, _index, _worker, _disk, _settings):
        try:
            yield from look()
        except Problem as problem:
            yield problem.note


def _database() -> Iterator[Note]:
    if connection.vendor == "sqlite" and (said := run("PRAGMA quick_check(1)")[0][0]) != "ok":
        yield Note("checkup.corrupt", {"detail": said[:200]})


def _files() -> Iterator[Note]:
    load_glossary()
    copies = Archive.objects.filter(source=OuterRef("source"), key=OuterRef("key"))
    read = Page.objects.filter(kind__in=_ARCHIVED, is_expired=False, trail__has_key="address")
    if count := read.exclude(Exists(copies)).count():
        yield Note("checkup.no_archive", {"count": count})
    saved = Page.objects.filter(kind="file", trail__facts__has_key="saved").values_list("trail", flat=True)
    if gone := [path for trail in saved.iterator() if not Path(path := trail["facts"]["saved"]).exists()]:
        yield Note("checkup.no_file", {"count": len(gone), "file": gone[0]})


def _index() -> Iterator[Note]:
    if count := stale_count():
        yield Note("checkup.stale_index", {"count": count})


def _worker() -> Iterator[Note]:
    is_needed = Schedule.objects.exclude(next_run_at=None).exists() or workers_runs().exists()
    manned = {queue for heartbeat in live_workers() for queue in heartbeat.queues}
    if is_needed and not manned:
        yield Note("checkup.no_worker")
    elif manned:
        yield from (Note("checkup.no_worker_for", {"queue": queue}) for queue in QUEUES if queue not in manned)


def _disk() -> Iterator[Note]:
    if (free := shutil.disk_usage(home()).free) < _LEAST_FREE:
        yield Note("checkup.low_disk", {"place": str(home()), "megabytes": free // MIB})
    if os.name == "posix" and home().stat().st_mode & 0o077:
        yield Note("checkup.open_folder", {"place": str(home())})


def _settings() -> Iterator[Note]:
    settings = office_settings()
    if settings.vocabulary:
        from caifeng.extract.events import load_event_words

        load_event_words(settings.vocabulary)
    yield from (Note("checkup.wide_intranet", {"entry": entry}) for entry in settings.intranet if _is_unsafe(entry))
    if settings.limits.delay_seconds < 1:
        yield Note("checkup.quick_pace", {"seconds": f"{settings.limits.delay_seconds:g}"})
    if registration() == "open":
        yield Note("checkup.open_registration")
    if (address := preference("address", "")).startswith("http://") and "//127." not in address:
        yield Note("checkup.plain_http", {"address": address})


def _is_unsafe(entry: str) -> bool:
    with suppress(ValueError):
        return any(address in ip_network(entry, strict=False) for address in _NEVER_SAFE)
    return entry == "localhost"
