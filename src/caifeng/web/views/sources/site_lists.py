"""Site lists in and out. Settings travel as JSON in a column of their own, and come back through the form."""

import json
import re
from dataclasses import replace
from typing import Any

from django.http import HttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header

from caifeng.crawl.web_search import SCHEME
from caifeng.records import Note, Problem
from caifeng.store.collecting import office_limits
from caifeng.store.models import Source
from caifeng.store.source_settings import changed_settings, settings_of
from caifeng.store.sources import display_name
from caifeng.store.values import storable, to_json
from caifeng.tables.site_list import SiteEntry, SiteList, parse_site_list
from caifeng.web.views.sources.forms import AddForm, SettingsForm
from caifeng.web.words import language, t

_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_OF_ONE_SITE = ("columns", "list_url")

Site = tuple[SiteEntry, dict[str, Any]]


def exported(sources: list[Source]) -> HttpResponse:
    from caifeng.tables.site_list.writing import site_list_workbook

    # A search has no address that a list could hold.
    sites = sorted((source for source in sources if not source.url.startswith(SCHEME)), key=lambda source: source.pk)
    response = HttpResponse(site_list_workbook(list(map(_entry, sites)), language()), content_type=_XLSX)
    name = f"{t('web.menu_sources')}-{timezone.localdate()}.xlsx"
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response


def _entry(source: Source) -> SiteEntry:
    text = (
        json.dumps(changed, ensure_ascii=False, separators=(",", ":")) if (changed := changed_settings(source)) else ""
    )
    settings = re.sub(
        r"\s", lambda space: f"\\u{ord(space[0]):04x}", text
    )  # a cell's spaces are tidied when it is read
    name = display_name(source) if source.name or source.learned.get("name") else ""
    return SiteEntry(source.url, name, source.group, source.priority, dict(source.details), settings)


def given_sites(form: AddForm) -> tuple[list[Site], list[Note]]:
    """What a list says of a site wins over what the form says of all."""
    values, lists = form.cleaned_data, _lists(form)
    entries = [entry for found in lists for entry in found.entries]
    problems = [problem for found in lists for problem in found.problems]
    usual = settings_of(Source())
    common = {name: value for name, value in to_json(form.settings).items() if value != usual[name]}
    if len(entries) > 1 and (form.login or common.keys() & _OF_ONE_SITE):
        raise Problem("source.of_one_site")
    checked = {text: _checked(text) for text in {entry.settings for entry in entries}}
    sites = []
    for entry in entries:
        own, faults = checked[entry.settings]
        problems += [Note("source.bad_settings", {"name": entry.name or entry.url, "reason": why}) for why in faults]
        placed = replace(entry, group=entry.group or values["group"], priority=entry.priority or values["priority"])
        sites.append((placed, common | own))
    return sites, problems


def _lists(form: AddForm) -> list[SiteList]:
    text, file, limits = form.cleaned_data["addresses"], form.cleaned_data["file"], office_limits()
    pasted = [(storable(text).encode("utf-8-sig"), t("source.pasted_list"))] if text.strip() else []
    return [parse_site_list(data, name, limits) for data, name in pasted + ([(file.read(), file.name)] if file else [])]


def _checked(text: str) -> tuple[dict[str, Any], list[str]]:
    """The settings that pass the form, and why the others don't."""
    try:
        given = json.loads(text or "{}")
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        return {}, [t("source.unreadable_settings")]
    typed = {name: _as_typed(name, value) for name, value in (settings_of(Source()) | given).items()}
    form = SettingsForm(typed, source=Source())
    faults = [f"{form[name].label} - {errors[0]}" for name, errors in form.errors.items()]
    passed = {name: value for name, value in to_json(form.settings).items() if name in given}
    if "list_url" in form.errors:  # the other templates mean nothing without it
        passed = {name: value for name, value in passed.items() if not name.endswith(("_url", "_body"))}
    return passed, faults


def _as_typed(name: str, value: object) -> object:
    if isinstance(value, list):
        return value if name == "kinds" else ("，" if name == "keywords" else "\n").join(map(str, value))
    return value if value is None or (isinstance(value, bool) and name != "since") else str(value)
