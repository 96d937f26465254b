"""A source's archived pages, sorted by their addresses into those that are likely to share a template."""

import re
from collections import defaultdict
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from django.db.models import Exists, OuterRef, Q, QuerySet

from caifeng.limits import Limits
from caifeng.store.models import Archive, Page
from caifeng.store.pages import archived_content
from caifeng.urls import page_key, typed_address
from caifeng.wrappers.region import Region

_KINDS = ("other", "article", "list", "home")
_MOST_OF_A_KIND = 1000


@dataclass(frozen=True, slots=True)
class HeldPage:
    key: str
    url: str
    label: str  # of the link that led to it
    kind: str
    is_listed: bool  # a list's row led to it, so it may only look like a list itself

    @property
    def path(self) -> str:
        parts = urlsplit(self.url)
        return unquote(parts.path + "?" * bool(parts.query) + parts.query)

    @property
    def shelf(self) -> tuple[object, ...]:
        parts = urlsplit(self.url)
        *folders, name = re.sub(r"\d+", "0", parts.path).split("/")
        if self.kind == "home" or (self.kind == "list" and not self.is_listed):
            return self.kind, parts.netloc, *folders[:2]
        return parts.netloc, *folders[:2], len(folders), name if parts.query else "0" in name


def shelves(source_id: int) -> list[list[HeldPage]]:
    """The fullest first. Of a large source, only the pages that were met last."""
    found = defaultdict(list)
    for kind in _KINDS:
        for page in reversed(_held(_archived(source_id).filter(kind=kind).order_by("-id")[:_MOST_OF_A_KIND])):
            found[page.shelf].append(page)
    return sorted(map(_usual_first, found.values()), key=len, reverse=True)


def is_of_lists(shelf: list[HeldPage]) -> bool:
    return 2 * sum(page.kind == "list" for page in shelf) > len(shelf)


def _usual_first(shelf: list[HeldPage]) -> list[HeldPage]:
    has_lists = is_of_lists(shelf)
    return sorted(shelf, key=lambda page: (page.kind == "list") != has_lists)


def pages_like(source_id: int, page: HeldPage) -> tuple[list[HeldPage], list[HeldPage]]:
    """Its own shelf, and then all the others' pages."""
    held = [other for shelf in shelves(source_id) for other in shelf]
    alike = [other for other in held if other.shelf == page.shelf]
    return alike if page in alike else [page, *alike], [other for other in held if other.shelf != page.shelf]


def held_page(source_id: int, key: str) -> HeldPage | None:
    return next(iter(_held(_archived(source_id).filter(key=key))), None)


def find_pages(source_id: int, words: str, count: int = 30) -> list[HeldPage]:
    """By address, or by the text of the link to them."""
    wanted = Q(url__icontains=words) | Q(trail__link__label__icontains=words)
    if address := typed_address(words):
        wanted |= Q(key=page_key(address))
    return _held(_archived(source_id).filter(wanted).order_by("id")[:count])


def open_page(source_id: int, page: HeldPage, limits: Limits) -> Region:
    return Region.of(archived_content(source_id, page.key), page.url, limits)


def _archived(source_id: int) -> QuerySet[Page]:
    """Those that failed too: a catalogue's page holds no article, and counts as blank until it is taught."""
    copies = Archive.objects.filter(source_id=source_id, key=OuterRef("key"))
    return Page.objects.filter(Exists(copies), source_id=source_id, kind__in=_KINDS)


def _held(pages: QuerySet[Page]) -> list[HeldPage]:
    return [
        HeldPage(key, trail.get("address") or url, link.get("label", ""), kind, link["role"] in ("row", "teaser"))
        for key, url, kind, trail in pages.values_list("key", "url", "kind", "trail")
        for link in [trail["link"]]
    ]
