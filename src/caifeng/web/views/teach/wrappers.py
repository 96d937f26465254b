"""A source's wrappers, and the pages on which to teach a new one."""

from pathlib import PurePath
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from caifeng.records import Note, Problem
from caifeng.store import lessons, wrapper_history
from caifeng.store.access import editable
from caifeng.store.collecting import office_limits
from caifeng.store.models import Record, Source, WrapperVersion
from caifeng.store.models.lessons import Application
from caifeng.store.shelves import find_pages, shelves
from caifeng.store.sources import display_name
from caifeng.store.values import storable
from caifeng.store.workers import is_worker_running
from caifeng.tables.text_file import decode
from caifeng.web.forms import FileField, Form
from caifeng.web.pages import Request, confirmation, posted, tell
from caifeng.web.words import t, worded

_SHELVES_SHOWN = 12


class UploadForm(Form):
    words = "teach."
    file = FileField()


def own_source(request: Request, pk: int) -> Source:
    return get_object_or_404(editable(request.user, Source, "sources").exclude(url=""), pk=pk)


def _own_version(request: Request, pk: int) -> WrapperVersion:
    return get_object_or_404(WrapperVersion, pk=pk, source__in=editable(request.user, Source, "sources"))


def wrapper_name(name: str) -> str:
    return name or t("teach.automatic")


def overview(request: Request, pk: int) -> HttpResponse:
    source, form = own_source(request, pk), UploadForm(posted(request), request.FILES or None)
    if form.is_valid():
        with form.showing_problems("file"):
            return _open_file(request, source, form.cleaned_data["file"])
    words, held = storable(request.GET.get("find", "")).strip(), shelves(source.pk)
    context = {
        "form": form,
        "histories": wrapper_history.histories(source),
        "drafts": source.lessons.filter(owner=request.user, revision__gt=0).order_by("-updated"),
        "shelves": held[:_SHELVES_SHOWN],
        "words": words,
        "found": find_pages(source.pk, words) if words else [],
        "sample_pages": lessons.SAMPLE_PAGES,
        "had_pages": bool(held),
    }
    return render(request, "teach/overview.html", context | _progress(source))


def _open_file(request: Request, source: Source, file: Any) -> HttpResponse:
    if (text := decode(file.read())) is None or "\0" in text:
        raise Problem("teach.not_text", file=file.name)
    draft = lessons.begin_from_file(request.user, source, text, PurePath(file.name).stem, office_limits())
    return redirect("lesson", draft.pk)


def _progress(source: Source) -> dict[str, Any]:
    application = Application.objects.filter(source=source).first()
    run = source.runs.order_by("id").last()
    return {
        "source": source,
        "source_name": display_name(source),
        "application": application,
        "misfits": application.misfits if application and not (run and run.started > application.ended) else 0,
        "is_applying": application is not None and application.asked > application.done,
        "fault": worded(Note(*application.fault)) if application and application.fault else "",
        "run": run,
        "is_running": run is not None and run.active_for_id is not None,
        "has_worker": is_worker_running(),
        "items": Record.objects.filter(source=source, kind="item", deleted=None, same_as=None).count(),
    }


def progress(request: Request, pk: int) -> HttpResponse:
    context = _progress(own_source(request, pk))
    if request.GET.get("awaits_pages") and not context["is_running"]:
        return HttpResponseClientRefresh()
    return render(request, "teach/progress.html", context | {"had_pages": not request.GET.get("awaits_pages")})


@require_POST
def collect(request: Request, pk: int) -> HttpResponse:
    lessons.collect_sample(request.user, own_source(request, pk))
    return redirect("teach", pk)


def download(request: Request, pk: int) -> HttpResponse:
    version = _own_version(request, pk)
    name = "".join(letter if letter.isalnum() or letter in " -" else "_" for letter in wrapper_name(version.name))
    disposition = content_disposition_header(True, f"{name}.toml")
    return HttpResponse(version.text, "application/toml; charset=utf-8", headers={"Content-Disposition": disposition})


@require_POST
def edit(request: Request, pk: int) -> HttpResponse:
    return redirect("lesson", lessons.begin_from_version(request.user, _own_version(request, pk), office_limits()).pk)


@require_POST
def restore(request: Request, pk: int) -> HttpResponse:
    version = _own_version(request, pk)
    question = t("teach.restore_question", name=wrapper_name(version.name), number=version.number)
    if page := confirmation(request, question, t("teach.restore"), _home(version), t("teach.restore_detail")):
        return page
    wrapper_history.restore(request.user, version)
    tell(request, "teach.restored", number=version.number)
    return redirect(_home(version))


@require_POST
def retire(request: Request, pk: int) -> HttpResponse:
    version = _own_version(request, pk)
    count = Record.objects.filter(source=version.source_id, kind="item", fields__wrapper=version.name).count()
    question = t("teach.retire_question", name=wrapper_name(version.name))
    if page := confirmation(
        request, question, t("teach.retire"), _home(version), t("teach.retire_detail", count=count)
    ):
        return page
    wrapper_history.retire(request.user, version)
    return redirect(_home(version))


def _home(version: WrapperVersion) -> str:
    return reverse("teach", args=[version.source_id])
