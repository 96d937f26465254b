"""The page of sites that await review, and what is done on it."""

from collections import Counter

from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from caifeng.extract.links import is_file
from caifeng.store.access import editable_records, may_edit
from caifeng.store.audit import audit
from caifeng.store.candidates import accept, candidates, ranked_sites, records_found_on, reject, take_back
from caifeng.store.filter_query import ids_in
from caifeng.store.health import health_of
from caifeng.store.models import Source
from caifeng.store.queue import queue_run
from caifeng.store.rejections import rejections
from caifeng.store.schedules import schedule_simply
from caifeng.store.sources import display_name
from caifeng.store.trash import delete_records
from caifeng.store.web_searches import save_search, searches
from caifeng.web.pages import Request, back, needs, page_of, tell
from caifeng.web.views.discover.forms import SearchForm
from caifeng.web.views.sources.shared import health_badge, live_page

_ORIGINS = ("searches", "links")
_SITES = 20
_SEARCHES = 12


def discover(request: Request, form: SearchForm | None = None) -> HttpResponse:
    source = Source.objects.filter(pk__in=ids_in(request.GET.getlist("source"))).first()
    origin = origin if (origin := request.GET.get("origin", "")) in _ORIGINS else ""
    page = page_of(request, ranked_sites(source, origin), _SITES)
    recent = list(searches()[:_SEARCHES])
    health = health_of([*recent, source] if source else recent)
    found = candidates(list(page), source, origin)
    context = {
        "form": form or SearchForm(),
        "page": page,
        "candidates": found,
        "files": {lead.url for each in found for lead in each.samples if is_file(lead.url)},
        "origins": _ORIGINS,
        "origin": origin,
        "chosen": source and {"pk": source.pk, "name": display_name(source), "health": health[source.pk]},
        "searches": [(each, display_name(each), health_badge(health[each.pk])) for each in recent],
        "is_searching": any(health[each.pk].is_active for each in recent),
    }
    return live_page(request, "discover/review.html", context)


@require_POST
@needs("sources")
def search(request: Request) -> HttpResponse:
    form = SearchForm(request.POST)
    if form.is_valid():
        with form.showing_problems():
            source = save_search(form.search, request.user)
            if may_edit(request.user, source.owner_id, "sources"):  # someone else may have made the same search
                _start(request, source, form)
            return redirect(f"{reverse('discover')}?source={source.pk}")
    return discover(request, form)


def _start(request: Request, source: Source, form: SearchForm) -> None:
    if every := form.cleaned_data["every"]:
        schedule_simply([source], every, request.user)
    queue_run(source)
    audit(request.user, "review.did_search", words=source.name)


@require_POST
@needs("sources")
def decide(request: Request) -> HttpResponse:
    name = request.POST.get("site", "")
    match act := request.POST.get("act"):
        case "accept":
            site, done = accept(name, "daily", request.user).url, "review.accepted_in_web"
        case "reject":
            site, done = reject(name), "review.rejected"
        case "take_back":
            site, done = take_back(name), "review.taken_back"
        case "clear":
            return _clear(request, name)
        case _:
            raise BadRequest
    audit(request.user, f"review.did_{act}", site=site)
    tell(request, done, site=site)
    if act == "reject" and (count := records_found_on([site]).count()):
        tell(request, "review.still_held", count=count)
    return back(request, "discover")


def rejected(request: Request) -> HttpResponse:
    page = page_of(request, rejections())
    found = editable_records(request.user) & records_found_on([rejection.site for rejection in page])
    counts = Counter(found.values_list("column", flat=True))
    rows = [(rejection, counts[rejection.site]) for rejection in page]
    return render(request, "discover/rejected.html", {"page": page, "rows": rows})


def _clear(request: Request, site: str) -> HttpResponse:
    found = editable_records(request.user) & records_found_on([site])
    tell(request, "review.cleared", count=delete_records(request.user, list(found.values_list("id", flat=True))))
    return back(request, "discover-rejected")
