"""What is done to whole records, one at a time or in bulk."""

from collections.abc import Callable, Sequence
from functools import partial

from django.http import HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from caifeng.records import Problem
from caifeng.store.access import editable, editable_records
from caifeng.store.assigning import assign_topic
from caifeng.store.bulk import chunks
from caifeng.store.filter_query import filter_from_query, filter_part
from caifeng.store.filters import fetch, select_once
from caifeng.store.models import Record, Topic
from caifeng.store.reading import set_favourites
from caifeng.store.trash import delete_records, in_trash, restore_records
from caifeng.web.pages import Request, back, confirmation, needs, page_of, tell, warn
from caifeng.web.rows import rows_of
from caifeng.web.words import t


@require_POST
def favourite(request: Request, pk: int) -> HttpResponse:
    get_object_or_404(Record.objects.only("id"), pk=pk)
    set_favourites(request.user, [pk], is_on := bool(request.POST.get("on")))
    return (
        render(request, "records/star.html", {"id": pk, "is_on": is_on})
        if request.htmx
        else back(request, "record", pk)
    )


@require_POST
@needs("records")
def delete(request: Request, pk: int) -> HttpResponse:
    delete_records(request.user, [get_object_or_404(editable_records(request.user), pk=pk).pk])
    return redirect("record", pk)


@needs("records")
def trash(request: Request) -> HttpResponse:
    page = page_of(request, (in_trash() & editable_records(request.user)).values_list("id", flat=True), 30)
    return render(request, "records/trash.html", {"page": page, "rows": rows_of(list(page), request.user)})


@require_POST
@needs("records")
def restore(request: Request) -> HttpResponse:
    everything = (in_trash() & editable_records(request.user)).values_list("id", flat=True)
    if ids := list(everything) if request.POST.get("everything") else _within_reach(request, _ticked(request)):
        tell(request, "browse.restored", count=restore_records(request.user, ids))
    elif not _ticked(request):
        warn(request, t("browse.none_ticked"))
    return back(request, "trash")


@require_POST
def bulk(request: Request) -> HttpResponse:
    """On the ticked records or, with `everything`, on all that the filter in `query` finds."""
    if (act := _ACTS.get(request.POST.get("act", ""))) is None:
        raise Problem("web.bad_request")
    if not (ids := _matching(request) if request.POST.get("everything") else _ticked(request)):
        warn(request, t("browse.none_ticked"))
        return back(request, "records")
    return act(request, ids) or back(request, "records")


def _ticked(request: Request) -> list[int]:
    return list(dict.fromkeys(int(pk) for pk in request.POST.getlist("record") if pk.isdecimal() and len(pk) < 19))


def _matching(request: Request) -> list[int]:
    wanted = filter_from_query(request.POST.get("query", ""), request.user)
    return fetch(select_once(wanted).values_list("id", flat=True), wanted)


def _within_reach(request: Request, ids: Sequence[int]) -> list[int]:
    own = editable_records(request.user).values_list("id", flat=True)
    reached = [pk for chunk in chunks(ids, 900) for pk in own.filter(pk__in=chunk)]
    if len(reached) < len(ids):
        warn(request, t("browse.out_of_reach", count=len(ids) - len(reached)))
    return reached


def _favour(request: Request, ids: list[int], is_on: bool) -> None:
    tell(request, "browse.favoured" if is_on else "browse.unfavoured", count=set_favourites(request.user, ids, is_on))


@needs("topics")
def _assign(request: Request, ids: list[int], belongs: bool) -> None:
    if not (chosen := request.POST.get("topic", "")).isdecimal():
        warn(request, t("browse.no_topic_chosen"))
        return
    topic = get_object_or_404(editable(request.user, Topic, "topics"), pk=chosen[:18])
    count = assign_topic(request.user, topic, ids, belongs)
    tell(request, "browse.assigned" if belongs else "browse.unassigned", count=count, name=topic.name)


@needs("records")
def _delete(request: Request, ids: list[int]) -> HttpResponse | None:
    if not (reached := _within_reach(request, ids)):
        return None
    question, cancel = t("browse.delete_question", count=f"{len(reached):,}"), back(request, "records").url
    if asking := confirmation(request, question, t("web.delete"), cancel, t("browse.delete_detail")):
        return asking
    tell(request, "browse.deleted", count=delete_records(request.user, reached))
    return None


@needs("briefings")
def _brief(request: Request, ids: list[int]) -> HttpResponse:
    if request.POST.get("everything"):
        return redirect(f"{reverse('briefing-add')}?{filter_part(request.POST.get('query', '')).urlencode()}")
    return HttpResponseRedirect(reverse("briefing-pick"), preserve_request=True)


_ACTS: dict[str, Callable[[Request, list[int]], HttpResponse | None]] = {
    "favourite": partial(_favour, is_on=True),
    "unfavourite": partial(_favour, is_on=False),
    "assign": partial(_assign, belongs=True),
    "unassign": partial(_assign, belongs=False),
    "delete": _delete,
    "briefing": _brief,
}
