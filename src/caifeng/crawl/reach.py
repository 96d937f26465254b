"""Getting what a page's HTML doesn't hold, the cheapest way first: its own JSON, a known call, a guess, a browser."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from caifeng.crawl.browser import Browser
from caifeng.crawl.browser.relay import Relay
from caifeng.crawl.fetcher import Fetcher
from caifeng.crawl.frontier import Entry
from caifeng.crawl.reasons import OUTCOMES
from caifeng.crawl.rendering import Rendering
from caifeng.crawl.visit import Arrival, Visitor
from caifeng.crawl.work import Work
from caifeng.extract.gaps import has_gap
from caifeng.extract.guesses import guessed_pages
from caifeng.extract.json_lists import (
    Recipe,
    detail_page,
    embedded_article,
    embedded_listing,
    first_step,
    is_stand_in,
    scripted_details,
    scripted_recipes,
)
from caifeng.extract.links import promises_articles
from caifeng.extract.lists import read_listing
from caifeng.extract.page import ParsedPage
from caifeng.extract.reading import Reading, read_page
from caifeng.records import Listing, Note, Problem, Row

_TRIED_CALLS = 4
_IDLE_RENDERS = 5  # in a row, on a weak sign alone: such a site's empty pages are simply empty


@dataclass(frozen=True, slots=True)
class Sight:
    """A page as well as it could be read."""

    arrival: Arrival
    page: ParsedPage
    reading: Reading
    shortfall: Note | None = None  # why some of it is still out of reach
    menu: list[Row] = field(default_factory=list)  # where menu items that aren't links lead


class Reach:
    def __init__(self, work: Work, visitor: Visitor, fetcher: Fetcher, browser: Browser) -> None:
        self._work = work
        self._visitor = visitor
        self._fetcher = fetcher
        self._browser = browser
        self._relay = Relay(fetcher, work.limits)
        self._idle_renders = 0

    async def complete(self, entry: Entry, sight: Sight, is_home: bool, has_rows: bool) -> Sight:
        """`has_rows` is whether a wrapper found some."""
        reading, link = sight.reading, entry.link
        if link.role == "start" and self._work.target.json_list:
            step = first_step(Recipe.stated(**self._work.target.json_list), sight.arrival.url)
            return _with_listing(sight, await self._visitor.take_step(step), keeps_own=False)
        if link.role == "hit" and reading.kind not in ("shell", "article"):
            return sight  # a search reads the one page, and none of its site
        is_cut = reading.listing is not None and reading.listing.has_more and not _goes_on(reading.listing)
        is_empty = (
            _shows_nothing(reading) and not has_rows and (link.role != "link" or reading.kind in ("shell", "article"))
        )
        if not (is_empty or is_cut):
            return sight
        if is_empty and link.role != "menu" and (html := embedded_article(sight.page, self._work.target.zone)):
            return self._of_html(entry, sight, html)
        if reading.kind == "shell" and link.row and (html := await self._by_detail_call(sight.page, link.row)):
            entry.etag = entry.modified = ""  # the shell stays the same when its article does not
            return self._of_html(entry, replace(sight, arrival=Arrival(sight.arrival.url)), html)
        if not link.row and reading.kind != "article" and (better := await self._by_plain_http(entry, sight, is_cut)):
            return better
        if is_cut or reading.kind == "shell":
            return await self._render(entry, sight, is_home, is_needed=True)
        if self._idle_renders < _IDLE_RENDERS and has_gap(sight.page):
            # Where a column or a home page was promised, an empty place is reason enough to tell the user.
            is_promised = link.role == "start" or (link.role == "menu" and promises_articles(link.label))
            return await self._render(entry, sight, is_home, is_needed=is_promised and reading.kind != "article")
        return sight

    async def list_by_browser(self, url: str) -> Listing | None:
        """All the rows that the browser can turn up, for a list whose pager has failed over plain HTTP."""
        if not self._work.options.browser or self._work.options.only:
            return None
        rendering = Rendering(self._work, url, None, False, self._visitor.take_step)
        try:
            seen = await self._browser.run(rendering.explore, self._relay)
        except Problem as problem:
            _raise_if_final(problem)
            return None
        listing = seen.reading.listing
        return replace(listing, has_more=True) if listing and seen.shortfall else listing

    async def _render(self, entry: Entry, sight: Sight, is_home: bool, is_needed: bool) -> Sight:
        try:
            rendered = await self._by_browser(entry, sight, is_home)
        except Problem as problem:
            return replace(sight, shortfall=problem.note) if is_needed else sight
        if _shows_nothing(rendered.reading) and not (rendered.menu or rendered.shortfall or is_needed):
            self._idle_renders += 1
            return sight
        self._idle_renders = 0
        return rendered

    async def _by_detail_call(self, page: ParsedPage, row: Row) -> str | None:
        for url in scripted_details(page)[:_TRIED_CALLS]:
            try:
                reply = await self._visitor.read(self._visitor.data_call(url))
                if html := detail_page(reply.body, row, self._work.target.zone, self._work.limits, is_guess=True):
                    return html
            except Problem as problem:
                _raise_if_final(problem)
        return None

    async def _by_plain_http(self, entry: Entry, sight: Sight, is_cut: bool) -> Sight | None:
        for recipe in self._recipes(entry, sight.page):
            if listing := await self._try(recipe, sight.arrival.url):
                self._remember(entry, recipe)
                return _with_listing(sight, listing)
        if (embedded := embedded_listing(sight.page, self._work.target.zone)) and _is_usable(embedded):
            sight = _with_listing(sight, embedded)
            is_cut = embedded.has_more and not _goes_on(embedded)
            if not is_cut:
                return sight
        return await self._by_guess(entry, sight) if is_cut else None

    def _recipes(self, entry: Entry, page: ParsedPage) -> Iterator[Recipe]:
        if known := self._work.site.recipes.get(entry.key):
            yield Recipe.from_data(known)
        yield from scripted_recipes(page)[:_TRIED_CALLS]

    async def _try(self, recipe: Recipe, base: str) -> Listing | None:
        try:
            listing = await self._visitor.take_step(first_step(recipe, base))
        except Problem as problem:
            _raise_if_final(problem)
            return None
        is_whole = _goes_on(listing) or not listing.has_more
        return listing if is_whole and _is_usable(listing) else None

    async def _by_guess(self, entry: Entry, sight: Sight) -> Sight | None:
        listing = sight.reading.listing
        if not (listing and listing.items):
            return None
        shown = {row.url for row in listing.items}
        for url in guessed_pages(sight.page, is_first=entry.link.role not in ("next", "page")):
            try:
                reply = await self._visitor.read(self._visitor.page_call(url))
            except Problem as problem:
                _raise_if_final(problem)
                continue
            page = self._work.parse(reply.body, url)
            found = read_listing(page) if reply.url == self._fetcher.referrer(url) else Listing()
            found = found if found.items else embedded_listing(page, self._work.target.zone) or found
            if any(row.url not in shown for row in found.items):
                return replace(sight, reading=replace(sight.reading, listing=replace(listing, next=url)))
        return None

    async def _by_browser(self, entry: Entry, sight: Sight, is_home: bool) -> Sight:
        work = self._work
        if not work.options.browser:
            raise Problem("page.browser_off")
        rendering = Rendering(work, sight.arrival.url, entry.link.row, is_home, self._visitor.take_step)
        seen = await self._browser.run(rendering.explore, self._relay)
        # No validators are kept for this page: its shell stays the same when what it shows does not.
        entry.etag = entry.modified = ""
        arrival = Arrival(sight.arrival.url, seen.page.markup.encode(errors="replace"), seen.page)
        if seen.recipe:
            self._remember(entry, seen.recipe)
        return Sight(arrival, seen.page, seen.reading, seen.shortfall, seen.menu or [])

    def _of_html(self, entry: Entry, sight: Sight, html: str) -> Sight:
        page = self._work.parse(html, sight.arrival.url)
        arrival = replace(sight.arrival, content=html.encode(errors="replace"), page=page)
        return Sight(arrival, page, read_page(page, entry.link.row))

    def _remember(self, entry: Entry, recipe: Recipe) -> None:
        if self._work.site.recipes.get(entry.key) != (data := recipe.to_data()):
            self._work.site.recipes[entry.key] = data
            self._work.keep_site()


def _with_listing(sight: Sight, listing: Listing, keeps_own: bool = True) -> Sight:
    own = sight.reading.listing or read_listing(sight.page)
    rows = {row.url: row for row in (*(own.items if keeps_own and sight.reading.listing else ()), *listing.items)}
    merged = replace(listing, items=list(rows.values()), column=own.column or listing.column)
    return replace(sight, reading=Reading("list", listing=merged, rows=merged.items))


def _shows_nothing(reading: Reading) -> bool:
    if article := reading.article:
        return not (article.body or article.images or article.attachments)
    if listing := reading.listing:
        return not (listing.items or _goes_on(listing))
    return not reading.rows


def _goes_on(listing: Listing | None) -> bool:
    return listing is not None and bool(listing.next or listing.step)


def _is_usable(listing: Listing) -> bool:
    return any(row.detail or row.content or not is_stand_in(row.url) for row in listing.items)


def _raise_if_final(problem: Problem) -> None:
    """A wrong guess costs nothing, but a challenge or a pause is the site's answer to any request."""
    if problem.note.code == "page.challenge" or OUTCOMES.get(problem.note.code) == "paused":
        raise problem
