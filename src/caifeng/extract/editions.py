"""Newspapers' e-editions: a folder for each day, and in it a page for each printed page (版面)."""

import re
from dataclasses import dataclass
from datetime import date

from caifeng.extract.links import anchors, web_address
from caifeng.extract.page import ParsedPage
from caifeng.records import Row

_FOLDER = re.compile(r"(?<=/)((?:19|20)\d\d)([-/]?)(\d\d)([-/]?)(\d\d)(?=/)")
_SHEET = re.compile(r"/(?:node|nbs|page)[_.][\w.]{1,40}\.s?html?$", re.I)
_ARTICLE = re.compile(r"/(?:content|nw|article)[_.][\w.-]{1,80}\.s?html?$", re.I)
_NAME = re.compile(r"第?\s*([A-Z]{0,2}\d{1,2})\s*版\s*[：:]?\s*(\w{1,12})?")


@dataclass(frozen=True, slots=True)
class Sheet:
    """One printed page."""

    day: date
    name: str
    rows: list[Row]
    sheets: list[tuple[str, str]]  # the address and name of each of the day's printed pages, in order
    earlier: str | None = None  # a printed page of the latest edition before this one that it links to


def read_sheet(page: ParsedPage) -> Sheet | None:
    url = (page.url or "").partition("?")[0]
    if not _SHEET.search(url) or not (day := edition_day(url)) or "版" not in page.markup:
        return None
    titles: dict[str, str] = {}
    sheets: dict[str, str] = {}
    earlier: dict[date, str] = {}
    for anchor in anchors(page):
        target = (web_address(page, anchor.href) or "").partition("?")[0].partition("#")[0]
        if _ARTICLE.search(target) and edition_day(target) == day:
            titles[target] = max(titles.get(target, ""), anchor.label, key=len)  # the picture's map has no text
        elif _SHEET.search(target) and edition_day(target) == day:
            sheets[target] = sheets.get(target) or _name(anchor.label)
        elif _SHEET.search(target) and (other_day := edition_day(target)) and other_day < day:
            earlier.setdefault(other_day, target)
    name = sheets.get(url) or _own_name(page, set(sheets.values()))
    rows = [Row(target, title, day) for target, title in titles.items()]
    return Sheet(
        day,
        name,
        rows,
        sorted((sheets | {url: name}).items(), key=_in_order),
        earlier[max(earlier)] if earlier else None,
    )


def edition_day(url: str) -> date | None:
    match = _FOLDER.search(url)
    try:
        return date(int(match[1]), int(match[3]), int(match[5])) if match else None
    except ValueError:
        return None


def on_day(url: str, day: date) -> str:
    """The same printed page's address in another day's edition."""
    return _FOLDER.sub(lambda match: f"{day:%Y}{match[2]}{day:%m}{match[4]}{day:%d}", url, count=1)


def _in_order(sheet: tuple[str, str]) -> tuple[int, str]:
    return len(sheet[0]), sheet[0]  # node_2 before node_10


def _name(text: str) -> str:
    match = _NAME.search(text)
    if not match:
        return ""
    return f"第{match[1]}版：{match[2]}" if match[2] else f"第{match[1]}版"


def _own_name(page: ParsedPage, linked: set[str]) -> str:
    """The one printed page that is named with no link to it."""
    text = page.tree.body.text(separator=" ") if page.tree.body else ""
    return next((name for match in _NAME.finditer(text) if (name := _name(match[0])) not in linked), "")
