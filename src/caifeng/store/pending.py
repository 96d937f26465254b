"""Catching up with the crawl, which only marks records as pending.

Each step of analysis has its own queue, so a command pays only for the steps and records that it needs. A batch is
worked out with no lock on the database, and then saved and taken off the queue in one transaction.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar, get_args

from django.db import connection, transaction
from django.db.models import QuerySet

from caifeng.store.bulk import chunks, insert, lock_rows
from caifeng.store.faults import despite_clashes
from caifeng.store.models import Analysis, Fitted, Pending, Record
from caifeng.store.texts import Text, texts_of
from caifeng.urls import digest

T = TypeVar("T")
StepName = Literal["index", "reprints", "keywords", "tone", "topics"]
Watcher = Callable[[str, int, int], None]  # the step, records done, and records in all
Within = QuerySet[Record] | Sequence[int] | None

_BATCH = 200
_watcher: ContextVar[Watcher] = ContextVar("watcher", default=lambda step, done, total: None)
_is_deferred = ContextVar("is_deferred", default=False)


@dataclass(frozen=True, slots=True)
class Step(Generic[T]):
    name: StepName
    # It loads any model anew for each batch: one fitted meanwhile has queued these very records again.
    work_out: Callable[[list[Text]], dict[int, T]]
    save: Callable[[dict[int, T]], None]
    prepare: Callable[[], None] = lambda: None
    guard: Callable[[], AbstractContextManager[Any]] = nullcontext


@contextmanager
def watched(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def unwatched() -> AbstractContextManager[None]:
    """For a part of some longer work that reports its own progress."""
    return watched(lambda step, done, total: None)


@contextmanager
def deferred() -> Iterator[None]:
    """Services answer from what is analysed so far: for a caller that can't wait, and has a worker to catch up."""
    token = _is_deferred.set(True)
    try:
        yield
    finally:
        _is_deferred.reset(token)


def report(step: str, done: int, total: int) -> None:
    _watcher.get()(step, done, total)


def catch_up(step: Step[T], within: Within = None) -> None:
    if _is_deferred.get():
        return
    take_in()
    despite_clashes(step.prepare)()
    if not _first_column("SELECT id FROM store_pending WHERE step = %s LIMIT 1", step.name):
        return
    waiting = Pending.objects.filter(step=step.name)
    if within is not None:
        waiting = waiting.filter(record__in=within)
    for batch in _batches(step.name, list(waiting.order_by("record_id").values_list("record_id", flat=True))):
        with step.guard():
            _run(step, batch)


def take_in() -> None:
    """Queue the records that are new, or whose text has changed, for every step."""
    for batch in _batches("intake", _first_column("SELECT id FROM store_record WHERE is_pending = %s", True)):
        _queue_changed(batch)


@transaction.atomic
def requeue(step: StepName) -> None:
    Pending.objects.filter(step=step).delete()
    records = Record.objects.all() if step == "index" else Record.objects.exclude(kind="activity")
    insert(Pending, ("step", "record_id"), [(step, pk) for pk in records.values_list("id", flat=True)])


def stamp_of(name: str) -> str:
    return Fitted.objects.filter(name=name).values_list("stamp", flat=True).first() or ""


@transaction.atomic
def refit(step: StepName, stamp: str, data: dict[str, Any]) -> None:
    """Keep a step's new model, and have every record go through the step again."""
    Fitted.objects.update_or_create(name=step, defaults={"stamp": stamp, "data": data})
    requeue(step)


def _first_column(sql: str, value: str | bool) -> list[int]:
    """For the checks that come before every search, where building a queryset would cost more than the search."""
    with connection.cursor() as cursor:
        cursor.execute(sql, [value])
        return [pk for (pk,) in cursor.fetchall()]


def _batches(name: str, ids: list[int]) -> Iterator[Sequence[int]]:
    done = 0
    for batch in chunks(ids, _BATCH):
        yield batch
        report(name, done := done + len(batch), len(ids))


@despite_clashes
def _run(step: Step[T], ids: Sequence[int]) -> None:
    taken = dict(Pending.objects.filter(step=step.name, record__in=ids).values_list("id", "record_id"))
    results = step.work_out(texts_of(taken.values()))
    with transaction.atomic():
        lock_rows(Record, list(taken.values()))
        # What another process has finished or queued again meanwhile is no longer ours to save.
        ours = Pending.objects.filter(pk__in=taken)
        still = set(ours.select_for_update().values_list("record_id", flat=True))
        step.save({pk: result for pk, result in results.items() if pk in still})
        ours.delete()


@despite_clashes
@transaction.atomic
def _queue_changed(ids: Sequence[int]) -> None:
    lock_rows(Record, ids)
    Record.objects.filter(pk__in=ids).update(is_pending=False)
    known = dict(Analysis.objects.filter(pk__in=ids).values_list("pk", "digest"))
    changed = {text: now for text in texts_of(ids) if (now := _digest(text)) != known.get(text.id)}
    pks = [text.id for text in changed]
    Pending.objects.filter(record__in=pks).delete()
    Analysis.objects.filter(pk__in=pks).delete()
    Analysis.objects.bulk_create(Analysis(record_id=text.id, digest=now) for text, now in changed.items())
    insert(Pending, ("step", "record_id"), [(step, text.id) for text in changed for step in _steps_for(text)])


def _steps_for(text: Text) -> Iterable[str]:
    """An event takes its topics, tone and keywords from its article."""
    return ["index"] if text.kind == "activity" else get_args(StepName)


def _digest(text: Text) -> str:
    return digest("\0".join(text.parts).encode(errors="replace"))
