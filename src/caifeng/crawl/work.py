"""What the parts of one run share."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from caifeng.crawl.agenda import Agenda
from caifeng.crawl.frontier import Entry, Frontier, Link
from caifeng.crawl.options import Options, Settings, Target
from caifeng.crawl.site import Site
from caifeng.extract.page import ParsedPage
from caifeng.limits import Limits
from caifeng.records import Problem
from caifeng.urls import digest


@dataclass(frozen=True, slots=True)
class Work:
    target: Target
    options: Options
    settings: Settings
    site: Site
    agenda: Agenda
    frontier: Frontier

    @property
    def limits(self) -> Limits:
        return self.settings.limits

    def is_on_site(self, url: str) -> bool:
        return self.site.scope is not None and self.site.scope.on_site(url)

    def may_fetch(self, link: Link, url: str) -> bool:
        scope = self.site.scope
        # A step's address and a row's JSON are the site's own calls, wherever it keeps them.
        if link.role == "start" or link.step or link.detail or scope is None or scope.on_site(url):
            return True
        if link.role == "attachment" and scope.holds_file(url):
            return True
        return self.options.outside and link.role in ("row", "teaser", "part", "attachment")

    def offer(self, links: Iterable[Link]) -> None:
        for link in links:
            if not link.content:
                self.agenda.offer(link)
                continue
            entry = self.agenda.offer(replace(link, content=None, detail=None, is_carried=True))
            if entry.link.is_carried and self.archive(entry, link.content.encode(errors="replace"), link.url):
                self.agenda.queue(entry)

    def archive(self, entry: Entry, content: bytes, address: str) -> bool:
        """Returns whether the content is new."""
        known, entry.digest, entry.address = entry.digest, digest(content), address
        if entry.digest != known:
            self.agenda.batch.contents[entry.key] = content
        return entry.digest != known

    def settle_unarchived(self, entry: Entry, content: bytes) -> None:
        """For what is read for its links alone."""
        known, entry.digest = entry.digest, digest(content)
        self.agenda.settle(entry, "unchanged" if entry.digest == known else "stored")

    async def archived(self, entry: Entry) -> bytes:
        pending = self.agenda.batch.contents.get(entry.key)
        return await self.frontier.archived(entry.key) if pending is None else pending

    def parse(self, content: bytes | str, url: str | None) -> ParsedPage:
        try:
            return ParsedPage(content, url, self.limits)
        except Problem as problem:
            raise Problem("page.limit", **problem.note.values) from problem

    def keep_site(self) -> None:
        self.agenda.batch.learned = self.site.to_data()
