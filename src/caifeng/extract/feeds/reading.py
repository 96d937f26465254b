"""RSS, Atom, RDF and JSON Feed, as a list's rows."""

import io
import re
from collections.abc import Iterable
from typing import Any, NamedTuple
from urllib.parse import quote

from caifeng.extract.json_lists.data import decoded, text_of, unpacked
from caifeng.extract.json_lists.fields import Fields, one_line
from caifeng.extract.json_lists.pages import Draft, write_page
from caifeng.extract.json_lists.rows import STAND_IN
from caifeng.extract.json_lists.templates import absolute
from caifeng.extract.json_lists.times import read_time
from caifeng.extract.vocabulary import load
from caifeng.limits import DEFAULTS, Limits
from caifeng.records import Listing, Row
from caifeng.urls import digest

_WORDS = load("feeds")
_FIRST_ELEMENT = re.compile(r"<!--.*?(?:-->|\Z)|<(?P<name>[A-Za-z][\w:]*)", re.S)
_ROOTS = ("rss", "feed", "rdf")
_PROLOG = 8192
_TITLE_FROM_TEXT = 60


class _Entry(NamedTuple):
    link: str | None
    id: str | None
    draft: Draft


def read_feed(content: bytes, url: str, zone: str = "Asia/Shanghai", limits: Limits = DEFAULTS) -> Listing | None:
    """The feed's entries, or None if this is not a feed."""
    text = text_of(content)
    if text.startswith("{"):
        return _json_feed(unpacked(decoded(text, limits), limits), url, zone) if "jsonfeed.org" in text else None
    root = next((match for match in _FIRST_ELEMENT.finditer(text, 0, _PROLOG) if match["name"]), None)
    if root is None or root["name"].rpartition(":")[2].lower() not in _ROOTS:
        return None
    return _xml_feed(text[root.start() :], url, zone)  # without the prolog, so that no entity is declared


def _xml_feed(text: str, url: str, zone: str) -> Listing | None:
    import feedparser

    # Given bytes or text, feedparser would try them as a file's name or an address. A stream it only reads.
    stream = io.BytesIO(_without_bad_references(_with_tidy_namespaces(text)).encode())
    headers = {"content-type": "application/xml; charset=utf-8"}
    parsed = feedparser.parse(stream, response_headers=headers, resolve_relative_uris=False, sanitize_html=False)
    if not parsed.get("version") and not parsed.entries:
        return None
    following = next((link.get("href") for link in parsed.feed.get("links", []) if link.get("rel") == "next"), None)
    return _listing((_xml_entry(entry, zone) for entry in parsed.entries), url, parsed.feed.get("title"), following)


def _with_tidy_namespaces(text: str) -> str:
    """feedparser raises on a space in a namespace's address."""
    return re.sub(r"""xmlns(?::\w{1,40})?=(?:"[^"<]{0,200}"|'[^'<]{0,200}')""", lambda it: "".join(it[0].split()), text)


def _without_bad_references(text: str) -> str:
    """feedparser raises on a reference to no character, such as half an emoji."""

    def checked(reference: re.Match[str]) -> str:
        digits = reference[1] or reference[2]
        code = int(digits, 16 if reference[1] else 10) if len(digits) < 9 else -1
        return reference[0] if 0 < code < 0xD800 or 0xE000 <= code <= 0x10FFFF else ""

    return re.sub(r"&#(?:[xX]([\da-fA-F]++)|(\d++));", checked, text)


def _xml_entry(entry: Any, zone: str) -> _Entry:
    stated = dict(entry)  # feedparser's own lookups answer for one date with another
    published = next(filter(None, (read_time(stated.get(key), zone) for key in _WORDS["dates"])), None)
    body = max((part.get("value", "") for part in stated.get("content", [])), key=len, default="")
    files = {file["href"]: file["href"].rpartition("/")[2] for file in entry.get("enclosures", []) if file.get("href")}
    credit = stated.get("source", {}).get("title") if isinstance(stated.get("source"), dict) else None
    body = body or stated.get("summary", "")
    draft = Draft(_title(stated.get("title"), body), body, published, credit, stated.get("author"), files=files)
    link = stated.get("link")
    # A guid counts as a link by default, though most are only numbers.
    is_link = link and (link != stated.get("id") or "/" in link)
    return _Entry(link if is_link else None, stated.get("id"), draft)


def _json_feed(data: Any, url: str, zone: str) -> Listing | None:
    if not isinstance(data, dict) or "jsonfeed.org" not in str(data.get("version")):
        return None
    items = data["items"] if isinstance(data.get("items"), list) else []
    entries = (_json_entry(Fields(item), zone) for item in items if isinstance(item, dict))
    return _listing(entries, url, data.get("title"), data.get("next_url"))


def _json_entry(item: Fields, zone: str) -> _Entry:
    stated = {key: str(value) for key, value in item.values.items()}
    body = stated.get("content_html") or stated.get("content_text") or stated.get("summary", "")
    published = read_time(stated.get("date_published"), zone)
    draft = Draft(_title(stated.get("title"), body), body, published, author=item.line("author"))
    return _Entry(stated.get("url") or stated.get("external_url"), stated.get("id"), draft)


def _title(stated: str | None, body: str) -> str:
    return one_line(stated or "") or one_line(body)[:_TITLE_FROM_TEXT]


def _listing(entries: Iterable[_Entry], url: str, name: Any, following: Any) -> Listing:
    rows = {row.url: row for entry in entries if (row := _row(entry, url))}
    following = absolute(url, following) if following and isinstance(following, str) else None
    following = None if following == url else following
    return Listing(list(rows.values()), following, has_more=bool(following), column=one_line(name or "") or None)


def _row(entry: _Entry, url: str) -> Row | None:
    draft = entry.draft
    if link := absolute(url, entry.link) if entry.link else None:
        return Row(link, draft.title, draft.published)
    if not draft.title:
        return None
    identity = quote(entry.id or digest(f"{draft.title} {draft.published}".encode())[:16], safe="")
    address = f"{url.partition('#')[0]}#{STAND_IN.format(id=identity)}"
    return Row(address, draft.title, draft.published, content=write_page(draft))
