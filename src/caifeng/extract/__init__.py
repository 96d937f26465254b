"""Pages and texts in, values out: no network, database, clock or settings."""

from typing import TYPE_CHECKING

from caifeng.records import Activity, Article, Listing, MapService, Profile

if TYPE_CHECKING:
    from datetime import date

__all__ = ["activities", "article", "listing", "map_service", "profile"]


def article(page: bytes | str, url: str | None = None) -> Article:
    """The headline, date, credit, author, body and files of an article page."""
    from caifeng.extract.articles import read_article
    from caifeng.extract.page import ParsedPage

    return read_article(ParsedPage(page, url))


def listing(page: bytes | str, url: str | None = None) -> Listing:
    """The rows of a page's main list, and its next page."""
    from caifeng.extract.lists import read_listing
    from caifeng.extract.page import ParsedPage

    return read_listing(ParsedPage(page, url))


def activities(text: str, title: str = "", published: "date | None" = None) -> list[Activity]:
    """The events that a text announces or reports."""
    from caifeng.extract.events import read_activities

    return read_activities(text, title, published)


def profile(text: str, title: str = "") -> Profile:
    """The facts that a venue's introduction states."""
    from caifeng.extract.profiles import read_profile

    return read_profile(text, title)


def map_service(document: bytes | str, url: str | None = None) -> MapService:
    """The layers of a WMS, WFS, WCS, WMTS or ArcGIS REST service. Raises `Problem` for any other reply."""
    from caifeng.extract.maps.services import read_service

    return read_service(document, url)
