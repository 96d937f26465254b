"""One source: its page and its settings."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from caifeng.store.access import may, may_edit
from caifeng.store.models import Record, Source
from caifeng.store.previews import ticked_columns
from caifeng.store.reports import run_lines
from caifeng.store.schedules import schedules_of, timetable_of
from caifeng.store.source_list import group_names, held_records, listed, with_figures
from caifeng.store.source_settings import apply_settings, changed_settings, move_source, save_changes, set_login
from caifeng.store.sources import display_name
from caifeng.urls import spellings
from caifeng.web.pages import Request, needs, page_of, posted, tell, warn
from caifeng.web.rows import heading_of
from caifeng.web.views.sources.acts import audit_sources
from caifeng.web.views.sources.forms import EditForm
from caifeng.web.views.sources.runs import kind_of_run
from caifeng.web.views.sources.shared import badge, editable_sources, health_badge, live_page, priority_name
from caifeng.web.words import language, t

_RECORDS = 8
_RUNS = 10


def show(request: Request, pk: int) -> HttpResponse:
    source = get_object_or_404(Source.objects.select_related("owner"), pk=pk)
    if not source.url:  # the records entered by hand are all there is to it
        return redirect(f"{reverse('records')}?source={pk}")
    [row] = with_figures(listed([source]))
    page = page_of(request, run_lines(source), _RUNS)
    newest = held_records().filter(source=source).order_by("-day", "-time", "id").values_list("pk", flat=True)
    ids = list(newest[:_RECORDS])
    records = Record.objects.only("title", "kind", "day", "column", "fields", "linked").in_bulk(ids)
    context = {
        "source": source,
        "listed": row,
        "health": row.health,
        "badge": health_badge(row.health),
        "link": spellings(source.url)[0],
        "may_edit": may_edit(request.user, source.owner_id, "sources"),
        "priority": priority_name(source.priority),
        "settings": _described(source),
        "columns": ticked_columns(source),
        "schedules": [(each, timetable_of(each).describe(language())) for each in schedules_of(source)],
        "records": [(records[pk], heading_of(records[pk])) for pk in ids if pk in records],
        "page": page,
        "runs": [_run_line(line, row.health.code) for line in page],
    }
    return live_page(request, "sources/source.html", context)


def _run_line(line: dict[str, Any], present: str) -> dict[str, Any]:
    code = f"outcome.{line['report__outcome']}" if line["finished"] else present
    return line | {"badge": badge(code), "kind": kind_of_run(line["options"], line["is_scheduled"])}


def _described(source: Source) -> list[tuple[str, str]]:
    """The settings that aren't as usual. A JSON call's address may hold a key, so it is only said to be there."""
    changed = changed_settings(source)
    shown = {name: value for name, value in changed.items() if not name.endswith(("_url", "_body", "columns"))}
    secret = [name for name, is_set in (("json", source.json_list), ("login", source.login)) if is_set]
    return [
        *((t(f"source.form_{name}"), _in_words(name, value)) for name, value in shown.items()),
        *((t(f"source.section_{name}"), t("source.is_set")) for name in secret),
    ]


def _in_words(name: str, value: Any) -> str:
    if isinstance(value, bool):
        return t("source.yes" if value else "source.no")
    if isinstance(value, list):
        return t("export.separator").join(t(f"kind.{each}") if name == "kinds" else each for each in value)
    return t(f"source.strategy_{value}") if name == "strategy" else f"{value:g}" if name == "delay" else str(value)


@needs("sources")
def edit(request: Request, pk: int) -> HttpResponse:
    source = get_object_or_404(editable_sources(request.user), pk=pk)
    context = {"pk": pk, "name": display_name(source), "groups": group_names(), "has_login": bool(source.login)}
    form = EditForm(posted(request), source=source, may_hand_over=may(request.user, "others"))
    if form.is_valid():
        with form.showing_problems("url"):
            _save(source, form)
            audit_sources(request.user, "update", [source])
            tell(request, "source.saved")
            if context["has_login"] and not source.login and not form.cleaned_data["forget_login"]:
                warn(request, t("source.login_dropped"))
            return redirect("source", pk)
    return render(request, "sources/edit.html", {"form": form, **context})


def _save(source: Source, form: EditForm) -> None:
    values = form.cleaned_data
    move_source(source, values["url"])
    apply_settings(source, form.settings)
    if form.login or values.get("forget_login"):
        set_login(source, form.login)
    source.name, source.group, source.priority = values["name"], values["group"], values["priority"]
    source.details, source.owner_id = values["details"], values.get("owner", source.owner_id)
    save_changes(source)
