"""A training set: each article's text, with the spans that extraction labelled in it."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any

from caifeng.records import Record
from caifeng.tables.export.files import aside, explained
from caifeng.tables.export.jsonl import plain, write_lines


def write_dataset(path: Path, records: Iterable[Record]) -> None:
    """Write a line for each article. The records of one article must be adjacent."""
    texts = (record for record in records if record.kind != "map")
    articles = (list(same) for _key, same in groupby(texts, attrgetter("source", "url", "body")))
    with explained(path), aside(path) as draft:
        write_lines(draft, (_example(article) for article in articles if article[0].body))


def _example(records: list[Record]) -> dict[str, Any]:
    article = records[0]
    texts = {"title": article.title or "", "body": article.body}
    return {
        "url": article.url,
        "source": article.source,
        "published": plain(article.published),
        "title": texts["title"],
        "text": texts["body"],
        "labels": "machine-extracted",
        "activities": [
            {"type": record.fields.get("type"), "spans": list(_spans(record, texts))}
            for record in records
            if record.kind == "activity"
        ],
        "profile": next(({"spans": list(_spans(r, texts))} for r in records if r.kind == "profile"), None),
    }


def _spans(record: Record, texts: dict[str, str]) -> Iterator[dict[str, Any]]:
    borrowed = record.fields.get("filled") or {}  # their spans are in another notice's text
    for evidence in record.evidence:
        if evidence.span is None or evidence.where not in texts or evidence.field in borrowed:
            continue
        (start, end), text = evidence.span, texts[evidence.where]
        if 0 <= start < end <= len(text):
            yield {
                "label": evidence.field,
                "in": "title" if evidence.where == "title" else "text",
                "start": start,
                "end": end,
                "text": text[start:end],
                "rule": evidence.rule,
            }
