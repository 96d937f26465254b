"""Clusters, which a worker finds while the page waits."""

from collections import Counter
from typing import Any
from urllib.parse import urlencode

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from caifeng.jobs.studies import find_clusters
from caifeng.store.audit import audit
from caifeng.store.clusters import MAX_RECORDS, Cluster, clusters_in, last_clustering, make_topic, start_clustering
from caifeng.store.models import Record
from caifeng.store.models.analysis import Study
from caifeng.store.ranking import shown_records
from caifeng.store.studies import trouble_with
from caifeng.store.topics import free_name
from caifeng.web.charts import over_time, sparkline, steps_over
from caifeng.web.filtering import Filtering
from caifeng.web.pages import Request, needs, page_of, tell
from caifeng.web.views.analysis.frame import page
from caifeng.web.words import t

_DETAILS = {"broad": 0.5, "usual": 1.0, "narrow": 2.0}
_A_PAGE = 12
_TYPICAL = 3


def clusters(request: Request) -> HttpResponse:
    filtering, detail = Filtering(request), _detail(request)
    study = last_clustering(filtering.query, _DETAILS[detail], request.user)
    context: dict[str, Any] = {"study": study, "detail": detail, "details": _DETAILS, "most": f"{MAX_RECORDS:,}"}
    if study:
        context |= _found(request, study) if study.answer else {"trouble": trouble_with(study)}
    return page(request, "analysis/clusters.html", filtering, context)


@require_POST
def find(request: Request) -> HttpResponse:
    """For any user: it changes nothing that the office holds."""
    study = start_clustering(Filtering(request).query, _DETAILS[_detail(request)], request.user)
    find_clusters(study.pk)
    address = _address(study)
    return HttpResponseClientRedirect(address) if request.htmx else redirect(address)


def wait(request: Request, pk: int) -> HttpResponse:
    study = Study.objects.filter(pk=pk, kind="clusters").defer("answer").first()
    is_under_way = study and not study.finished and not trouble_with(study)
    return HttpResponse(status=204) if is_under_way else HttpResponseClientRefresh()


def cluster(request: Request, pk: int, number: int) -> HttpResponse:
    study, found = _cluster(pk, number)
    wanted, steps = Filtering(request).wanted, steps_over(found.days, request.GET.get("unit"))
    members = [
        member
        for member, day in zip(found.members, found.days, strict=True)
        if not (wanted.since and wanted.until) or (day and wanted.since <= day <= wanted.until)
    ]
    shown = page_of(request, members, 30)
    records, title = shown_records(shown.object_list), t("charts.timeline")  # type: ignore[arg-type]
    context = {
        "study": study,
        "cluster": found,
        "number": number,
        "clusters_link": _address(study),
        "steps": steps,
        "chart": steps and over_time(title, steps, Counter(found.days), lambda **ends: f"?{urlencode(ends)}"),
        "wanted": wanted,
        "page": shown,
        "records": [records[member] for member in shown if member in records],
    }
    return render(request, "analysis/cluster.html", context)


@require_POST
@needs("topics")
def to_topic(request: Request, pk: int, number: int) -> HttpResponse:
    found = _cluster(pk, number)[1]
    topic = make_topic(found, free_name(found.name or t("charts.unnamed")), request.user)
    audit(request.user, "topics.did_add", name=topic.name)
    tell(request, "charts.made_topic")
    return redirect("topic", topic.pk)


def _detail(request: Request) -> str:
    return next((name for name in _DETAILS if name == request.GET.get("detail")), "usual")


def _address(study: Study) -> str:
    detail = next(name for name, value in _DETAILS.items() if value == study.question["detail"])
    return f"{reverse('clusters')}?" + "&".join(filter(None, (study.question["query"], f"detail={detail}")))


def _cluster(pk: int, number: int) -> tuple[Study, Cluster]:
    study = get_object_or_404(Study, pk=pk, kind="clusters")
    if not number or not (found := clusters_in(study, number - 1, number)):
        raise Http404
    return study, found[0]


def _found(request: Request, study: Study) -> dict[str, Any]:
    assert study.answer
    shown = page_of(request, range(len(study.answer["clusters"])), _A_PAGE)
    first = (shown.number - 1) * _A_PAGE
    found = clusters_in(study, first, first + _A_PAGE)
    typical = Record.objects.filter(pk__in=[pk for own in found for pk in own.members[:_TYPICAL]], deleted=None)
    titles = dict(typical.values_list("id", "title"))
    cards = [
        {
            "number": number,
            "cluster": own,
            "spark": sparkline([bar.count for bar in own.timeline if bar.label]),
            "typical": {pk: titles[pk] for pk in own.members[:_TYPICAL] if pk in titles},
        }
        for number, own in enumerate(found, first + 1)
    ]
    return {"page": shown, "cards": cards, "is_old": Record.objects.filter(updated__gt=study.started).exists()}
