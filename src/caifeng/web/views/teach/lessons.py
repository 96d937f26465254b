"""A draft: the copy of a page, the columns pointed at, and the table that they give."""

from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from caifeng.jobs.lessons import answer_lesson, offer_columns
from caifeng.records import Note, Problem
from caifeng.store import lessons
from caifeng.store.access import editable
from caifeng.store.collecting import office_limits
from caifeng.store.lesson_edits import address_part
from caifeng.store.models import Source
from caifeng.store.models.lessons import Lesson
from caifeng.store.shelves import HeldPage, held_page, open_page, pages_like
from caifeng.store.sources import display_name
from caifeng.store.values import storable
from caifeng.store.workers import is_worker_running
from caifeng.web.copies import framed_copy
from caifeng.web.pages import Request, confirmation, tell, warn
from caifeng.web.views.teach.wrappers import own_source, wrapper_name
from caifeng.web.words import t, worded
from caifeng.wrappers import Wrapper
from caifeng.wrappers.teaching.copy import places_read
from caifeng.wrappers.teaching.plan import Plan
from caifeng.wrappers.values import TYPES

_COLOURS = 6


def own_lesson(request: Request, pk: int) -> tuple[Lesson, HeldPage]:
    """With the page that is being looked at."""
    draft = get_object_or_404(editable(request.user, Lesson, "sources").select_related("source"), pk=pk)
    get_object_or_404(editable(request.user, Source, "sources"), pk=draft.source_id)
    if page := held_page(draft.source_id, storable(request.GET.get("page", "")) or draft.page):
        return draft, page
    raise Http404


@require_POST
def begin(request: Request, pk: int) -> HttpResponse:
    source = own_source(request, pk)
    if not (page := held_page(source.pk, storable(request.POST.get("page", "")))):
        raise Problem("teach.page_changed")
    return redirect("lesson", lessons.begin(request.user, source, page, t("teach.first_name")).pk)


def lesson(request: Request, pk: int) -> HttpResponse:
    draft, page = own_lesson(request, pk)
    if draft.answered != draft.revision:  # opened from a file, or its job went with a worker
        answer_lesson(draft.pk)
        draft.refresh_from_db()
    alike, _ = pages_like(draft.source_id, page)
    place = alike.index(page)
    context = {
        "source_name": display_name(draft.source),
        "heading": t("teach.title") if draft.replaces is None else t("teach.editing", name=wrapper_name(draft.name)),
        "previous": alike[place - 1],
        "next": alike[(place + 1) % len(alike)],
        "place": place + 1,
        "count": len(alike),
    }
    return render(request, "teach/lesson.html", context | state(draft, page))


def state(draft: Lesson, page: HeldPage) -> dict[str, Any]:
    plan = Plan.from_data(draft.plan)
    colours = {column.name: column.id % _COLOURS for column in plan.columns}
    return {
        "lesson": draft,
        "page": page,
        "plan": plan,
        "columns": [(column, column.example_on(page.key), colours[column.name]) for column in plan.columns],
        "types": TYPES,
        "address_part": address_part(plan),
        "is_learning": draft.answered != draft.revision,
        "has_worker": is_worker_running("analysis"),
        "notes": [Note(**note) for note in draft.trial.get("notes", ())],
        "headings": [column | {"colour": colours.get(column["name"])} for column in draft.trial.get("columns", ())],
        "highlights": _highlights(draft, plan, page),
    }


def _highlights(draft: Lesson, plan: Plan, page: HeldPage) -> list[dict[str, Any]]:
    """What was pointed at on this page, and what the last wrapper reads on it."""
    read: dict[str, list[int]] = {}
    if draft.text:
        read = places_read(
            Wrapper.loads(draft.text, office_limits()), open_page(draft.source_id, page, office_limits())
        )
    highlights = []
    for column in plan.columns:
        own = [example for example in column.examples if example.page == page.key and example.value]
        texts = [number for one in own if not one.attribute for number in range(one.first, one.last + 1)]
        highlights.append(
            {"id": column.id, "colour": column.id % _COLOURS, "shown": texts, "read": read.get(column.name, [])}
            | {"pictures": [one.first for one in own if one.attribute == "src"]}
        )
    return highlights


def copy(request: Request, pk: int) -> HttpResponse:
    draft, page = own_lesson(request, pk)
    return framed_copy(request, open_page(draft.source_id, page, office_limits()))


def trial(request: Request, pk: int) -> HttpResponse:
    draft, page = own_lesson(request, pk)
    if draft.answered != draft.revision and is_worker_running("analysis"):
        return HttpResponse(status=204)  # the page keeps what it shows, and asks again
    return render(request, "teach/trial.html", state(draft, page))


def offer(request: Request, pk: int) -> HttpResponse:
    draft, page = own_lesson(request, pk)
    if request.method == "POST":
        Lesson.objects.filter(pk=pk).update(offer={"asked": page.key})
        offer_columns(pk, page.key)
        draft.refresh_from_db()
    return render(
        request, "teach/offer.html", {"lesson": draft, "page": page, "has_worker": is_worker_running("analysis")}
    )


@require_POST
def save(request: Request, pk: int) -> HttpResponse:
    draft, page = own_lesson(request, pk)
    name = " ".join(storable(request.POST.get("name", "")).split())[:200] or draft.name
    try:
        lessons.save_lesson(request.user, draft, name)
    except Problem as problem:
        Lesson.objects.filter(pk=pk).update(name=name)
        warn(request, worded(problem.note))
        return redirect(f"{reverse('lesson', args=[pk])}?page={page.key}")
    tell(request, "teach.saved", name=wrapper_name(name))
    return redirect("teach", draft.source_id)


@require_POST
def discard(request: Request, pk: int) -> HttpResponse:
    draft, _ = own_lesson(request, pk)
    question, cancel = t("teach.discard_question", name=wrapper_name(draft.name)), reverse("lesson", args=[pk])
    if draft.revision and (page := confirmation(request, question, t("teach.discard"), cancel)):
        return page
    draft.delete()
    return redirect("teach", draft.source_id)
