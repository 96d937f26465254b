"""Noting the other sites that a run has come across."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress

from caifeng.crawl.frontier import Entry
from caifeng.crawl.reasons import FILTERED
from caifeng.crawl.web_search import WebSearch
from caifeng.extract.links import anchors, web_address
from caifeng.extract.page import ParsedPage
from caifeng.extract.vocabulary import load
from caifeng.records import Problem
from caifeng.store.models import Page, Run, Source
from caifeng.store.models.candidates import Lead
from caifeng.store.pages import archived_content, load_entries, upsert
from caifeng.store.values import storable
from caifeng.urls import page_key, site_of

# A page that was read and is about the search says most. One engine's word for an unread page says less.
_READ, _UNREAD, _HOME_LINK, _ROW = 4.0, 2.0, 1.0, 0.5
_LINKS_A_SITE = 3  # or a site that is reprinted every day would outrank all else
_HOME_LINKS = 500
_GONE = ("page.dead", "page.error_page", "page.unknown_host", "page.refused", "page.bad_address")


def note_leads(run: Run) -> int:
    """Returns how many sites a search has found that it had not found before."""
    source = run.source
    search = WebSearch.at(source.url)
    leads = _hits(search, run) if search else _few_a_site([*_home_links(source), *_outside_rows(run)], source)
    kept = {lead.key: lead for lead in leads if _may_be_offered(lead.site)}
    for lead in kept.values():
        lead.source = source
    new_sites = {lead.site for lead in kept.values() if lead.is_hit}
    if new_sites:
        new_sites -= set(Lead.objects.filter(source=source).values_list("site", flat=True))
    upsert(Lead, list(kept.values()), ["title", "snippet", "weight"])
    return len(new_sites)


def _lead(url: str, title: str, weight: float, snippet: str = "", is_hit: bool = False) -> Lead:
    texts = {"url": storable(url), "title": storable(title), "snippet": storable(snippet)}
    return Lead(key=page_key(url), site=site_of(url), weight=weight, is_hit=is_hit, **texts)


def _may_be_offered(site: str) -> bool:
    return 0 < len(site) <= 255 and not f".{site}".endswith(tuple(f".{s}" for s in load("engines")["no_candidates"]))


def _hits(search: WebSearch, run: Run) -> Iterator[Lead]:
    """One lead for each real page, whichever engines and redirects gave it."""
    entries = {entry.key: entry for entry in load_entries(run.source_id, run.pk)}
    leads: dict[str, Lead] = {}
    engines: dict[str, set[str]] = defaultdict(set)
    for answer in (entry for entry in entries.values() if entry.in_run and entry.is_list_page):
        for url, title, snippet in answer.facts.get("hits", ()):
            entry = _landing(entries, url)
            if entry and (weight := _weight(entry, search.query.is_met_by(title, snippet))):
                lead = _lead(entry.address or entry.link.url, title, weight, snippet, is_hit=True)
                leads.setdefault(lead.key, lead)
                engines[lead.key].add(answer.facts["name"])
    for key, lead in leads.items():
        lead.weight += len(engines[key]) - 1
        yield lead


def _landing(entries: dict[str, Entry], url: str) -> Entry | None:
    entry = entries.get(page_key(url))
    if entry and entry.reason and entry.reason.code == "page.redirected":
        return entries.get(entry.facts.get("same_as", ""))
    return entry


def _weight(entry: Entry, looks_relevant: bool) -> float:
    code = entry.reason.code if entry.reason else ""
    if code in FILTERED or code in _GONE:
        return 0
    return _READ if entry.address else _UNREAD * looks_relevant


def _home_links(source: Source) -> list[Lead]:
    start = Page.objects.filter(source=source, key=page_key(source.url), kind__in=("home", "list", "other")).first()
    if start and (address := start.trail.get("address")):
        with suppress(Problem):  # a limit has been lowered since it was read
            page = ParsedPage(archived_content(source.pk, start.key), address)
            outward = (anchor for anchor in anchors(page) if anchor.href.startswith(("http", "//")))
            links = [(url, anchor) for anchor in outward if (url := web_address(page, anchor.href))]
            others = [(url, anchor) for url, anchor in links if site_of(url) != site_of(address)]
            return [_lead(url, anchor.label, _HOME_LINK) for url, anchor in others[:_HOME_LINKS]]
    return []


def _outside_rows(run: Run) -> Iterator[Lead]:
    pages = Page.objects.filter(source_id=run.source_id, run=run, state="skipped", trail__reason__0="page.outside")
    for url, trail in pages.order_by("id").values_list("url", "trail").iterator():
        yield _lead(url, trail["link"].get("label", ""), _ROW)


def _few_a_site(leads: Iterable[Lead], source: Source) -> Iterator[Lead]:
    held: dict[str, set[str]] = defaultdict(set)
    for site, key in Lead.objects.filter(source=source).values_list("site", "key"):
        held[site].add(key)
    for lead in leads:
        if (
            lead.site != site_of(source.url)
            and lead.key not in held[lead.site]
            and len(held[lead.site]) < _LINKS_A_SITE
        ):
            held[lead.site].add(lead.key)
            yield lead
