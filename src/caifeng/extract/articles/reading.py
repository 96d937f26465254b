"""Read one article: headline first, then the text below it, then what stands around the two."""

from operator import attrgetter
from typing import Any, NamedTuple

from caifeng.extract.articles.body import Region, find_region
from caifeng.extract.articles.byline import find_author, find_clicks, find_credit
from caifeng.extract.articles.evidence import Found, evidence_of
from caifeng.extract.articles.files import distinct, find_attachments, find_pictures
from caifeng.extract.articles.headline import Headline, find_headline
from caifeng.extract.articles.lines import Line
from caifeng.extract.articles.particulars import find_particulars
from caifeng.extract.articles.published import find_published
from caifeng.extract.articles.rendering import render
from caifeng.extract.articles.sheet import Sheet
from caifeng.extract.articles.stored import find_stored_body, scripted_field
from caifeng.extract.articles.surroundings import find_surroundings
from caifeng.extract.articles.tables import data_tables
from caifeng.extract.articles.template import NO_TEMPLATE, Template
from caifeng.extract.articles.trimming import own_lines
from caifeng.extract.page import ParsedPage
from caifeng.records import Article, Row


class Outline(NamedTuple):
    headline: Headline | None
    region: Region | None
    lines: list[Line]  # the body's


class _Body(NamedTuple):
    found: Found[str] | None
    html: str
    images: list[Found[str]]


def outline(sheet: Sheet) -> Outline:
    headline = find_headline(sheet)
    region = find_region(sheet, headline)
    title = headline.found.value if headline else ""
    return Outline(headline, region, own_lines(sheet, region, title) if region else [])


def read_article(page: ParsedPage, row: Row | None = None, template: Template = NO_TEMPLATE) -> Article:
    """Read the article on a page, which is left unchanged.

    `row` is the list row that led here: it chooses among the page's titles and dates, and fills a gap.
    """
    sheet = Sheet(page, row, template)
    headline, region, lines = outline(sheet)
    start = headline.end if headline else 0
    if particulars := find_particulars(sheet, headline, lines):
        lines = sorted([*particulars, *lines], key=attrgetter("index"))
    nearby = find_surroundings(sheet, headline, lines)
    stored = find_stored_body(sheet, start, lines)
    body = _stored_body(sheet, stored) if stored else _shown_body(sheet, region, lines)
    values: dict[str, Found[Any] | None] = {
        "title": headline.found if headline else stored and scripted_field(sheet, "title"),
        "published": find_published(sheet, nearby, lines, particulars),
        "credit": find_credit(sheet, nearby, lines) or (stored and scripted_field(sheet, "credit")),
        "author": find_author(sheet, nearby),
        "clicks": find_clicks(sheet, nearby),
        "body": body.found,
    }
    attachments = find_attachments(sheet, region.box if region else None, start)
    fields = [(field, found) for field, found in values.items() if found]
    files = [*(("attachments", found) for found in attachments), *(("images", found) for found in body.images)]
    return Article(
        **{field: found.value for field, found in fields},
        html=body.html,
        attachments=[found.value for found in attachments],
        attachment_names=[found.text for found in attachments],
        images=[found.value for found in body.images],
        evidence=evidence_of([*fields, *files]),
    )


def _shown_body(sheet: Sheet, region: Region | None, lines: list[Line]) -> _Body:
    if region is None:
        return _Body(None, "", [])
    pictures = find_pictures(sheet, lines)
    text, html = render(sheet, region, lines, pictures)
    found = Found(text, text.partition("\n")[0], region.rule, region.box.node) if text else None
    return _Body(found, html, distinct(pictures.values()))


def _stored_body(sheet: Sheet, stored: Found[str]) -> _Body:
    """Stored markup is read as a page that is all body. Its evidence points to where it was stored."""
    inner = Sheet(ParsedPage(stored.value, sheet.page.base), None, sheet.template)
    box = inner.layout.boxes[0]
    region = Region(box, stored.rule, 0, frozenset(), data_tables(inner, box, 0))
    found, html, images = _shown_body(inner, region, own_lines(inner, region, ""))
    return _Body(
        found and found._replace(where=stored.where), html, [image._replace(where=stored.where) for image in images]
    )
