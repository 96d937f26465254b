"""The records that a page, or the row that leads to it, yields. Fetched and archived pages take the same path."""

import re
from collections.abc import Iterable
from dataclasses import fields
from typing import Any

from caifeng.crawl.frontier import Entry, Link
from caifeng.crawl.site import Site
from caifeng.extract.events import EventWords, read_activities
from caifeng.extract.page import ParsedPage
from caifeng.extract.reading import Reading
from caifeng.extract.venues import introduction_rank, news_flags, venue_profile
from caifeng.records import Activity, Article, Evidence, Profile, Record
from caifeng.urls import digest, without_tracking

_NEWS_FIELDS = ("credit", "author", "html", "attachments", "attachment_names", "images", "clicks")
_SHORT_BODY = 200  # characters; below this, pictures and files help tell two articles apart


class Harvester:
    def __init__(self, entries: Iterable[Entry], site: Site, words: EventWords) -> None:
        self._site = site
        self._words = words
        self._originals = {entry.fingerprint: entry.key for entry in entries if entry.fingerprint}

    def records(self, entry: Entry, page: ParsedPage, reading: Reading) -> list[Record]:
        """Also notes on the entry whether it holds an article, or which other entry holds the same one."""
        if self._originals.get(entry.fingerprint) == entry.key:
            del self._originals[entry.fingerprint]
        entry.fingerprint, entry.facts = "", {}
        if not (article := reading.article):
            return []
        url = without_tracking(entry.address)
        if reading.kind != "article":
            return self._profile(entry, url, article)
        fingerprint = _fingerprint(article)
        if (original := self._originals.setdefault(fingerprint, entry.key)) != entry.key:
            entry.facts["same_as"] = original
            return []
        entry.fingerprint = fingerprint
        column = entry.link.column_name or page.meta.get("columnname", "")
        return [*self._news(url, article, column), *self._profile(entry, url, article)]

    def _news(self, url: str, article: Article, column: str) -> list[Record]:
        common = (url, article.title, article.published, article.body)
        values = {name: getattr(article, name) for name in _NEWS_FIELDS}
        flags = news_flags(article, self._site.names)
        news = Record("news", *common, values, flags, article.evidence, column=column)
        events = read_activities(article.body, article.title or "", article.published, column=column, words=self._words)
        shared = {"credit": article.credit, "clicks": article.clicks}
        return [
            news,
            *(Record("activity", *common, _values(e) | shared, flags, e.evidence, column=column) for e in events),
        ]

    def _profile(self, entry: Entry, url: str, article: Article) -> list[Record]:
        if not (rank := introduction_rank(article.title, entry.link.label, url, article.body)):
            return []
        entry.facts["introduction"] = rank
        profile = venue_profile(article.body, article.title or "", next(iter(self._site.names), ""))
        return [
            Record(
                "profile", url, article.title, article.published, article.body, _values(profile), [], profile.evidence
            )
        ]


def row_record(link: Link, url: str, is_file: bool = False) -> Record:
    """What a list says of a page that isn't read."""
    values: dict[str, Any] = {name: [] if name.endswith("s") else None for name in _NEWS_FIELDS} | {"clicks": None}
    if is_file:
        values |= {"attachments": [url], "attachment_names": [link.label]}
    evidence = [Evidence("title", link.label, "list_row", "row")]
    if link.date:
        evidence.append(Evidence("published", link.date.isoformat(), "list_row", "row"))
    flags = ["file_only" if is_file else "row_only"]
    return Record("news", url, link.label, link.date, "", values, flags, evidence, column=link.column_name)


def _values(found: Activity | Profile) -> dict[str, Any]:
    return {field.name: getattr(found, field.name) for field in fields(found) if field.name != "evidence"}


def _fingerprint(article: Article) -> str:
    parts = [article.title or "", str(article.published)[:10], article.body]
    if len(article.body) < _SHORT_BODY:
        # By name alone: a relative picture has another address under each of the article's URLs.
        parts += [url.rpartition("/")[2] for url in (*article.images, *article.attachments)]
    return digest(re.sub(r"\s", "", "|".join(parts)).encode(errors="replace"))
