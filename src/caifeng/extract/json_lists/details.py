"""The article in a JSON object: its body, its files and, for an event, its particulars."""

import re
from collections.abc import Iterator
from datetime import date
from typing import Any

from caifeng.extract.json_lists.data import EACH, Path, containers, read_data
from caifeng.extract.json_lists.fields import Fields, one_line
from caifeng.extract.json_lists.keys import WORDS, mentions, plain
from caifeng.extract.json_lists.pages import LABELS, Draft, decoded_body, is_markup, write_page, written_time
from caifeng.extract.links import is_file
from caifeng.limits import DEFAULTS, Limits
from caifeng.records import Row

_HOLDERS = WORDS["holder"]
_ADDRESS = re.compile(r"(?:https?://|\.{0,2}/|[\w-]+/)[^<>\n]+", re.A)
_PICTURE = re.compile(r"\.(?:jpe?g|png|gif|webp|bmp|svg)(?:$|[?!])", re.I)
_CLOCK = re.compile(r"\d\d?[:：]\d\d")


def detail_page(content: bytes, row: Row, zone: str = "Asia/Shanghai", limits: Limits = DEFAULTS) -> str | None:
    """A detail reply as a whole page, or None if it holds no article. The row fills in a missing title or date."""
    data = read_data(content, limits)
    article = find_article(data, row.title)
    if article is None:
        return None
    title = article.line("title") or row.title
    # The list's date is the one that people saw; a creation time only stands in for it.
    published = article.time("published", zone) or row.date or article.published(zone)
    return write_page(draft_of(article, title, published, zone, data))


def find_article(data: Any, title: str = "") -> Fields | None:
    """The object with the article's text, taken together with the one that has its title if they differ."""
    objects = [Fields(value) for path, value in containers(data) if isinstance(value, dict) and _is_own(path)]
    named = [fields for fields in objects if title and fields.line("title") == title]
    named = named or [fields for fields in objects if fields.line("title") and _substance(fields)]
    titled = max(reversed(named), key=_substance, default=None)
    if titled and body_of(titled):
        return titled
    written = max(reversed(objects), key=lambda fields: len(body_of(fields)), default=None)
    if written and body_of(written) and not (titled and written.line("title") not in (None, titled.line("title"))):
        return Fields(written.item | (titled.values if titled else {}))
    return titled if titled and _substance(titled) else None


def _is_own(path: Path) -> bool:
    """Whether the path leads to the article itself, and not to its neighbours, comments or column."""
    names = [plain(key) for key in path]
    return not any(
        name in _HOLDERS["neighbours"]
        or name.startswith(tuple(_HOLDERS["aside"]))
        or mentions(name, _HOLDERS["furniture"])
        for name in names
    )


def _substance(fields: Fields) -> int:
    return len(body_of(fields) or _summary(fields)) + fields.is_event + bool(_files(fields.item))


def body_of(fields: Fields) -> str:
    """The text under a key that means the body, or else the longest HTML under any key."""
    named = (decoded_body(text) for text in fields.texts("body") if not _ADDRESS.fullmatch(text))
    if body := next(named, ""):
        return body
    texts = (value for key, value in fields.values.items() if isinstance(value, str) and "." not in key)
    return max((text for text in map(decoded_body, texts) if "</p>" in text), key=len, default="")


def _summary(fields: Fields) -> str:
    return max(fields.texts("summary"), key=len, default="")


def draft_of(fields: Fields, title: str, published: date | None, zone: str, around: Any = None) -> Draft:
    """`around` is the whole reply, where that is about this article alone."""
    body = body_of(fields) or _summary(fields)
    files = {url: name for url, name in _files(around or fields.item).items() if not (is_markup(body) and url in body)}
    return Draft(title, body, published, fields.line("credit"), fields.line("author"), _facts(fields, zone), files)


def _facts(fields: Fields, zone: str) -> dict[str, str]:
    if not fields.is_event:
        return {}
    facts = {role: fields.line(role) for role in ("place", "organizer", "presenter")}
    facts = {"time": _period(fields, zone), **facts, "contact": next(fields.texts("contact"), None)}
    return {LABELS[role]: value for role, value in facts.items() if value}


def _period(fields: Fields, zone: str) -> str | None:
    roles = ("start", "opens", "dated")
    start = next(filter(None, (fields.time(role, zone) for role in roles)), None)
    worded = [one_line(text) for role in roles for text in fields.texts(role)]
    if start is None:
        return next(iter(worded), None)
    if (end := fields.time("end", zone)) and end != start:
        return f"{written_time(start)} {LABELS['until']} {written_time(end)}"
    # Text may hold a whole period, and the hours may have keys of their own.
    if period := next((text for text in worded if len(_CLOCK.findall(text)) > 1 and str(start.year) in text), None):
        return period if "+" not in period else written_time(start)
    hours = [text for text in (*worded, *fields.texts("end")) if _CLOCK.match(text)]
    return f"{written_time(start)} {'-'.join(hours[:2])}".strip()


def _files(data: Any) -> dict[str, str]:
    found: dict[str, str] = {}
    for path, value in containers(data):
        if not any(plain(key).startswith(tuple(_HOLDERS["aside"])) for key in path):
            for url, name in _files_in(path, value):
                found.setdefault(url, name or url.partition("?")[0].rpartition("/")[2])
    return found


def _files_in(path: Path, value: Any) -> Iterator[tuple[str, str | None]]:
    holder = next((key for key in reversed(path) if key != EACH), "")
    is_listed = mentions(holder, _HOLDERS["files"]) and "profile" not in plain(holder)
    members = value.items() if isinstance(value, dict) else ((holder, member) for member in value)
    texts = [(key, text) for key, text in members if isinstance(text, str) and _ADDRESS.fullmatch(text)]
    if is_listed and isinstance(value, dict):
        name = Fields(value).line("file_name")
        yield from [(url, name) for _key, url in texts if not _PICTURE.search(url)][:1]
        return
    urls = (url for key, text in texts if mentions(key, _HOLDERS["files"]) for url in text.split(","))
    yield from ((url, None) for url in urls if is_file(url) and not _PICTURE.search(url))
