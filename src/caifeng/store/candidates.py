"""Reviewing the sites that searches and links have turned up."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from django.db import transaction
from django.db.models import QuerySet, Sum

from caifeng.crawl.web_search import SCHEME
from caifeng.records import Problem
from caifeng.store.models import Record, Source, User
from caifeng.store.models.candidates import Lead, Rejection
from caifeng.store.queue import options_for, queue_run
from caifeng.store.schedules import Frequency, schedule_simply
from caifeng.store.sources import display_name, save_source
from caifeng.store.web_searches import searches
from caifeng.tables.site_list import SiteEntry
from caifeng.urls import origin_of, page_key, site_of, spellings, typed_address

_SAMPLES = 3


@dataclass(frozen=True, slots=True)
class Candidate:
    site: str
    home: str
    hits: int
    links: int
    found_by: list[str]  # the names of the searches and sites that lead to it
    samples: list[Lead]


def _leads(source: Source | None = None, origin: str = "") -> QuerySet[Lead]:
    leads = Lead.objects.filter(source=source) if source else Lead.objects.all()
    return leads.filter(is_hit=origin == "searches") if origin else leads


def ranked_sites(source: Source | None = None, origin: str = "") -> list[str]:
    """Those that await review, best first. `origin` is `searches` or `links`."""
    collected = {site_of(url) for url in Source.objects.values_list("url", flat=True) if not url.startswith(SCHEME)}
    leads = _leads(source, origin).exclude(site__in=Rejection.objects.values("site"))
    ranked = leads.values("site").annotate(score=Sum("weight")).order_by("-score", "site")
    return [row["site"] for row in ranked if row["site"] not in collected]


def candidates(sites: Sequence[str], source: Source | None = None, origin: str = "") -> list[Candidate]:
    leads = _leads(source, origin).filter(site__in=sites)
    by_site: dict[str, list[Lead]] = defaultdict(list)
    for lead in leads.order_by("-weight", "id"):
        by_site[lead.site].append(lead)
    finders = Source.objects.filter(pk__in=leads.values("source")).in_bulk()
    return [_candidate(site, by_site[site], finders) for site in sites if by_site[site]]


def _candidate(site: str, leads: list[Lead], finders: dict[int, Source]) -> Candidate:
    """A page that several searches found is shown and counted once."""
    pages: dict[str, Lead] = {}
    for lead in leads:
        pages.setdefault(lead.key, lead)
    hits = len({lead.key for lead in leads if lead.is_hit})
    links = sum(not lead.is_hit for lead in leads)
    found_by = [display_name(finders[pk]) for pk, _ in Counter(lead.source_id for lead in leads).most_common()]
    return Candidate(site, f"{origin_of(leads[0].url)}/", hits, links, found_by, list(pages.values())[:_SAMPLES])


def _best_lead(name: str) -> Lead:
    site = site_of(typed_address(name) or name)
    if lead := Lead.objects.filter(site=site).select_related("source").order_by("-weight", "id").first():
        return lead
    raise Problem("review.no_such_site", site=name)


@transaction.atomic
def accept(name: str, frequency: Frequency, user: User | None = None, group: str = "") -> Source:
    """`name` is a site, or the address of one of its pages to collect from there alone. Its first run is queued."""
    lead, typed = _best_lead(name), typed_address(name) or ""
    url = typed if "://" in typed else f"{origin_of(lead.url)}/{typed.partition('/')[2]}"
    if not (source := Source.objects.filter(key=page_key(url)).first()):
        source = save_source(SiteEntry(url, group=group), owner=user, is_demo=lead.source.is_demo)
        _inherit_leave(source, lead.source)
    _lift_rejection(lead.site)
    schedule_simply([source], frequency, user)
    queue_run(source)
    return source


def _inherit_leave(source: Source, finder: Source) -> None:
    """A private host stays out of reach, unless the operator had opened that very host for what found it."""
    options = options_for(finder)
    if options.own_host and urlsplit(source.url).hostname == urlsplit(spellings(finder.url)[0]).hostname:
        source.options, source.own_address = {"own_host": True, "delay": options.delay}, source.url
        source.save(update_fields=["options", "own_address"])


@transaction.atomic
def reject(name: str) -> str:
    """No search reads the site again. What searches have already taken from it stays: see `records_found_on`."""
    site = _best_lead(name).site
    Rejection.objects.get_or_create(site=site)
    return site


def records_found_on(sites: Sequence[str]) -> QuerySet[Record]:
    """A search files each result under its site."""
    return Record.objects.filter(source__in=searches(), column__in=sites, kind="news", deleted=None)


@transaction.atomic
def take_back(name: str) -> str:
    site = site_of(typed_address(name) or name)
    if not _lift_rejection(site):
        raise Problem("review.not_rejected", site=name)
    return site


def _lift_rejection(site: str) -> bool:
    return bool(Rejection.objects.filter(site=site).delete()[0])
