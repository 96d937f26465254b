"""How each source is doing."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Literal

from django.db.models import Max
from django.utils import timezone

from caifeng.records import Note, RunReport
from caifeng.store.leases import is_held, is_orphan
from caifeng.store.models import Host, Run, Source
from caifeng.store.models.sources import Standing

Activity = Literal["queued", "running", "stopping", "waiting"]
State = Literal[Activity, "paused", "failing", "silent", "lost_field", "never", "ended"]

_FAILED = ("blocked", "robots", "certificate", "unreachable", "refused")
_NEEDS_A_LOOK = ("incomplete", "needs_browser", "nothing_found")
_FIRST_BACKOFF = timedelta(minutes=15)
_LONGEST_BACKOFF = timedelta(hours=12)


@dataclass(frozen=True, slots=True)
class Health:
    run: Run | None  # the present or last one; its `report` is not loaded
    activity: Activity | None
    waiting_until: datetime | None  # the end of its host's pause
    is_paused: bool
    outcome: str  # of the last run that ended: the name of an `outcome.*` message, or empty
    notes: list[Note]  # why it ended so, and what to do
    new: int  # articles and items that it found
    ended: datetime | None
    last_read: datetime | None  # when a run last ended without failing
    last_new: datetime | None  # when a run last found something new
    failures: int  # runs in a row
    failing_since: datetime | None
    is_silent: bool  # it had articles, and now shows none
    field_notes: list[Note]  # on the fields that it has lost

    @property
    def state(self) -> State:
        """The one thing to say of it. For "ended", that is `outcome`."""
        ranked: dict[State, bool] = {
            "paused": self.is_paused,
            "silent": self.is_silent,
            "failing": self.is_failing,
            "lost_field": self.has_lost_field,
            "never": not self.outcome,
        }
        return self.activity or next((state for state, holds in ranked.items() if holds), "ended")

    @property
    def code(self) -> str:
        """The message that words `state`."""
        return f"outcome.{self.outcome}" if self.state == "ended" else f"health.{self.state}"

    @property
    def is_active(self) -> bool:
        """Whether there is a run to stop."""
        return self.activity is not None

    @property
    def is_failing(self) -> bool:
        return self.failures > 0 and not self.is_silent

    @property
    def has_lost_field(self) -> bool:
        return bool(self.field_notes)

    @property
    def needs_attention(self) -> bool:
        is_capped = any(note.code == "run.max_pages" for note in self.notes)  # as its user asked
        is_short = self.outcome in _NEEDS_A_LOOK and not is_capped
        return not self.is_paused and (self.failures > 0 or self.has_lost_field or is_short)

    @property
    def backoff_until(self) -> datetime | None:
        """Its schedules pass it over until then. One failure may be chance."""
        if self.failures < 2 or self.ended is None:
            return None
        return self.ended + min(_FIRST_BACKOFF * (1 << min(self.failures - 2, 10)), _LONGEST_BACKOFF)


def health_of(sources: Iterable[Source]) -> dict[int, Health]:
    """By the sources' ids, in three queries however many they are."""
    by_id = {source.pk: source for source in sources}
    latest = Run.objects.filter(source__in=list(by_id)).values("source").annotate(last=Max("id")).values("last")
    runs = {run.source_id: run for run in Run.objects.filter(pk__in=latest).defer("report")}
    standings = {standing.pk: standing for standing in Standing.objects.filter(pk__in=list(by_id))}
    pauses = dict(Host.objects.filter(paused_until__gt=timezone.now()).values_list("site", "paused_until"))
    return {pk: _health(source, runs.get(pk), standings.get(pk) or Standing(), pauses) for pk, source in by_id.items()}


def _health(source: Source, run: Run | None, standing: Standing, pauses: dict[str, datetime]) -> Health:
    is_cut_off = bool(run and run.active_for_id and is_orphan(run))
    until = (pauses.get(run.site) if run.active_for_id else run.resume_at) if run and not is_cut_off else None
    return Health(
        run=run,
        activity=_activity(run, until) if run and not is_cut_off else None,
        waiting_until=until,
        is_paused=source.is_paused,
        outcome="interrupted" if is_cut_off else standing.outcome,
        notes=[Note("run.interrupted")] if is_cut_off else [Note(*note) for note in standing.notes],
        new=standing.new,
        ended=standing.ended,
        last_read=standing.last_read,
        last_new=standing.last_new,
        failures=standing.failures,
        failing_since=standing.failing_since,
        is_silent=standing.is_silent,
        field_notes=[Note(*note) for note in standing.field_notes],
    )


def _activity(run: Run, paused_until: datetime | None) -> Activity | None:
    if run.is_stopping:
        return "stopping"
    if paused_until:
        return "waiting"
    if not run.active_for_id:
        return None
    return "running" if is_held(run) else "queued"


def note_ending(run: Run, report: RunReport, has_failed: bool) -> int:
    """Returns how many of the source's runs have now failed in a row."""
    standing = Standing.objects.get_or_create(source_id=run.source_id)[0]
    standing.outcome, standing.notes = report.outcome, _pairs(report.notes)
    standing.new, standing.ended = report.new, run.finished
    if report.new:
        standing.last_new = run.finished
    if report.outcome != "interrupted":  # which says nothing of the site
        _judge(standing, report, has_failed or _has_failed(run, report, standing.done))
    standing.done = report.stored + report.unchanged if run.waiting else 0
    standing.save()
    return standing.failures


def _has_failed(run: Run, report: RunReport, done_before: int) -> bool:
    if report.outcome == "paused":
        return report.stored + report.unchanged <= done_before
    if report.outcome == "nothing_found":
        return not run.options.get("retry")  # a retry looks at a few pages only
    return report.outcome in _FAILED or (
        report.outcome == "needs_browser" and not (report.held or report.items or report.maps)
    )


def _is_silent(report: RunReport) -> bool:
    return any(note.code == "run.gone_silent" for note in report.notes)


def _judge(standing: Standing, report: RunReport, has_failed: bool) -> None:
    standing.is_silent = has_failed and _is_silent(report)
    if has_failed:
        standing.failures += 1
        standing.failing_since = standing.failing_since or standing.ended
    else:
        standing.failures, standing.failing_since, standing.last_read = 0, None, standing.ended
    codes = [note.code for note in report.notes]
    if "run.not_repaired" in codes:
        standing.field_notes = _pairs(note for note in report.notes if "field" in note.values) or standing.notes
    elif report.new or report.changed or "run.repaired" in codes:  # a run that read no article can't tell
        standing.field_notes = []


def _pairs(notes: Iterable[Note]) -> list[list[Any]]:
    return [[note.code, note.values] for note in notes]
