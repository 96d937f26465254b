"""Learning a draft's wrapper, or inducing one, and trying it on some of the source's pages. A job does both."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from caifeng.limits import Limits
from caifeng.records import Note, Problem
from caifeng.store.models.lessons import Lesson
from caifeng.store.shelves import HeldPage, held_page, open_page, pages_like
from caifeng.wrappers import Wrapper, induce
from caifeng.wrappers.learning.lessons import sample
from caifeng.wrappers.region import Region
from caifeng.wrappers.teaching.learning import Teacher
from caifeng.wrappers.teaching.plan import Plan
from caifeng.wrappers.values import Value

_ALIKE, _UNLIKE = 20, 10  # pages tried
_ROWS_A_PAGE = 10
_SHOWN_CHARACTERS = 200
_OFFERED_VALUES = 3


class _Sample:
    def __init__(self, lesson: Lesson, keys: Iterable[str], limits: Limits) -> None:
        shown = [page for key in dict.fromkeys(keys) if (page := held_page(lesson.source_id, key))]
        if not shown:
            raise Problem("teach.page_changed")
        alike, unlike = pages_like(lesson.source_id, shown[0])
        self.alike = list(dict.fromkeys([*shown, *sample(alike, _ALIKE)]))
        self.pages = list(dict.fromkeys([*self.alike, *sample(unlike, _UNLIKE)]))
        self.regions: dict[str, Region] = {page.key: open_page(lesson.source_id, page, limits) for page in self.pages}


def answer(lesson_id: int, limits: Limits) -> None:
    """An answer to a plan that has changed meanwhile is dropped: that change has a job of its own."""
    lesson = Lesson.objects.filter(pk=lesson_id).first()
    if lesson is None or lesson.answered == lesson.revision:
        return
    text, trial = "", _failed(Note("teach.failed"))
    try:
        text, trial = _try(lesson, limits)
    except Problem as problem:
        trial = _failed(problem.note)
    finally:
        Lesson.objects.filter(pk=lesson_id, revision=lesson.revision).update(
            text=text, trial=trial, answered=lesson.revision
        )


def _failed(note: Note) -> dict[str, Any]:
    return {"notes": [asdict(note)]}


def _try(lesson: Lesson, limits: Limits) -> tuple[str, dict[str, Any]]:
    plan = Plan.from_data(lesson.plan)
    if not plan.columns:
        return "", {}
    keys = [example.page for column in plan.columns for example in column.examples]
    tried = _Sample(lesson, [*keys, lesson.page], limits)
    taught = Teacher(plan, tried.regions, [page.key for page in tried.alike]).teach(lesson.trial.get("known", {}))
    trial: dict[str, Any] = {"notes": [asdict(note) for note in taught.notes], "known": taught.known}
    return (taught.wrapper.dumps(), trial | _table(taught.wrapper, tried)) if taught.wrapper.fields else ("", trial)


def _table(wrapper: Wrapper, tried: _Sample) -> dict[str, Any]:
    read = {page: _records(wrapper, page, tried.regions[page.key]) for page in tried.pages}
    records = [record for found in read.values() for record in found]
    return {
        "count": len(records),
        "columns": [
            {"name": own.name, "type": own.type, "filled": sum(bool(record[place]) for record in records)}
            for place, own in enumerate(wrapper.fields)
        ],
        "pages": [
            {"key": page.key, "label": page.label or page.path, "is_alike": page in tried.alike}
            | {"records": found[:_ROWS_A_PAGE], "more": len(found[_ROWS_A_PAGE:])}
            for page, found in read.items()
            if found or page in tried.alike
        ],
    }


def _records(wrapper: Wrapper, page: HeldPage, region: Region) -> list[list[str]]:
    return [[_shown(value) for value in item.values.values()] for item in wrapper.items(region.page, page.url)]


def _shown(value: Value) -> str:
    text = " | ".join(value) if isinstance(value, list) else "" if value is None else str(value)
    return text if len(text) <= _SHOWN_CHARACTERS else f"{text[:_SHOWN_CHARACTERS]}…"


def make_offer(lesson_id: int, key: str, limits: Limits) -> None:
    """The columns that differ between this page and its like."""
    if (lesson := Lesson.objects.filter(pk=lesson_id).first()) is None:
        return
    offer: dict[str, Any] = {"columns": []}
    try:
        offer = _offer(_Sample(lesson, [key], limits), limits) or offer
    finally:
        Lesson.objects.filter(pk=lesson_id, offer__isnull=False).update(offer=offer)


def _offer(tried: _Sample, limits: Limits) -> dict[str, Any] | None:
    shown = tried.alike[0]
    induced = induce([region.page for region in tried.regions.values()], limits=limits)
    if not (wrapper := next((one for one in induced if one.fits(tried.regions[shown.key].page, shown.url)), None)):
        return None
    records = [record for page in tried.alike for record in _records(wrapper, page, tried.regions[page.key])]
    columns = [
        {"name": own.name, "values": list(dict.fromkeys(filter(None, found)))[:_OFFERED_VALUES]}
        for own, found in zip(wrapper.fields, zip(*records, strict=True), strict=True)
    ]
    return {"text": wrapper.dumps(), "columns": [column for column in columns if column["values"]]}
