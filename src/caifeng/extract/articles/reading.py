"""Read one article: headline first, then the text below it, then what stands around the two."""

from typing import Any, NamedTuple

from caifeng.extract.articles.body import Region, find_region
from caifeng.extract.articles.byline import find_author, find_clicks, find_credit
from caifeng.extract.articles.evidence import Found
from caifeng.extract.articles.files import find_attachments, find_images
from caifeng.extract.articles.headline import Headline, find_headline
from caifeng.extract.articles.lines import Line
from caifeng.extract.articles.published import find_published
from caifeng.extract.articles.rendering import render
from caifeng.extract.articles.sheet import Sheet
from caifeng.extract.articles.surroundings import find_surroundings
from caifeng.extract.articles.template import NO_TEMPLATE, Template
from caifeng.extract.articles.trimming import own_lines
from caifeng.extract.page import ParsedPage
from caifeng.records import Article, Row


class Outline(NamedTuple):
    headline: Headline | None
    region: Region | None
    lines: list[Line]  # the body's


def outline(sheet: Sheet) -> Outline:
    headline = find_headline(sheet)
    region = find_region(sheet, headline)
    return Outline(
        headline, region, own_lines(sheet, region, headline.found.value if headline else "") if region else []
    )


def read_article(page: ParsedPage, row: Row | None = None, template: Template = NO_TEMPLATE) -> Article:
    """Read the article on a page, which is left unchanged.

    `row` is the list row that led here: it chooses among the page's titles and dates, and fills a gap.
    """
    sheet = Sheet(page, row, template)
    headline, region, lines = outline(sheet)
    nearby = find_surroundings(sheet, headline, lines)
    body, html = render(sheet, region, lines) if region else ("", "")
    values: dict[str, Found[Any] | None] = {
        "title": headline.found if headline else None,
        "published": find_published(sheet, nearby, lines),
        "credit": find_credit(sheet, nearby, lines),
        "author": find_author(sheet, nearby),
        "clicks": find_clicks(sheet, nearby),
        "body": Found(body, body.partition("\n")[0], region.rule, region.box.node) if region and body else None,
    }
    attachments = find_attachments(sheet, region.box if region else None, headline.end if headline else 0)
    images = find_images(sheet, lines)
    evidence = [found.evidence(field) for field, found in values.items() if found]
    evidence += [found.evidence("attachments") for found in attachments]
    evidence += [found.evidence("images") for found in images]
    return Article(
        **{field: found.value for field, found in values.items() if found},
        html=html,
        attachments=[found.value for found in attachments],
        attachment_names=[found.text for found in attachments],
        images=[found.value for found in images],
        evidence=evidence,
    )
