"""What the page's head and the list row call the article, and how far a line agrees with them."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from caifeng.extract.articles.evidence import Found, meta_path
from caifeng.extract.articles.furniture import WORDS, is_footer
from caifeng.extract.articles.labels import WORDS as LABELS
from caifeng.extract.articles.lines import Line, plain, tidy
from caifeng.extract.articles.sheet import Sheet
from caifeng.extract.letters import letters
from caifeng.extract.vocabulary import any_of

_SITE_ENDINGS = tuple(WORDS["site_endings"])
_WEBSITE_ENDINGS = tuple(WORDS["website_endings"])
_GREETINGS = tuple(WORDS["greetings"])
_COLUMN = re.compile(rf"[\u4e00-\u9fff]{{2,4}}{any_of(WORDS['column_endings'])}[ /A-Za-z]*")
# Headlines have these marks too, so they part a title only where the site's name stands beside them.
_WEAK_SEPARATOR = re.compile(r"\s?(?:[：:·｜－]|—+)\s?")
# A hyphen between digits or Latin letters is part of the headline: 2024-2025, COVID-19.
_SEPARATOR = re.compile(r"\s[-–—·»:/]+\s|\s?(?:[_|]|-{2,}|>{1,2})\s?|(?<![\dA-Za-z])-|-(?![\dA-Za-z])")


_COLUMNS = frozenset(map(letters, WORDS["columns"]))


def segments(title: str) -> list[str]:
    return [part.strip() for part in _SEPARATOR.split(title) if part.strip()]


@dataclass(frozen=True, slots=True)
class Hints:
    """What the page's head and the list row call the article, each reduced to its letters."""

    stated: list[Found[str]]
    keys: list[str]
    row: str
    names: frozenset[str]  # of the site and its columns
    parts: list[str]  # of <title>
    openers: Sequence[Line] = ()  # lines that stand where a headline would
    text_begun: float = math.inf  # the line by which several paragraphs have gone by


def read_hints(sheet: Sheet) -> Hints:
    meta = sheet.page.meta
    titles = [(meta[name], "meta_title", meta_path(name)) for name in LABELS["meta"]["title"] if name in meta]
    if isinstance(headline := sheet.linked_data.get("headline"), str):
        titles.append((headline, "linked_data", 'script[type="application/ld+json"]'))
    if sheet.is_wechat:
        # A text share has no headline, and gives all of its text instead.
        titles = [(text.partition("\\n")[0], rule, where) for text, rule, where in titles]
    titles.append((sheet.tab_title, "tab_title", "head > title"))
    stated = [Found(plain(text[:500]), text, rule, where) for text, rule, where in titles if text]
    names = {letters(meta[name]) for name in LABELS["meta"]["site"] if name in meta}
    return Hints(
        stated=stated,
        keys=list(dict.fromkeys(letters(found.value) for found in stated)),
        row=letters(sheet.row.title) if sheet.row else "",
        names=_COLUMNS | names | {letters(name) for name in sheet.template.names},
        parts=[letters(part) for part in segments(sheet.tab_title)],
    )


def stated_headline(sheet: Sheet, hints: Hints) -> Found[str] | None:
    """With no headline on show, trust the page's head, then the row."""
    row = Found(tidy(sheet.row.title), sheet.row.title, "row", "row") if sheet.row and hints.row else None
    for stated in hints.stated:
        text = _without_site(stated, hints)
        if any(text in line.text and is_footer(line.text) for line in sheet.lines[-20:]):
            continue
        if row and len(hints.row) > len(letters(text)) > 7 and hints.row.startswith(letters(text)):
            return row  # the head's copy was cut short
        if text and (row is None or stated.rule != "tab_title" or agreement_with_row(letters(text), hints.row)):
            return Found(text, stated.text, stated.rule, stated.where)
    return row


def _without_site(stated: Found[str], hints: Hints) -> str:
    parts = [part for part in segments(stated.value) if letters(part) not in hints.names]
    if stated.rule == "tab_title" or stated.value.startswith(_GREETINGS):
        parts = [_without_site_name(part) for part in parts if not is_site_name(part) and not is_column_name(part)]
        parts = [part for part in parts if part not in WORDS["bare_titles"]]
    if stated.rule != "tab_title" and parts == segments(stated.value) and letters(stated.value) != "".join(hints.parts):
        return stated.value
    if not parts:
        return ""
    return parts[0] if len(parts[0]) >= 8 else max(parts, key=len)


def _without_site_name(title: str) -> str:
    """Only a name that ends as a website's does: 某大学：… opens many a headline."""
    if marks := list(_WEAK_SEPARATOR.finditer(title)):
        first, last = title[: marks[0].start()], title[marks[-1].end() :]
        if is_site_name(last) and last.endswith(_WEBSITE_ENDINGS):
            return title[: marks[-1].start()]
        if is_site_name(first) and first.endswith(_WEBSITE_ENDINGS):
            return title[marks[0].end() :]
    return title


def is_site_name(text: str) -> bool:
    return (len(text) <= 14 and text.endswith(_SITE_ENDINGS)) or text.startswith(_GREETINGS)


def is_column_name(text: str) -> bool:
    return bool(_COLUMN.fullmatch(text))


def is_site_part(key: str, hints: Hints) -> bool:
    """Whether this is the closing part of a <title> that opens with something as long."""
    parts = hints.parts
    return len(parts) > 1 and key in parts[1:] and key != parts[0] and len(parts[0]) >= min(len(key), 8)


def agreement_with_row(key: str, row: str) -> float:
    if len(row) < 4 or len(key) < 4:
        return 3.0 * (key == row)
    if key == row or (key.startswith(row) and len(key) < len(row) + 50):
        return 3.0
    return 1.5 * ((key in row and len(key) * 2 > len(row)) or key[:10] == row[:10])


def agreement_with_head(key: str, hints: Hints) -> float:
    """How fully one of the page's own titles is this text."""
    best = 0.0
    for title in hints.keys:
        if key in title:
            share = len(key) / len(title)
            leads = title.startswith(key) or key in hints.parts
            best = max(best, (2.5 + 2 * share if leads else 4 * share) * min(1, len(key) / 6))
        elif len(title) >= 8 and len(key) >= 8 and (title[:8] == key[:8] or title in key):
            best = max(best, 2.0 if len(key) < 2.5 * len(title) else 0)
    return best
