"""An article's pictures and attachments."""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from urllib.parse import unquote

from caifeng.extract.articles.evidence import Found
from caifeng.extract.articles.lines import Box, Line, Mark, tidy
from caifeng.extract.articles.sheet import OUTSIDE, Sheet, roles_apart
from caifeng.extract.page import ParsedPage
from caifeng.extract.vocabulary import any_of, load

_WORDS = load("furniture")["files"]
_EXTENSION = rf"\.{any_of(_WORDS['extensions'])}"
_FILE_ADDRESS = re.compile("|".join((rf"{_EXTENSION}(?:$|[?#&])", *map(re.escape, _WORDS["handlers"]))))
_FILE_NAME = re.compile(rf"{_EXTENSION}[\s】\])）]*+$", re.I)
_PICTURE_ENDINGS = (".jpg", ".jpeg", ".png", ".gif", ".webp")
_PAGE_ENDINGS = (".html", ".htm", ".shtml", "/")
_LABEL = re.compile(rf"\W*+{any_of(_WORDS['labels'])}[\W\d]*+", re.I)
_ATTACHED = re.compile(rf"{any_of(_WORDS['labels'])}\s?\d*[:：]", re.I)
_COUNT = re.compile(any_of(_WORDS["download_count"]))
_ICONS = frozenset(_WORDS["icons"])
_WORD = re.compile("[a-z]+")
_SMALL_STYLE = re.compile(r"(?:^|[; ])(?:width|height)\s?:\s?[0-3]?\dpx")
_VIEWER = re.compile(r"[?&](?:file|src|url)=([^&#]+)")
_SCRIPT_PLAYER = re.compile(r"""(?:pdfIframe|PDFObject\.embed)\(\s*["']([^"']+)""")
_PLAYER_NAME = re.compile(r"""title['"]?\s?:\s?['"]([^'"]+)""")
_ABSOLUTE = re.compile(r"https?://[\w.-]+/\S*")
_SOURCES = ("data-src", "data-original", "data-lazy-src", "data-actualsrc", "data-echo", "lazy-src", "file", "src")
_SMALLEST = 40
_LONGEST_PLAYER = 50_000
_PLAYER_CALLS = ("pdfIframe", "PDFObject")
_LINES_AROUND = 25


def address(page: ParsedPage, href: str | None) -> str | None:
    """The absolute web address, or the relative one if the page's own is unknown."""
    if href and _ABSOLUTE.fullmatch(href):
        return href
    url = page.resolve(href) if href and not href.startswith("#") else None
    scheme, colon, _ = (url or "").partition("/")[0].partition(":")
    return url if not colon or scheme.lower() in ("http", "https") else None


def picture_source(mark: Mark) -> str | None:
    for source in map(mark.attributes.get, _SOURCES):
        if source and not source.startswith("data:"):
            return source
    first = (mark.attributes.get("srcset") or "").strip().partition(" ")[0]
    return first if first and not first.startswith("data:") else None


def is_picture(mark: Mark) -> bool:
    """Whether the mark is a picture that is no icon."""
    if mark.tag != "img" or mark.roles & OUTSIDE or not (source := picture_source(mark)):
        return False
    attributes = mark.attributes
    sizes = [(attributes.get(name) or "").removesuffix("px")[:6] for name in ("width", "height")]
    known = [int(size) for size in sizes if size.isdecimal()]
    if source == attributes.get("src") and any(size < _SMALLEST for size in known):
        return False
    if (style := attributes.get("style")) and _SMALL_STYLE.search(style):
        return False
    return min(known, default=0) >= 300 or _ICONS.isdisjoint(_WORD.findall(source.lower()))


def shows_picture(line: Line) -> bool:
    """Whether the line has a picture for its own sake, not as a link to a page."""
    links = [mark.attributes.get("href") or "" for mark in line.marks if mark.tag == "a"]
    return all(link.lower().endswith(_PICTURE_ENDINGS) for link in links) and any(map(is_picture, line.marks))


def find_pictures(sheet: Sheet, lines: list[Line]) -> dict[Mark, Found[str]]:
    """Each picture's address, with its description as the text."""
    found = {}
    for mark in [mark for line in lines for mark in line.marks if mark.tag == "img" and is_picture(mark)]:
        url = address(sheet.page, picture_source(mark))
        if url and url not in sheet.template.files:
            found[mark] = Found(url, mark.attributes.get("alt") or "", "body_image", mark.node)
    return found


