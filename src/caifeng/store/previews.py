"""Adding sources by way of a preview: each address is looked at first, and the user ticks what to keep."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Count, Min, QuerySet
from django.utils import timezone

from caifeng.records import Note, Problem
from caifeng.store.access import may_edit
from caifeng.store.models import Source, User
from caifeng.store.models.probes import Preview, Probe
from caifeng.store.probes import Column, finding_of
from caifeng.store.source_settings import apply_settings, save_changes, set_login, settings_of
from caifeng.tables.site_list import SiteEntry
from caifeng.urls import origin_of, page_key, site_of

SHOWN = 200  # of a longer list, the rest is added unseen

_KEPT = timedelta(days=7)


@dataclass(frozen=True, slots=True)
class Choice:
    """What the user says of one address."""

    name: str = ""
    columns: list[str] = field(default_factory=list)


@transaction.atomic
def begin_preview(
    owner: User,
    sites: Iterable[tuple[SiteEntry, Mapping[str, Any]]],
    problems: Sequence[Note] = (),
    login: Mapping[str, str] | None = None,
) -> Preview:
    """Each site comes with its settings. One that is a source already isn't looked at."""
    Preview.objects.filter(created__lt=timezone.now() - _KEPT).delete()
    distinct: dict[str, Probe] = {}
    for entry, settings in sites:
        distinct.setdefault(page_key(entry.url), _probe(entry, settings))
    pairs = [[note.code, note.values] for note in problems]
    preview = Preview.objects.create(owner=owner, problems=pairs, login=dict(login or {}))
    if login:
        set_login(Source(url=next(iter(distinct.values())).url), login)
    known = set(Source.objects.values_list("key", flat=True))
    for position, probe in enumerate(distinct.values()):
        probe.preview, probe.position, probe.is_due = preview, position, position < SHOWN and probe.key not in known
    Probe.objects.bulk_create(distinct.values(), batch_size=500)
    return preview


@transaction.atomic
def look_at_source(owner: User, source: Source) -> Preview:
    """To tick its columns anew."""
    Preview.objects.filter(owner=owner, source=source).delete()
    probe = _probe(SiteEntry(source.url), {})
    probe.preview, probe.position, probe.is_due = Preview.objects.create(owner=owner, source=source), 0, True
    probe.save()
    return probe.preview


def _probe(entry: SiteEntry, settings: Mapping[str, Any]) -> Probe:
    return Probe(
        key=page_key(entry.url),
        site=site_of(entry.url)[:255],
        url=entry.url,
        name=entry.name,
        group=entry.group,
        priority=entry.priority,
        details=list(entry.details.items()),
        settings=dict(settings),
    )


def look_again(probe: Probe, accept_certificate: bool = False) -> None:
    settings = probe.settings | ({"accept_certificate": True} if accept_certificate else {})
    Probe.objects.filter(pk=probe.pk, is_due=False).update(is_due=True, tries=0, result=None, settings=settings)


def unsaved_previews(owner: User) -> QuerySet[Any]:
    previews = Preview.objects.filter(owner=owner, source=None, is_saved=False).order_by("-id")
    return previews.values("id", "created").annotate(count=Count("probes"), site=Min("probes__site"))


@transaction.atomic
def save_preview(preview: Preview, chosen: Mapping[int, Choice], with_rest: bool) -> tuple[list[Source], list[Source]]:
    """The sources that were added, and those that were brought up to date. `chosen` goes by the probes' ids."""
    probes = [p for p in preview.probes.order_by("position") if p.pk in chosen or (with_rest and p.position >= SHOWN)]
    if not probes:
        raise Problem("preview.none_ticked")
    known = Source.objects.in_bulk([probe.key for probe in probes], field_name="key")
    added, updated = [], []
    for probe in probes:
        if (source := known.get(probe.key)) is None:
            source = Source(key=probe.key, url=probe.url, owner=preview.owner)
            _fill(source, probe, chosen.get(probe.pk, Choice()), preview.login).save()
            added.append(source)
        elif probe.pk in chosen and may_edit(preview.owner, source.owner_id, "sources"):
            save_changes(_fill(source, probe, chosen[probe.pk], preview.login))
            updated.append(source)
    close_preview(preview)
    return added, updated


def close_preview(preview: Preview) -> None:
    """Its row stays, so that a second click on Save is told from a wrong address."""
    preview.probes.all().delete()
    Preview.objects.filter(pk=preview.pk).update(is_saved=True, login={}, problems=[])


def _fill(source: Source, probe: Probe, choice: Choice, login: Mapping[str, str]) -> Source:
    """What the list leaves blank keeps its value."""
    finding = finding_of(probe)
    source.name = choice.name or probe.name or source.name or (finding.name if finding else "")
    source.group, source.priority = probe.group or source.group, probe.priority or source.priority
    source.details = list((dict(source.details) | {k: v for k, v in probe.details if v or not source.pk}).items())
    offered = [column.url for column in finding.columns + finding.unread] if finding else []
    columns = [url for url in offered if url in choice.columns]
    apply_settings(source, probe.settings | ({"columns": columns} if columns else {}))
    if login and origin_of(source.url) == origin_of(probe.url):
        set_login(source, login)
    return source


def columns_on_offer(source: Source, probe: Probe) -> list[tuple[Column, bool]]:
    """Those that the look met, that the last run read, and that are ticked now, each with whether it is."""
    finding = finding_of(probe)
    ticked = {page_key(url): Column("", url) for url in settings_of(source)["columns"]}
    met, unread = (finding.columns, finding.unread) if finding else ([], [])
    distinct: dict[str, Column] = {}
    for column in (*met, *_last_read(source), *unread, *ticked.values()):
        distinct.setdefault(page_key(column.url), column)
    return [(column, key in ticked) for key, column in distinct.items()]


def ticked_columns(source: Source) -> list[Column]:
    """Under their names, once a run has read them."""
    addresses = settings_of(source)["columns"]
    names = {page_key(column.url): column.name for column in _last_read(source)} if addresses else {}
    return [Column(names.get(page_key(url), ""), url) for url in addresses]


def _last_read(source: Source) -> list[Column]:
    columns = source.runs.exclude(finished=None).order_by("id").values_list("report__columns", flat=True).last()
    return [Column(column["name"], column["url"]) for column in columns or ()]
