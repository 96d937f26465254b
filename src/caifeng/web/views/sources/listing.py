"""The list of sources."""

from django.http import HttpResponse, QueryDict

from caifeng.store import source_list
from caifeng.store.access import may_edit
from caifeng.store.schedules import FREQUENCIES
from caifeng.store.source_list import Listed
from caifeng.store.values import storable
from caifeng.web.pages import Request, needs, page_of
from caifeng.web.views.sources.shared import PRIORITIES, health_badge, live_ids, live_page, priority_name
from caifeng.web.views.sources.site_lists import exported

_TILES = ("", *source_list.STATES, source_list.UNSCHEDULED)


def sources(request: Request) -> HttpResponse:
    found, state, asked = _found(request.GET), request.GET.get("state", ""), live_ids(request)
    page = page_of(request, source_list.in_state(found, state))
    shown = source_list.with_figures(list(page) if asked is None else [row for row in found if row.source.pk in asked])
    context = {
        "page": page,
        "rows": [_row(request, row) for row in shown],
        "ids": [row.source.pk for row in shown],
        "counts": {name: len(source_list.in_state(found, name)) for name in _TILES},
        "state": state if state in _TILES else "",
        "has_any": bool(found) or source_list.collected_sources().exists(),
        "groups": source_list.group_names(),
        "orders": source_list.ORDERS,
        "priorities": {number: priority_name(number) for number in PRIORITIES},
        "frequencies": FREQUENCIES,
    }
    return live_page(request, "sources/list.html", context)


def _row(request: Request, row: Listed) -> dict[str, object]:
    health = row.health
    return {
        "listed": row,
        "id": str(row.source.pk),  # as a number, it would be localised at each of its uses
        "badge": health_badge(health),
        "priority": priority_name(row.source.priority),
        "may_edit": may_edit(request.user, row.source.owner_id, "sources"),
        "reason": next(iter(health.field_notes or health.notes), None) if health.needs_attention else None,
    }


@needs("download")
def export(request: Request) -> HttpResponse:
    return exported([row.source for row in matching(request.GET)])


def matching(query: QueryDict) -> list[Listed]:
    return source_list.in_state(_found(query), query.get("state", ""))


def _found(query: QueryDict) -> list[Listed]:
    return source_list.list_sources(query.get("q", ""), storable(query.get("group", "")), query.get("order", ""))