def distinct(pictures: Iterable[Found[str]]) -> list[Found[str]]:
    first: dict[str, Found[str]] = {}
    for picture in pictures:
        first.setdefault(picture.value, picture)
    return list(first.values())


def _is_file_link(line: Line, mark: Mark) -> bool:
    href = (mark.attributes.get("href") or "").strip().lower()
    if mark.tag != "a" or href.endswith(_PAGE_ENDINGS):
        return False
    if _FILE_ADDRESS.search(href) or "download" in mark.attributes or (_ATTACHED.match(line.text) and "?" in href):
        return True
    return bool(_FILE_NAME.search("".join(line.parts[max(mark.start, mark.end - 4) : mark.end])))


def links_to_file(line: Line) -> bool:
    return any(_is_file_link(line, mark) for mark in line.marks if mark.tag == "a")


def is_file_entry(line: Line) -> bool:
    """Whether the line is part of a list of downloads, and says nothing more."""
    if _LABEL.fullmatch(line.text):
        return True
    return links_to_file(line) and (len(line.text) - line.linked < 10 or bool(_COUNT.search(line.text)))


def find_attachments(sheet: Sheet, box: Box | None, start: int) -> list[Found[str]]:
    """Each file's address, with its name as the text."""
    found: dict[str, Found[str]] = {}
    for file in (*_players(sheet), *_links(sheet, box, start)):
        url = address(sheet.page, file.value)
        if url and url not in sheet.template.files and not (url in found and _is_named(found[url].text, url)):
            found[url] = Found(url, file.text if _is_named(file.text, url) else _file_name(url), file.rule, file.where)
    return list(found.values())


def _is_named(name: str, url: str) -> bool:
    return bool(name) and name != _file_name(url) and not (_LABEL.fullmatch(name) and not name[-1].isdigit())


def _file_name(url: str) -> str:
    return PurePosixPath(unquote(url.partition("?")[0].partition("#")[0])).name


def _links(sheet: Sheet, box: Box | None, start: int) -> Iterator[Found[str]]:
    first, last = (box.start, box.end) if box else (start, start)
    for line in sheet.lines[max(start, first - _LINES_AROUND) if start else first : last + _LINES_AROUND]:
        inside = first <= line.index < last
        if line.marks and links_to_file(line) and (inside or _goes_with_article(sheet, line, start, last)):
            for mark in (mark for mark in line.marks if _is_file_link(line, mark)):
                attributes = mark.attributes
                name, title = line.text_of(mark), tidy(attributes.get("title") or attributes.get("download") or "")
                if title and (not name or name.endswith(("...", "…")) or _LABEL.fullmatch(name)):
                    name = title
                yield Found(attributes.get("href") or "", name, "file_link" if inside else "listed_file", mark.node)


def _goes_with_article(sheet: Sheet, line: Line, start: int, last: int) -> bool:
    """A file outside the body is the article's if labelled as attached, or if no menu stands between them."""
    roles = roles_apart(line, max(start - 1, 0))
    if "files" in roles and "footer" not in roles:
        return True
    labelled = any(_LABEL.match(other.text) for other in sheet.lines[max(line.index - 1, 0) : line.index + 1])
    between = sheet.lines[last : line.index]
    links = sum(other.is_link and not links_to_file(other) for other in between)
    return not roles & OUTSIDE and (labelled or (links < 3 and not any(map(_is_heading, between))))


def _is_heading(line: Line) -> bool:
    return (line.box.tag in ("h2", "h3", "h4") or "title" in line.box.roles) and not _LABEL.search(line.text)


def _players(sheet: Sheet) -> Iterator[Found[str]]:
    """Documents shown in the page by a player, which is often the whole body."""
    for script in sheet.layout.scripts:
        if (
            len(script) < _LONGEST_PLAYER
            and any(name in script for name in _PLAYER_CALLS)
            and (call := _SCRIPT_PLAYER.search(script))
        ):
            yield Found(call[1], "", "player", "script")
    for node in sheet.layout.players:
        attributes = node.attributes
        source = attributes.get("pdfsrc") or attributes.get("src") or attributes.get("data") or ""
        if (shown := _VIEWER.search(source)) and _FILE_ADDRESS.search(unquote(shown[1]).lower()):
            source = unquote(shown[1])
        if _FILE_ADDRESS.search(source.lower()):
            name = _PLAYER_NAME.search(attributes.get("sudyfile-attr") or "")
            yield Found(source, name[1] if name else tidy(attributes.get("title") or ""), "player", node)
