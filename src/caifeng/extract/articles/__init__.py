"""An article page's headline, byline, body and files."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from caifeng.extract.dates import first_date
from caifeng.extract.page import ParsedPage
from caifeng.records import Article, Row

__all__ = ["NO_TEMPLATE", "Template", "learn_template", "read_article"]


@dataclass(frozen=True, slots=True)
class Template:
    def to_data(self) -> dict[str, Any]:
        return {}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls()


NO_TEMPLATE = Template()


def learn_template(articles: Sequence[ParsedPage], others: Sequence[ParsedPage] = ()) -> Template:
    return NO_TEMPLATE


def read_article(page: ParsedPage, row: Row | None = None, template: Template = NO_TEMPLATE) -> Article:
    tag = page.tree.css_first("h1") or page.tree.css_first("title")
    title = page.meta.get("articletitle") or (re.split(r"[_|]| - ", tag.text())[0].strip() if tag else None)
    paragraphs = [(p.parent.mem_id, " ".join(p.text().split())) for p in page.tree.css("p") if p.parent]
    sizes: Counter[int] = Counter()
    for parent, text in paragraphs:
        sizes[parent] += len(text)
    best = max(sizes, key=sizes.__getitem__, default=0)
    body = "\n".join(text for parent, text in paragraphs if parent == best and text)
    published = (row.date if row else None) or first_date(page.tree.text())
    return Article(title=title or (row.title if row else None), published=published, body=body)
