"""Questions that a page leaves for a worker, and their answers."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any, Literal

from django.utils import timezone

from caifeng.records import Note, Problem
from caifeng.store.models import User
from caifeng.store.models.analysis import Study
from caifeng.store.processes import process_name
from caifeng.store.workers import has_left, is_worker_running

Kind = Literal["trial", "clusters"]

_KEPT: dict[Kind, timedelta] = {"trial": timedelta(hours=12), "clusters": timedelta(days=7)}
_PATIENCE = timedelta(minutes=30)


def ask(kind: Kind, key: str, question: dict[str, Any], user: User) -> Study:
    Study.objects.filter(kind=kind, started__lt=timezone.now() - _KEPT[kind]).delete()
    return Study.objects.create(kind=kind, key=key, question=question, user=user)


def latest(kind: Kind, key: str) -> Study | None:
    return Study.objects.filter(kind=kind, key=key).order_by("id").last()


def answer(pk: int, work: Callable[[Study], dict[str, Any]]) -> None:
    """Whatever happens, the study ends, so that no page waits for ever. One withdrawn meanwhile is passed over."""
    row = Study.objects.filter(pk=pk)
    if not row.filter(holder="").update(holder=process_name()) or not (study := row.first()):
        return
    outcome: dict[str, Any] = {"problem": ["study.broken", {}]}
    try:
        outcome = {"answer": work(study)}
    except Problem as problem:
        outcome = {"problem": [problem.note.code, problem.note.values]}
    finally:
        row.update(finished=timezone.now(), **outcome)


def untaken(kind: Kind) -> list[int]:
    waiting = Study.objects.filter(kind=kind, holder="", finished=None, started__gt=timezone.now() - _PATIENCE)
    return list(waiting.values_list("pk", flat=True))


def trouble_with(study: Study) -> Note | None:
    """Why no answer is coming."""
    if study.finished:
        return Note(*study.problem) if study.problem else None
    if timezone.now() - study.started > _PATIENCE or (study.holder and has_left(study.holder)):
        return Note("study.cut_off")
    return None if study.holder or is_worker_running("analysis") else Note("study.no_worker")
