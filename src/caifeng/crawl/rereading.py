"""Where the run knows better what a page is than the page alone can tell."""

from caifeng.crawl.frontier import Entry
from caifeng.crawl.keeper import Keeper
from caifeng.crawl.maps.services import keep_archived_layers
from caifeng.crawl.maps.shelf import shelve, sift
from caifeng.crawl.work import Work
from caifeng.crawl.wrapping import AUTOMATIC, Wrapped, wrap
from caifeng.extract.articles import Template, read_article
from caifeng.extract.lists import read_listing
from caifeng.extract.page import ParsedPage
from caifeng.extract.reading import Reading, read_page


def read_as_archived(entry: Entry, page: ParsedPage, template: Template) -> Reading:
    """What was an article stays one, and so does a page that was made from JSON to be one."""
    link = entry.link
    if link.detail or link.is_carried:
        return Reading("article", read_article(page, link.row))
    if entry.fingerprint:
        return Reading("article", read_article(page, link.row, template))
    return read_page(page, link.row, template)


def as_wrapped(entry: Entry, page: ParsedPage, reading: Reading, wrapped: Wrapped) -> Reading:
    if not wrapped.items:
        return reading
    if "body" in wrapped.own or (AUTOMATIC in wrapped.items and entry.link.row):
        return Reading("article", reading.article or read_article(page, entry.link.row))
    is_dated = reading.article is not None and reading.article.published is not None
    if reading.kind == "article" and (is_dated or not wrapped.has_other_fields):
        return reading
    if wrapped.has_rows:
        listing = reading.listing or read_listing(page)
        return Reading("home" if reading.kind == "home" else "list", listing=listing, rows=reading.rows)
    # A book's or a product's page is no news, however much it looks like an article.
    return Reading("other") if reading.kind in ("article", "shell") else reading


async def keep_again(work: Work, keeper: Keeper, entry: Entry) -> None:
    """Make the entry's records anew from the archive, following none of its links."""
    if entry.kind == "file":
        keeper.keep_row(entry, entry.address, await keeper.document_of(entry))
        work.agenda.settle(entry, entry.state, entry.reason)
        return
    if entry.kind == "service":
        await keep_archived_layers(work, entry)
        return
    page = await work.archived_page(entry)
    wrapped = wrap(work.wrappers, page)
    reading, maps = sift(work, entry, page, read_as_archived(entry, page, work.site.template))
    reading = as_wrapped(entry, page, reading, wrapped)
    facts, was_copy = entry.facts, entry.reason is not None and entry.reason.code == "page.duplicate"
    work.agenda.settle(entry, "stored" if was_copy else entry.state, None if was_copy else entry.reason)
    reading = _settle_kind(entry, reading, wrapped)
    was_due, entry.reread = entry.reread, True
    shelve(work, entry, page, maps)
    await keeper.keep_page(entry, page, reading, wrapped)
    entry.reread = was_due
    entry.facts |= {name: value for name, value in facts.items() if name not in ("same_as", "introduction")}


def _settle_kind(entry: Entry, reading: Reading, wrapped: Wrapped) -> Reading:
    if entry.kind in ("home", "list") and "body" not in wrapped.own:
        return Reading("list")  # the run that read it knew where it stands in the site
    if reading.kind == "article":
        entry.kind = "article"
    elif entry.kind == "article" and wrapped.items:
        entry.kind, entry.filled = "other", []  # an item's page is fetched in every run, and an article's only once
    return reading
