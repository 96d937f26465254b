"""The article in a JSON object: its body, its files and, for an event, its particulars."""

import re
from datetime import date
from typing import Any

from caifeng.extract.json_lists.attachments import find_attachments, is_address
from caifeng.extract.json_lists.data import Path, containers, read_data
from caifeng.extract.json_lists.fields import Fields, one_line
from caifeng.extract.json_lists.keys import WORDS, is_beside_article, mentions
from caifeng.extract.json_lists.pages import LABELS, Draft, decoded_body, is_markup, write_page, written_time
from caifeng.limits import DEFAULTS, Limits
from caifeng.records import Row

_START_ROLES = ("start", "opens", "dated")
_RANGE = re.compile(r"[至到~～—–]| - |(?<![T:\d])\d\d?:\d\d-\d|日-")
_CLOCK = re.compile(r"\d\d?[:：]\d\d")


def detail_page(
    content: bytes, row: Row, zone: str = "Asia/Shanghai", limits: Limits = DEFAULTS, *, is_guess: bool = False
) -> str | None:
    """A detail reply as a whole page, or None if it holds no article. The row fills in a missing title or date."""
    data = read_data(content, limits)
    article = find_article(data, row.title)
    if article is None or (is_guess and not _is_text_of(article, row)):
        return None
    title = article.line("title") or row.title
    # The list's date is the one that people saw; a creation time only stands in for it.
    published = article.time("published", zone) or row.date or article.published(zone)
    return write_page(draft_of(article, title, published, zone, data))


def _is_text_of(article: Fields, row: Row) -> bool:
    """A guessed call may give another article, or only its title."""
    return article.line("title") == row.title and bool(body_of(article) or _summary(article))


def find_article(data: Any, title: str = "") -> Fields | None:
    """The object with the article's text, taken together with the one that has its title if they differ."""
    # The inner come first, to win a tie with the envelope around them.
    objects = [Fields(value) for path, value in containers(data) if isinstance(value, dict) and _is_own(path)][::-1]
    named = [fields for fields in objects if title and fields.line("title") == title]
    titled = max(named or (fields for fields in objects if fields.line("title")), key=_substance, default=None)
    if titled and body_of(titled):
        return titled
    untitled = (fields for fields in objects if not fields.line("title") and not _is_error(fields, data))
    written = max(untitled, key=lambda fields: len(body_of(fields)), default=None)
    if written and body_of(written):
        return Fields(written.item | (titled.values if titled else {}))
    return titled if titled and _substance(titled) else None


def _is_own(path: Path) -> bool:
    """Whether the path leads to the article itself, and not to its neighbours, comments or column."""
    return not any(is_beside_article(key) or mentions(key, WORDS["holder"]["furniture"]) for key in path)


def _is_error(fields: Fields, reply: Any) -> bool:
    """As in `{"detail": "Not found."}`."""
    return fields.item is reply and not fields.keys("id") and not is_markup(body_of(fields))


def _substance(fields: Fields) -> int:
    return len(body_of(fields) or _summary(fields)) + fields.is_event + bool(find_attachments(fields.item))


def body_of(fields: Fields) -> str:
    """The text under a key that means the body, or else the longest HTML under any key."""
    if body := next((decoded_body(text) for text in fields.texts("body") if not is_address(text)), ""):
        return body
    texts = (value for key, value in fields.values.items() if isinstance(value, str) and "." not in key)
    return max((text for text in map(decoded_body, texts) if "</p>" in text), key=len, default="")


def _summary(fields: Fields) -> str:
    return max(fields.texts("summary"), key=len, default="")


def draft_of(fields: Fields, title: str, published: date | None, zone: str, around: Any = None) -> Draft:
    """`around` is the whole reply, where that is about this article alone."""
    body = body_of(fields) or _summary(fields)
    files = find_attachments(around or fields.item)
    return Draft(title, body, published, fields.line("credit"), fields.line("author"), _facts(fields, zone), files)


def _facts(fields: Fields, zone: str) -> dict[str, str]:
    if not fields.is_event:
        return {}
    facts = {role: fields.line(role) for role in ("place", "organizer", "presenter")}
    facts = {"time": _period(fields, zone), **facts, "contact": next(fields.texts("contact"), None)}
    return {LABELS[role]: value for role, value in facts.items() if value}


def _period(fields: Fields, zone: str) -> str | None:
    start = next(filter(None, (fields.time(role, zone) for role in _START_ROLES)), None)
    worded = [one_line(text) for role in _START_ROLES for text in fields.texts(role)]
    if start is None:
        return next(iter(worded), None)
    if (end := fields.time("end", zone)) and end != start:
        return f"{written_time(start)} {LABELS['until']} {written_time(end)}"
    # One value may hold the whole period, or the hours may have keys of their own.
    if period := next((text for text in worded if str(start.year) in text and _RANGE.search(text)), None):
        return period
    hours = [text for text in (*worded, *fields.texts("end")) if _CLOCK.match(text)]
    return f"{written_time(start)} {'-'.join(hours[:2])}".strip()
