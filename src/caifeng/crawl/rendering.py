"""Reading one page in the browser, and learning from it how to do without the browser next time."""

from collections.abc import Callable, Coroutine
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from caifeng.crawl.scope import is_too_old
from caifeng.crawl.work import Work
from caifeng.extract.json_lists import Recipe, first_step, is_stand_in, learn_detail, learn_recipe
from caifeng.extract.links import is_action_label
from caifeng.extract.lists import read_listing
from caifeng.extract.page import ParsedPage
from caifeng.extract.reading import Reading, read_page
from caifeng.records import Listing, Note, Problem, Row, Step

if TYPE_CHECKING:
    from caifeng.crawl.browser.tab import Tab

_MENU_ITEMS = 30


@dataclass(frozen=True, slots=True)
class Rendered:
    page: ParsedPage
    reading: Reading
    recipe: Recipe | None = None
    menu: list[Row] | None = None  # where the menu items that aren't links lead
    shortfall: Note | None = None


@dataclass(frozen=True, slots=True)
class Rendering:
    work: Work
    url: str
    row: Row | None
    is_home: bool
    take_step: Callable[[Step], Coroutine[Any, Any, Listing]]

    async def explore(self, tab: "Tab") -> Rendered:
        tab.relay.reset()
        page = await tab.open(self.url)
        reading = read_page(page, self.row, self.work.site.template, self.is_home)
        rendered = Rendered(page, reading)
        if not self.row and reading.kind in ("home", "list", "shell", "other"):
            rendered = await self._as_list(tab, page, reading)
        if self.is_home:
            rendered = replace(rendered, menu=await self._menu(tab))
        if rendered.reading.kind == "shell" and not (rendered.menu or rendered.shortfall):
            raise next(iter(tab.relay.faults), Problem("page.browser_failed", detail="empty"))
        return rendered

    async def _as_list(self, tab: "Tab", page: ParsedPage, reading: Reading) -> Rendered:
        first = read_listing(page)
        if reading.kind == "list" and first.next and first.next != page.url and "#" not in first.next:
            return Rendered(page, replace(reading, listing=first))
        second, clicked = await tab.more()
        text = page.tree.body.text(separator=" ") if page.tree.body else ""
        recipe = learn_recipe(tab.relay.calls, first.items, text)
        has_grown = bool(_urls(read_listing(second)) - _urls(first))
        if recipe and (listing := await self._proven(tab, recipe, first, has_grown)):
            recipe = await self._with_detail(tab, recipe, listing.items[0])
            listing = await tab.relay.in_crawl(self.take_step(first_step(recipe, self.url)))
            return Rendered(page, _with_rows(reading, replace(listing, column=first.column)), recipe)
        if recipe and not first.items:
            return Rendered(page, reading, shortfall=Note("page.closed_list"))
        if reading.kind != "list" and not has_grown:
            return Rendered(page, reading)
        return await self._by_clicking(tab, page, reading, first, second, clicked)

    async def _proven(self, tab: "Tab", recipe: Recipe, shown: Listing, must_go_on: bool) -> Listing | None:
        """The first page as plain HTTP gives it, if that is as good as the browser's."""
        try:
            listing = await tab.relay.in_crawl(self.take_step(first_step(recipe, self.url)))
        except Problem:
            return None  # a signed or one-time call works in the browser alone
        if shown.items and any(is_stand_in(row.url) and not row.content for row in listing.items):
            return None  # the page has the rows' addresses, and the call's ids don't give them
        goes_on = bool(listing.step or listing.next)
        return listing if listing.items and (goes_on or not (must_go_on or listing.has_more)) else None

    async def _with_detail(self, tab: "Tab", recipe: Recipe, row: Row) -> Recipe:
        await tab.open(self.url)
        tab.relay.reset()
        opened = await tab.click(row.title)
        return learn_detail(recipe, row, opened.url or "", tab.relay.calls) if opened else recipe

    async def _by_clicking(
        self, tab: "Tab", page: ParsedPage, reading: Reading, first: Listing, view: ParsedPage, clicked: bool
    ) -> Rendered:
        limits, options = self.work.limits, self.work.options
        rows = {row.url: row for row in first.items}
        most, idle, shortfall = 1 if options.only else limits.clicks, 0, None
        tab.relay.reset()
        for turn in range(most + 1):
            fresh = [row for row in read_listing(view).items if row.url not in rows]
            rows |= {row.url: row for row in fresh}
            idle = 0 if any(not is_too_old(row.date, options) for row in fresh) else idle + 1
            if idle >= (limits.pages_without_new_links if clicked else 2):
                break
            if turn == most:
                shortfall = None if options.only else Note("page.limit", {"name": "clicks", "value": most})
                break
            view, clicked = await tab.more()
        if idle and tab.relay.faults and (first.total or len(rows) + 1) > len(rows):
            shortfall = tab.relay.faults[-1].note
        listing = replace(first, items=list(rows.values()), next=None, step=None, has_more=False)
        return Rendered(page, _with_rows(reading, listing), shortfall=shortfall)

    async def _menu(self, tab: "Tab") -> list[Row]:
        home = await tab.open(self.url)
        labels = [label for label in dict.fromkeys(await tab.menu_labels()) if not is_action_label(label)]
        found = []
        for label in labels[:_MENU_ITEMS]:
            opened = await tab.click(label)
            if opened and opened.url and opened.url != home.url:
                found.append(Row(opened.url, label))
                await tab.open(self.url)
        return found


def _urls(listing: Listing) -> set[str]:
    return {row.url for row in listing.items}


def _with_rows(reading: Reading, listing: Listing) -> Reading:
    return Reading("home" if reading.kind == "home" else "list", listing=listing, rows=reading.rows or listing.items)
