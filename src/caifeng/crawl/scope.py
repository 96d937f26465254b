"""Which addresses belong to a source, and which of those a run leaves alone."""

import re
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from urllib.parse import unquote, urlsplit

from caifeng.crawl.frontier import Link
from caifeng.crawl.options import Options
from caifeng.extract.links import anchors, is_label, web_address
from caifeng.extract.page import ParsedPage
from caifeng.limits import Limits
from caifeng.records import Note
from caifeng.urls import is_route, site_of

_INDEX = re.compile(r"(?i)(?:^|(?<=/))(?:index|default|main|home|list)\.\w{3,5}$")
_ROOT = re.compile(r"(?i)/?(?:(?:index|default|main|home)\.\w{3,5})?")


@dataclass(frozen=True, slots=True)
class Scope:
    sites: list[str]
    folder: str | None  # "/" for a whole site; None for a column that has no folder of its own

    def on_site(self, url: str) -> bool:
        return site_of(url) in self.sites

    def holds_file(self, url: str) -> bool:
        """Sites often keep their files on a host under their own, as in `files.example.org`."""
        return any(f".{site_of(url)}".endswith(f".{site}") for site in self.sites)

    def covers(self, url: str) -> bool:
        if self.folder is None or not self.on_site(url):
            return False
        return self.folder == "/" or f"{unquote(urlsplit(url).path)}/".startswith(self.folder)


def scope_from(typed: str, page: ParsedPage, kind: str) -> Scope:
    """A home page means its whole site; any other address means what lies under it."""
    url = page.url or typed
    sites = list(dict.fromkeys((site_of(typed), site_of(url))))
    if is_root(typed):
        return Scope(sites, "/")
    # A section's own address often redirects to its first column.
    outer = Scope(sites, _folder(typed if "://" in typed else f"//{typed}"))
    section = outer if outer.covers(url) else Scope(sites, _folder(url))
    if kind == "article" or (section.folder == "/" and not is_root(url)):
        section = Scope(sites, None)
    return Scope(sites, "/") if kind != "list" and _is_home_of_more_than(section, page) else section


def is_root(url: str) -> bool:
    parts = urlsplit(url if "://" in url else f"//{url}")
    return not parts.query and not is_route(parts.fragment) and bool(_ROOT.fullmatch(parts.path))


def _folder(url: str) -> str | None:
    parts = urlsplit(url)
    if parts.query or is_route(parts.fragment):
        return None
    # `/news/index.html`, `/news.htm` and `/news` all keep their further pages in `/news/`.
    return re.sub(r"\.\w{3,5}$", "", _INDEX.sub("", unquote(parts.path))).rstrip("/") + "/"


def _is_home_of_more_than(section: Scope, page: ParsedPage) -> bool:
    """A home page at `/portal/` calls itself 首页, and most of its site lies outside that folder."""
    links = [(url, anchor) for anchor in anchors(page) if (url := web_address(page, anchor.href))]
    own = [(url, anchor) for url, anchor in links if section.on_site(url)]
    here = _INDEX.sub("", page.url or "")
    homes = [_INDEX.sub("", url) for url, anchor in own if is_label(anchor.label, "home")]
    return homes[:1] == [here] and sum(section.covers(url) for url, _ in own) < len(own) / 2


def reason_to_skip(link: Link, options: Options, limits: Limits) -> Note | None:
    if link.role == "start" or (link.role == "service" and not link.depth):
        return None
    # Even a short look takes one more step when a list's own page held no rows.
    if options.only and link.role not in options.only and not (link.role == "next" and link.idle == 1):
        return Note("page.not_asked")
    if is_excluded(link, options):
        return Note("page.excluded")
    if link.role == "row" and not is_included(link, options):
        return Note("page.not_included")
    if is_too_old(link.date, options):
        return Note("page.too_old")
    if options.depth is not None and link.depth > options.depth:
        return Note("page.too_deep")
    if trap := _trap(link, limits):
        return Note("page.trap", {"name": trap, "value": getattr(limits, trap)})
    return None


def is_too_old(day: date | None, options: Options) -> bool:
    return day is not None and options.since is not None and day.toordinal() < options.since.toordinal()


def is_excluded(link: Link, options: Options) -> bool:
    return bool(options.exclude) and _matches_any(link, options.exclude)


def is_included(link: Link, options: Options) -> bool:
    return not options.include or _matches_any(link, options.include)


def _matches_any(link: Link, patterns: list[str]) -> bool:
    # A column's pages are read even so, or its articles would be met elsewhere and not known for its own.
    texts = (unquote(link.url).lower(), link.column_name.lower() if link.role == "row" else "")
    return any(_matches(text, unquote(pattern).lower()) for pattern in patterns for text in texts)


def _matches(text: str, pattern: str) -> bool:
    """Whether the text holds the pattern, in which `*` stands for anything."""
    position = 0
    for part in pattern.split("*"):
        if (position := text.find(part, position)) < 0:
            return False
        position += len(part)
    return True


def _trap(link: Link, limits: Limits) -> str | None:
    segments = [segment for segment in urlsplit(link.url).path.split("/") if segment]
    measured = {
        "url_length": len(link.url),
        "path_segments": len(segments),
        # Digits may repeat: /2011/11/11/11.html is a date and an id.
        "segment_repeats": max((len(list(run)) for name, run in groupby(segments) if not name.isdigit()), default=0),
        "hops": link.hops,
    }
    return next((name for name, value in measured.items() if value > getattr(limits, name)), None)
