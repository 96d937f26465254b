"""Applying a source's changed wrappers to the pages that it holds. A worker does it once no run is under way."""

from datetime import datetime

from django.db.models import F
from django.utils import timezone

from caifeng.records import Problem
from caifeng.store.collecting import office_settings
from caifeng.store.leases import is_held
from caifeng.store.models import Source
from caifeng.store.models.lessons import Application
from caifeng.store.processes import process_name
from caifeng.store.workers import has_left


def ask_to_apply(source: Source) -> None:
    Application.objects.get_or_create(source=source)
    Application.objects.filter(source=source).update(asked=F("asked") + 1)


def apply_due(now: datetime) -> None:
    me = process_name()
    for due in Application.objects.filter(asked__gt=F("done")).select_related("source"):
        is_free = due.holder in ("", me) or has_left(due.holder)
        if not is_free or any(map(is_held, due.source.runs.filter(active_for__isnull=False))):
            continue
        if Application.objects.filter(pk=due.pk, holder=due.holder).update(holder=me):
            _apply(due)


def _apply(due: Application) -> None:
    from caifeng.store.reextraction import apply_wrappers

    outcome: dict[str, object] = {"done": due.asked, "fault": ["teach.failed", {}]}
    try:
        done = apply_wrappers(due.source, office_settings())
        outcome |= {"ended": timezone.now(), "misfits": done.misfits, "fault": None}
    except Problem as problem:
        is_overtaken = problem.note.code == "store.running"
        outcome = {} if is_overtaken else outcome | {"fault": [problem.note.code, problem.note.values]}
    finally:
        Application.objects.filter(pk=due.pk).update(holder="", **outcome)
