"""A source's settings under one flat set of names, as a form shows them and a site list carries them."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from django.db import transaction

from caifeng.records import Problem
from caifeng.store.models import Source
from caifeng.store.queue import options_for, stop_run
from caifeng.store.sources import display_name
from caifeng.store.values import to_json
from caifeng.urls import origin_of, page_key, site_of

_OPTIONS = (
    *("columns", "kinds", "since", "max_pages", "depth", "include", "exclude", "outside"),
    *("delay", "attachments", "browser", "accept_certificate"),
)
_FOCUS: dict[str, Any] = {"topic": "", "keywords": [], "strategy": ""}
_JSON_LIST = {"list_url": "list_url", "list_body": "body", "detail_url": "detail", "display_url": "display"}


def settings_of(source: Source) -> dict[str, Any]:
    """As plain JSON, and without its login."""
    options = to_json(asdict(options_for(source)))
    return {
        **{name: options[name] for name in _OPTIONS},
        **{name: source.focus.get(name) or blank for name, blank in _FOCUS.items()},
        **{name: source.json_list.get(key, "") for name, key in _JSON_LIST.items()},
        "zone": source.zone,
    }


def changed_settings(source: Source) -> dict[str, Any]:
    usual = settings_of(Source())
    return {name: value for name, value in settings_of(source).items() if value != usual[name]}


def apply_settings(source: Source, given: Mapping[str, Any]) -> None:
    """What isn't given keeps its value. The source isn't saved."""
    values = settings_of(source) | to_json(dict(given))
    source.options = source.options | {name: values[name] for name in _OPTIONS}
    source.focus = {name: values[name] for name in _FOCUS if values[name]}
    source.json_list = {key: values[name] for name, key in _JSON_LIST.items() if values[name]}
    source.zone = values["zone"]


def check_json_list(values: Mapping[str, Any]) -> None:
    stated = {key: values[name] for name, key in _JSON_LIST.items() if values.get(name)}
    if stated and "list_url" not in stated:
        raise Problem("source.needs_list_url")
    if stated:
        from caifeng.extract.json_lists import Recipe

        Recipe.stated(**stated)


def set_login(source: Source, headers: Mapping[str, str]) -> None:
    if headers and "://" not in source.url:
        raise Problem("source.login_needs_scheme")
    source.login = dict(headers)


def move_source(source: Source, url: str) -> None:
    """Its records stay. Its login, and a command's leave for a private address, were given for the old place."""
    if url == source.url:
        return
    if other := Source.objects.filter(key=page_key(url)).exclude(pk=source.pk).first():
        raise Problem("source.address_taken", name=display_name(other))
    if "://" not in url or origin_of(url) != origin_of(source.url):
        source.login = {}
    if site_of(url) != site_of(source.url):
        source.learned = {}
    source.url, source.key, source.options = url, page_key(url), source.options | {"own_host": False}


@transaction.atomic
def save_changes(source: Source) -> None:
    """A run under way goes on writing what it learns, so that is saved only with a new address, which stops it."""
    names = ["name", "group", "priority", "details", "zone", "json_list", "login", "focus", "options", "owner"]
    if not Source.objects.filter(pk=source.pk, url=source.url).exists():
        stop_run(source)
        names += ["url", "key", "learned"]
    source.save(update_fields=names)
