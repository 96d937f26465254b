"""What the pages of analysis share: the tabs, and the bar that sets the filter."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.utils.html import format_html_join

from caifeng.records import KINDS
from caifeng.store.sources import source_names
from caifeng.store.topics import tree
from caifeng.web.filtering import Filtering
from caifeng.web.pages import Request
from caifeng.web.words import t

_RECENT_DAYS = (7, 30, 90, 365)


def page(request: Request, template: str, filtering: Filtering, context: dict[str, Any]) -> HttpResponse:
    choices: dict[str, dict[Any, str]] = {
        "source": source_names(),
        "topic": {topic.pk: "\u3000" * depth + topic.name for depth, topic in tree()},
        "kind": {kind: t(f"kind.{kind}") for kind in KINDS},
    }
    # Not in the template, where a hundred sources would cost more than the rest of the page.
    options = {
        name: format_html_join("", '<option value="{}">{}</option>', own.items()) for name, own in choices.items()
    }
    shared = {
        "filtering": filtering,
        "options": {name: own for name, own in options.items() if own},
        "kept": filtering.pairs_without("q"),
        "beside_dates": filtering.pairs_without("days", "since", "until"),
        "recent": {days: filtering.link(days=days, since=None, until=None) for days in _RECENT_DAYS},
        "has_sources": bool(choices["source"]),
    }
    return render(request, template, shared | context)
