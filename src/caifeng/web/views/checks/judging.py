"""One record of a sample, as it was when drawn, with a verdict to give on each field."""

from collections import defaultdict

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from caifeng.store import checks
from caifeng.store.access import editable, may_edit
from caifeng.store.collecting import office_limits
from caifeng.store.contents import ITEM_VALUE
from caifeng.store.models.checks import Sampled, SpotCheck
from caifeng.store.pages import unpacked
from caifeng.web.copies import framed_copy
from caifeng.web.pages import Request
from caifeng.web.rows import heading_of
from caifeng.web.views.records.evidence import Value, marked_text, values_of
from caifeng.wrappers.region import Region
from caifeng.wrappers.teaching.copy import texts_quoted


def _sampled(among: QuerySet[SpotCheck], pk: int, number: int) -> Sampled:
    rows = Sampled.objects.select_related("spot_check").filter(spot_check__in=among)
    return get_object_or_404(rows, spot_check=pk, number=number)


def sampled(request: Request, pk: int, number: int) -> HttpResponse:
    row = _sampled(SpotCheck.objects.all(), pk, number)
    check, record = row.spot_check, checks.as_drawn(row)
    values = [value for value in values_of(record) if value.name in row.values]
    context = {
        "check": check,
        "sampled": row,
        "heading": heading_of(record),
        "values": [(value, row.verdicts.get(value.name)) for value in values],
        "title": marked_text(record, "title", values, ""),
        "body": marked_text(record, "body", values, ""),
        "places": {} if row.page is None else _places(row, values),
        "has_page": row.page is not None,
        # An item's text is only its values, and an article's title and date stand outside its text.
        "shows_page": row.page is not None and check.kind in ("item", "news"),
        "size": check.sample.count(),
        "done": check.sample.filter(is_judged=True).count(),
        "verdicts": checks.VERDICTS,
        "may_judge": may_edit(request.user, check.owner_id, "records"),
    }
    return render(request, "checks/sampled.html", context)


@require_POST
def judge(request: Request, pk: int, number: int) -> HttpResponse:
    row = _sampled(editable(request.user, SpotCheck, "records"), pk, number)
    checks.judge(request.user, row, {name: request.POST.get(f"verdict:{name}", "") for name in row.values})
    if request.htmx:  # each verdict is kept as it is given
        return HttpResponse(status=204)
    if request.POST.get("go") == "back":
        return redirect("sampled", pk, max(number - 1, 1))
    following = checks.next_unjudged(row.spot_check, number)
    return redirect("sampled", pk, following) if following not in (None, number) else redirect("spot-check", pk)


def copy(request: Request, pk: int, number: int) -> HttpResponse:
    row = get_object_or_404(Sampled, spot_check=pk, number=number, page__isnull=False)
    return framed_copy(request, _page_of(row))


def _page_of(row: Sampled) -> Region:
    return Region.of(unpacked(row.page or b""), row.url, office_limits())


def _places(row: Sampled, values: list[Value]) -> dict[int, list[int]]:
    """For each value, the texts of the archived page that it was read from."""
    page, found = _page_of(row), defaultdict[str, list[int]](list)
    for name, text, _, where, _ in row.content["evidence"]:
        found[name] += texts_quoted(page, where, text, is_whole=name == "body")
    return {value.number: found[value.name.removeprefix(ITEM_VALUE)] for value in values if not value.notice}
