"""What the parts of one run share."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime
from typing import TYPE_CHECKING, Any, Self
from zoneinfo import ZoneInfo

from caifeng.crawl.agenda import Agenda
from caifeng.crawl.chosen import Chosen
from caifeng.crawl.frontier import Entry, Frontier, Link
from caifeng.crawl.options import Options, Settings, Target
from caifeng.crawl.site import Site
from caifeng.crawl.web_search import WebSearch
from caifeng.crawl.wrapping import load_wrappers
from caifeng.extract.page import ParsedPage
from caifeng.limits import Limits
from caifeng.records import Problem
from caifeng.text.focus import Focus
from caifeng.urls import digest

if TYPE_CHECKING:
    from caifeng.wrappers import Wrapper


@dataclass(frozen=True, slots=True)
class Work:
    target: Target
    options: Options
    settings: Settings
    site: Site
    agenda: Agenda
    frontier: Frontier
    wrappers: dict[str, "Wrapper"]
    focus: Focus | None
    chosen: Chosen
    search: WebSearch | None
    began: datetime = field(default_factory=lambda: datetime.now(UTC))  # the run, which may since have been resumed

    @classmethod
    def start(
        cls,
        target: Target,
        options: Options,
        settings: Settings,
        frontier: Frontier,
        entries: Iterable[Entry] = (),
        learned: dict[str, Any] | None = None,
    ) -> Self:
        search = WebSearch.at(target.url)
        site, agenda = Site.from_data(learned or {}, "" if search else target.name), Agenda(entries, target.strategy)
        focus = Focus(**target.focus) if target.focus else None
        wrappers = load_wrappers(target.wrappers, settings.limits)
        return cls(target, options, settings, site, agenda, frontier, wrappers, focus, Chosen(options.columns), search)

    @property
    def today(self) -> date:
        return self.began.astimezone(ZoneInfo(self.target.zone)).date()

    @property
    def limits(self) -> Limits:
        return self.settings.limits

    def is_fresh(self, entry: Entry) -> bool:
        """Whether the entry's archived page is as the site gave it in this run."""
        is_fetched = entry.fetched is not None and entry.fetched >= self.began
        is_unreadable = entry.reason is not None and entry.reason.code in ("page.blank", "page.no_article")
        return is_fetched and entry.is_archived_page and (entry.state in ("stored", "unchanged") or is_unreadable)

    def is_on_site(self, url: str) -> bool:
        return self.site.scope is not None and self.site.scope.on_site(url)

    def may_fetch(self, link: Link, url: str) -> bool:
        scope = self.site.scope
        # A step's address and a row's JSON are the site's own calls, wherever it keeps them.
        if link.role == "start" or link.step or link.detail or scope is None or scope.on_site(url):
            return True
        if link.role == "service" and not link.depth:  # the source's own address
            return True
        if link.role in ("attachment", "map", "service") and scope.holds_file(url):
            return True
        return self.options.outside and link.role in ("row", "teaser", "part", "attachment", "map", "service")

    def offer(self, links: Iterable[Link]) -> None:
        links = filter(self.chosen.admits, links) if self.chosen else links
        for link in map(self._scored, links) if self.focus else links:
            if not link.content:
                self.agenda.offer(link)
                continue
            entry = self.agenda.offer(replace(link, content=None, detail=None, is_carried=True))
            if entry.link.is_carried and self.archive(entry, link.content.encode(errors="replace"), link.url):
                self.agenda.queue(entry)

    def _scored(self, link: Link) -> Link:
        """A link comes with its page's score."""
        return replace(link, score=self.focus.link(link.label, link.url, link.score)) if self.focus else link

    def archive(self, entry: Entry, content: bytes, address: str) -> bool:
        """Returns whether the content is new."""
        known, entry.digest, entry.address = entry.digest, digest(content), address
        if entry.digest != known or entry.is_expired:
            self.agenda.batch.contents[entry.key], entry.is_expired = content, False
        return entry.digest != known

    def settle_unarchived(self, entry: Entry, content: bytes) -> None:
        """For what is read for its links alone."""
        known, entry.digest = entry.digest, digest(content)
        self.agenda.settle(entry, "unchanged" if entry.digest == known else "stored")

    async def archived(self, entry: Entry) -> bytes:
        pending = self.agenda.batch.contents.get(entry.key)
        return await self.frontier.archived(entry.key) if pending is None else pending

    async def archived_page(self, entry: Entry) -> ParsedPage:
        return self.parse(await self.archived(entry), entry.address)

    def parse(self, content: bytes | str, url: str | None) -> ParsedPage:
        try:
            return ParsedPage(content, url, self.limits)
        except Problem as problem:
            raise Problem("page.limit", **problem.note.values) from problem

    def keep_site(self) -> None:
        self.agenda.batch.learned = self.site.to_data()
