"""What a record was read from: its archived page and its attached files."""

from dataclasses import dataclass
from datetime import datetime
from itertools import zip_longest
from pathlib import Path

from caifeng.store.models import Archive, Page, Record
from caifeng.urls import page_key


@dataclass(frozen=True, slots=True)
class Attachment:
    name: str
    url: str
    saved: Path | None  # where a crawl that was asked to keep files put it


@dataclass(frozen=True, slots=True)
class Copy:
    fetched: datetime | None


def archived_copy(record: Record) -> Copy | None:
    """Of a file, the archive holds only the text."""
    place = {"source_id": record.source_id, "key": record.key}
    page = Page.objects.filter(**place).exclude(kind__in=("file", "service")).first()
    return Copy(page.fetched) if page and Archive.objects.filter(**place).exists() else None


def attachments_of(article: Record) -> list[Attachment]:
    urls, names = article.fields.get("attachments") or [], article.fields.get("attachment_names") or []
    pages = Page.objects.filter(source_id=article.source_id, key__in=[page_key(url) for url in urls])
    paths = {key: trail.get("facts", {}).get("saved") for key, trail in pages.values_list("key", "trail")}
    saved = {key: Path(path) for key, path in paths.items() if path and Path(path).is_file()}
    return [Attachment(name or url, url, saved.get(page_key(url))) for url, name in zip_longest(urls, names) if url]
