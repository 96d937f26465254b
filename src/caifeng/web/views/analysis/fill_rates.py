"""How many records have each field."""

from collections.abc import Iterator

from django.http import HttpResponse
from django.utils.html import format_html_join

from caifeng.store import fill_rates as service
from caifeng.store.sources import source_names
from caifeng.web.charts import records_link
from caifeng.web.filtering import Filtering
from caifeng.web.pages import Request, page_of
from caifeng.web.views.analysis.frame import page
from caifeng.web.words import t

_CELL = '<td class="figure rate" style="--share: {}%" title="{} / {}">{}%</td>'


def fill_rates(request: Request) -> HttpResponse:
    filtering = Filtering(request)
    asked = "activity" if filtering.wanted.types or filtering.wanted.held else request.GET.get("kind")
    kind = next((kind for kind in service.RATED_KINDS if kind == asked), "news")
    counted, fields = service.fill_rates(filtering.wanted, kind), service.rated_fields(kind)
    fillings, link = counted.value, records_link(filtering.parts)
    shown, names = page_of(request, [pk for pk in fillings if pk]), source_names()
    heads = [(None, t("sheet.all_sources"), link(kind=kind))]
    heads += [(pk, names.get(pk, ""), link(kind=kind, source=pk)) for pk in shown]
    context = {
        "counted": counted,
        "kind": kind,
        "kinds": service.RATED_KINDS,
        "fields": fields,
        "page": shown,
        "rows": [
            (name, address, fillings[pk].records, format_html_join("", _CELL, _cells(fillings[pk], fields)))
            for pk, name, address in heads
            if fillings[pk].records
        ],
    }
    return page(request, "analysis/fill_rates.html", filtering, context)


def _cells(filling: service.Filling, fields: list[str]) -> Iterator[tuple[int, int, int, int]]:
    for name in fields:
        stated = filling.stated[name]
        share = round(100 * stated / filling.records)
        share = min(max(share, stated > 0), 100 - (stated < filling.records))  # 0 is none, and 100 is all
        yield share, stated, filling.records, share
