"""A filter's records, as a list or a table."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from caifeng.store.access import editable
from caifeng.store.browsing import ORDERS, Browser, Stretch
from caifeng.store.contents import ITEM_VALUE, shown_values
from caifeng.store.downloads import FORMATS
from caifeng.store.facets import Facets, facets_at_hand, facets_of
from caifeng.store.models import Record, Topic
from caifeng.tables.export.fields import worded
from caifeng.web.filtering import Filtering
from caifeng.web.pages import Request
from caifeng.web.rows import Row, cells_of, label_of, rows_of
from caifeng.web.views.records.choices import choices_of
from caifeng.web.words import language, t

_PAGE_SIZE = 20
_COLUMNS = {
    "news": ("published", "column", "credit", "author"),
    "activity": ("start", "type", "place", "presenters", "organizers"),
    "map": ("region", "year", "scale", "publisher", "format"),
    "profile": ("city", "founded", "area_m2", "collection_size", "staff_count"),
}


def records(request: Request) -> HttpResponse:
    filtering = Filtering(request)
    wanted, order = filtering.wanted, request.GET.get("order", "")
    browser = Browser(wanted, order)
    stretch = _stretch(request, browser)
    rows = rows_of(stretch.ids, request.user, wanted.words)
    context = {
        "rows": rows,
        "is_store_empty": not rows and not Record.objects.filter(deleted=None).exists(),
        "table": _table(rows) if request.GET.get("view") == "table" else None,
        "previous": filtering.link(before=stretch.start) if stretch.start else "",
        "next": "" if stretch.is_last else filtering.link(at=stretch.end),
        "places": (stretch.start + 1, stretch.end),
        "formats": [(name, worded("download", name, language())) for name in FORMATS],
        "topics": _own_topics(request),
    }
    context |= _counted(filtering, facets_at_hand(wanted), browser) | _controls(request, filtering, browser)
    return render(request, "records/list.html", context)


def counts(request: Request) -> HttpResponse:
    """For a list that didn't wait for them."""
    filtering = Filtering(request, path=reverse("records"))
    return render(request, "records/counts.html", _counted(filtering, facets_of(filtering.wanted)))


def _stretch(request: Request, browser: Browser) -> Stretch:
    at, before = (int(n) if (n := request.GET.get(name, "")[:9]).isdecimal() else 0 for name in ("at", "before"))
    is_folded = not request.GET.get("reprints")
    stretch = browser.before(before, _PAGE_SIZE, is_folded) if before else browser.after(at, _PAGE_SIZE, is_folded)
    # Its last rows may have been deleted since the link was made.
    return stretch if stretch.ids or not stretch.start else browser.after(0, _PAGE_SIZE, is_folded)


def _counted(filtering: Filtering, facets: Facets | None, browser: Browser | None = None) -> dict[str, Any]:
    total = browser.total if browser and browser.total is not None else facets.total if facets else None
    if total is None:
        found = t("browse.at_least", count=f"{browser.at_least if browser else 0:,}")
    else:
        found = t("browse.found_one" if total == 1 else "browse.found", count=f"{total:,}")
    return {"filtering": filtering, "found": found, "facets": choices_of(facets, filtering) if facets else None}


def _controls(request: Request, filtering: Filtering, browser: Browser) -> dict[str, Any]:
    asked = request.GET.get("order", "")
    order = asked if asked in ORDERS else "best" if browser.is_ranked else "newest"
    can_rank = browser.is_ranked or (bool(filtering.wanted.words) and asked in ORDERS)
    names = [*["best"] * can_rank, "newest", "oldest", *["held"] * filtering.wanted.asks_for_events]
    is_unfolded = bool(request.GET.get("reprints"))
    return {
        "order": order,
        "orders": [(name, filtering.link(order=None if name == "best" else name)) for name in names],
        "as_list": filtering.link(view=None),
        "as_table": filtering.link(view="table"),
        "is_unfolded": is_unfolded,
        "refolded": filtering.link(reprints=None if is_unfolded else 1),
        "beside_words": filtering.pairs_without("q"),
        "beside_days": filtering.pairs_without("days", "since", "until", "held_since", "held_until"),
    }


def _table(rows: list[Row]) -> dict[str, Any]:
    """One kind of record shows its own fields, and a mixture what they all have."""
    kinds = {row.kind for row in rows}
    if kinds == {"item"}:
        names = tuple(dict.fromkeys(name for row in rows for name in _item_fields(row.record)))
    else:
        names = _COLUMNS.get(kinds.pop() if len(kinds) == 1 else "", ("published", "column"))
    return {"labels": list(map(label_of, names)), "lines": [(row, cells_of(row.record, names)) for row in rows]}


def _item_fields(item: Record) -> list[str]:
    """Without the one that its title repeats."""
    values = shown_values(item)
    return [name for name in values if name.startswith(ITEM_VALUE) and values[name] != item.title]


def _own_topics(request: Request) -> list[tuple[int, str]]:
    return list(editable(request.user, Topic, "topics").order_by("name").values_list("id", "name"))
