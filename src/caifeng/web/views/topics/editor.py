"""Making and changing a topic, with a preview of what it would hold."""

from secrets import token_hex
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from caifeng.jobs.studies import try_topic
from caifeng.records import Note, Problem
from caifeng.store import topics
from caifeng.store.access import editable
from caifeng.store.audit import audit
from caifeng.store.models import Topic
from caifeng.store.models.analysis import Study
from caifeng.store.studies import trouble_with
from caifeng.store.texts import find_record
from caifeng.web.pages import Request, back, confirmation, needs, posted, tell
from caifeng.web.views.topics.forms import MARKS, DefinitionForm, TopicForm
from caifeng.web.views.topics.reading import number_in
from caifeng.web.words import t


@needs("topics")
def edit(request: Request, pk: int | None = None) -> HttpResponse:
    topic = _own(request, pk) if pk else _suggested(request)
    form = TopicForm(posted(request), topic, request.user)
    if form.is_valid():
        with form.showing_problems("name"):
            changes = form.changes()
            saved = (
                topics.edit_topic(topic, changes) if pk else topics.add_topic(changes.name or "", changes, request.user)
            )
            audit(request.user, "topics.did_edit" if pk else "topics.did_add", name=saved.name)
            tell(request, "web.saved")
            return redirect("topic", saved.pk)
    context = {
        "form": form,
        "topic": _own(request, pk) if pk else None,  # as it is saved, whatever a refused change did to it
        "editor": token_hex(8),
        "lowest": str(topics.LOWEST_THRESHOLD),
    }
    return render(request, "topics/editor.html", context)


@require_POST
@needs("topics")
def try_out(request: Request) -> HttpResponse:
    from caifeng.store.trials import Draft, start_trial  # loads numpy

    form = DefinitionForm(request.POST)
    if not form.is_valid():
        return _preview(request, error=next(iter(form.errors.values()))[0])
    given = form.cleaned_data
    topic = Topic.objects.filter(pk=number_in(request.POST, "topic")).first()
    said = (topics.marks_of(topic) if topic else {}) | {record.pk: mark for record, mark in given["marks"].items()}
    marks = [(pk, mark) for pk, mark in said.items() if mark is not None]
    if not (given["keywords"] or given["must"] or marks):
        return _preview(request, is_blank=True)
    draft = Draft(given["keywords"], given["must"], given["must_not"], given["sources"], marks)
    study = start_trial(request.POST.get("editor", "")[:16], draft, request.user)
    if not (trouble := trouble_with(study)):
        try_topic(study.pk)
    return _preview(request, study=study, trouble=trouble)


@needs("topics")
def preview(request: Request) -> HttpResponse:
    from caifeng.store import trials

    if not (pk := number_in(request.GET, "study")):
        return HttpResponse(status=204)
    study = Study.objects.filter(pk=pk, kind="trial", user=request.user).first()
    if study is None or not study.answer:
        return _preview(request, study=study, trouble=trouble_with(study) if study else Note("topics.preview_gone"))
    return _preview(request, study=study, preview=trials.preview(study, _threshold(request)))


@require_POST
@needs("topics")
def mark(request: Request, pk: int) -> HttpResponse:
    topic, record = _own(request, pk), find_record(number_in(request.POST, "record"))
    if (said := request.POST.get("mark")) not in MARKS:
        raise Problem("web.bad_request")
    topics.mark(topic, [record], MARKS[said])
    audit(request.user, f"topics.did_mark_{said or 'nothing'}", name=topic.name, title=record.title or f"#{record.pk}")
    if not request.htmx:
        return back(request, "topic", pk)
    return render(request, "topics/marks.html", {"record": record, "mark": MARKS[said]})


@require_POST
@needs("topics")
def delete(request: Request, pk: int) -> HttpResponse:
    topic = _own(request, pk)
    detail = t("topics.delete_lead")
    if count := topics.focused_on(topic.name).count():
        detail += " " + t("topics.delete_focus", count=count)
    question = t("topics.delete", name=topic.name)
    if page := confirmation(request, question, t("web.delete"), reverse("topic", args=[pk]), detail):
        return page
    topics.remove_topic(topic)
    audit(request.user, "topics.did_delete", name=topic.name)
    tell(request, "topic.removed", name=topic.name)
    return redirect("topics")


def _own(request: Request, pk: int) -> Topic:
    return get_object_or_404(editable(request.user, Topic, "topics").defer("model"), pk=pk)


def _suggested(request: Request) -> Topic:
    """Another page may offer a word to start from, or a parent."""
    word = request.GET.get("word", "").strip()
    return Topic(name=word, keywords=[word] if word else [], parent_id=number_in(request.GET, "parent") or None)


def _threshold(request: Request) -> float:
    try:
        return topics.checked_threshold(float(request.GET.get("threshold", "")))
    except ValueError:
        raise Problem("web.bad_request") from None


def _preview(request: Request, **context: Any) -> HttpResponse:
    return render(request, "topics/preview.html", context)
