"""Addresses with `{placeholders}` for a row's values: filling them in, and finding them from examples."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import quote, unquote, urljoin

from caifeng.extract.json_lists.keys import has_role, ranked

PLACEHOLDER = re.compile(r"\{([\w.-]+)\}")
_ORIGIN = re.compile(r"https?://[^/?#]*|")
_DATED_PATH = re.compile(r"/t?20\d\d[-/]?[01]?\d(?:[-/]?[0-3]?\d)?[/_]")
_LONGEST_VALUE = 200
_EXAMPLES = 5
_AGREEMENT = 0.6  # the rest may be rows that lead to other sites

Values = Mapping[str, Any]


def absolute(base: str, href: str) -> str | None:
    with suppress(ValueError):
        url = urljoin(base, href.strip())
        return url if url.lower().startswith(("http://", "https://")) or not base else None
    return None


def fill(template: str, values: Values) -> str | None:
    """None if the row lacks one of the values."""
    if any(name not in values for name in PLACEHOLDER.findall(template)):
        return None
    return PLACEHOLDER.sub(lambda name: _written(values[name[1]], whole=name.start() == 0), template)


def _written(value: Any, whole: bool = False) -> str:
    return str(value) if whole else quote(str(value), safe="/:,")


def values_in(url: str, template: str) -> dict[str, str]:
    """The values that were filled in to make this address."""
    literals, names = PLACEHOLDER.split(template.lstrip("."))[::2], PLACEHOLDER.findall(template)
    match = re.search("([^/?&#]+)".join(map(re.escape, literals)) + "$", url)
    return dict(zip(names, map(unquote, match.groups()), strict=True)) if match else {}


def find_template(examples: Sequence[tuple[Values, str]]) -> str | None:
    """The simplest template that turns most of these rows into their addresses."""
    drafts = dict.fromkeys(draft for values, url in examples[:_EXAMPLES] for draft in _drafts(values, url))
    agreed = {
        draft: sum(unquote(fill(draft, values) or "") == unquote(url) for values, url in examples) for draft in drafts
    }
    best = max(agreed, key=agreed.__getitem__, default=None)
    # A month's folder is the same for a page of rows, and wrong for the next.
    return best if best and agreed[best] >= _AGREEMENT * len(examples) and not _DATED_PATH.search(best) else None


def _drafts(values: Values, url: str) -> list[str]:
    """For each id in the address: that id alone as a placeholder, then with the row's other values too."""
    usable = {key: value for key, value in values.items() if PLACEHOLDER.fullmatch(f"{{{key}}}")}
    distinctive = [key for key, value in usable.items() if len(str(value)) > 5 and not has_role(key, "title")]
    drafts = []
    for key in dict.fromkeys(ranked(usable, "id") + distinctive):
        if (alone := _with_placeholder(url, key, usable[key])) != url:
            full = alone
            for other in usable:
                full = full if other == key else _with_placeholder(full, other, usable[other])
            drafts += [alone, full]
    return drafts


def _with_placeholder(url: str, key: str, value: Any) -> str:
    if len(str(value)) > _LONGEST_VALUE:
        return url
    start = origin.end() if (origin := _ORIGIN.match(url)) else 0
    spellings = "|".join(map(re.escape, (str(value), _written(value), quote(str(value), safe=""))))
    found = list(re.compile(rf"(?<![A-Za-z\d%{{])(?:{spellings})(?![A-Za-z\d}}=])").finditer(url, start))
    # In `?id=1&type=1` only the parameter's name tells the two apart.
    named = [match for match in found if has_role(re.split(r"[?&/]", url[: match.start()])[-1], "id")]
    if not found:
        return url
    start, end = (named or found)[-1].span()
    return f"{url[:start]}{{{key}}}{url[end:]}"
