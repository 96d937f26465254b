"""The name of a list's column."""

import re

from caifeng.extract.dates import first_date
from caifeng.extract.outline import Outline, Zone, width
from caifeng.extract.outline.boxes import HEADINGS
from caifeng.extract.vocabulary import load

_GENERIC = frozenset(name.lower() for name in (*load("outline")["home"], *load("lists")["unnamed_columns"]))
_TITLE_SEPARATOR = re.compile(r" [-–—·»>:]{1,2} |[|_｜]|--|(?<=[^\x00-\x7f])[-—>]|[-—](?=[^\x00-\x7f])")
_PAGE_NUMBER = re.compile(r"\W{0,3}(?:第 ?\d{1,6} ?页|\bpage \d{1,6}(?: of \d{1,6})?)\W{0,3}$", re.I)
_LONGEST = 60


def title_parts(title: str) -> list[str]:
    return [part for raw in _TITLE_SEPARATOR.split(title[:500]) if (part := raw.strip())]


def find_column(outline: Outline, list_start: int | None) -> str | None:
    headings = _headings(outline, list_start)
    candidates = [
        outline.page.meta.get("columnname", ""),
        *(name for name in headings if name in outline.title and outline.trail and name not in outline.trail.names),
        *reversed(outline.trail.names if outline.trail else []),
        *headings,
        *title_parts(outline.title),
    ]
    names = (_PAGE_NUMBER.sub("", name) for name in candidates if width(name) <= _LONGEST)
    return next((name for name in names if name.lower() not in _GENERIC and any(map(str.isalpha, name))), None)


def _headings(outline: Outline, list_start: int | None) -> list[str]:
    """The headings just above the list, nearest first."""
    owners = outline.owners[max(list_start - 6, 0) : list_start] if list_start else []
    blocks = (owner.block for owner in reversed(owners) if owner.zone is Zone.CONTENT)
    texts = (outline.text_of(block) for block in blocks if block.tag in HEADINGS)
    return [text for text in texts if not first_date(text)]
