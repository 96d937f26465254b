"""Find the headline: the line that the page's own titles name, that looks like a heading and leads a byline."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from caifeng.extract.articles.evidence import Found, meta_path
from caifeng.extract.articles.files import links_to_file
from caifeng.extract.articles.furniture import WORDS, is_breadcrumb, is_ending, is_footer, is_furniture
from caifeng.extract.articles.labels import WORDS as LABELS
from caifeng.extract.articles.labels import fields_of
from caifeng.extract.articles.lines import HEADINGS, Line, tidy
from caifeng.extract.articles.sheet import OUTSIDE, Sheet
from caifeng.extract.articles.template import place_of
from caifeng.extract.vocabulary import any_of

_LONGEST = 220
_ENOUGH = 3.0
_MOST_WEIGHED = 60
_CERTAIN = 8.0
_ABOVE_BYLINE = 3.0
_CONFIRMING = ("stated", "row", "above_byline", "labelled", "usual_place")
_SITE_ENDINGS = tuple(WORDS["site_endings"])
_HOME = re.compile(r"(?:https?://[^/]+/?|/)(?:(?:index|main|default)\.\w+)?")
_NOT_LETTERS = re.compile(r"[\W_]+")
# A hyphen between digits or Latin letters is part of the headline: 2024-2025, COVID-19.
_SEPARATOR = re.compile(r"\s[-–—·»:/]+\s|\s?(?:[_|]|-{2,}|>{1,2})\s?|(?<![\dA-Za-z])-|-(?![\dA-Za-z])")
_LABEL = re.compile(rf"{any_of(WORDS['title_labels'])}\s?[:：]\s?")
_ELLIPSIS = re.compile(r"(?:\.{2,3}|…{1,2})$")
_STYLED = re.compile(r"font-size:\s*(?:1[89]|[2-4]\d)|font-weight:\s*(?:bold|[6-9]00)|text-align:\s*center", re.I)
_DATE_FIRST = re.compile(r"\W?20\d\d[-/.]\d")
_HAS_YEAR = re.compile(r"\d\d[-/.年]\d\d?[-/.月]\d|\d,? 20\d\d|[a-z] 20\d\d|来源|作者")
_SENTENCE_END = re.compile(r"。|[a-z]\.(?: |$)")
_SECTION = re.compile(r"^[（(]?[一二三\d]{1,2}[、.)）]|[:：]$")
_HEADING_WEIGHTS = {"h1": 3.0, "h2": 2.0, "h3": 1.5, "h4": 1.0, "h5": 1.0, "h6": 0.5}


class Headline(NamedTuple):
    found: Found[str]
    start: int | None = None  # its lines, if the page shows it
    end: int = 0


class _Candidate(NamedTuple):
    text: str
    line: Line
    end: int


def letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text).lower()


_COLUMNS = frozenset(map(letters, WORDS["columns"]))


def segments(title: str) -> list[str]:
    return [part.strip() for part in _SEPARATOR.split(title) if part.strip()]


@dataclass(frozen=True, slots=True)
class _Hints:
    """What the page's head and the list row call the article, each reduced to its letters."""

    stated: list[Found[str]]
    keys: list[str]
    row: str
    names: frozenset[str]  # of the site and its columns
    parts: list[str]  # of <title>
    openers: Sequence[Line] = ()  # the lines just above the page's first paragraph, and the first in its box


def find_headline(sheet: Sheet) -> Headline | None:
    hints = _hints(sheet)
    # Most pages put it in a heading that the head confirms, which spares weighing every other line.
    headings = [sheet.lines[box.start] for box in sheet.layout.boxes if box.tag == "h1" and box.start < box.end]
    best, signals, score = _best(sheet, hints, headings)
    if score < _CERTAIN:
        hints = replace(hints, openers=_openers(sheet))
        best, signals, score = _best(sheet, hints, sheet.lines)
    stated = None if best and _is_confirmed(signals) else _stated_only(sheet, hints)
    # A line that merely looks like a headline gives way to a full one in the page's head or the row.
    if best and not (stated and (stated.rule != "tab_title" or _is_full(stated, hints))):
        rule = "+".join(name for name, weight in signals.items() if weight > 0)
        found = Found(_without_label(best.text), best.text, rule, best.line.box.node)
        return Headline(found, best.line.index, best.end)
    return Headline(stated) if stated else None


def _best(sheet: Sheet, hints: _Hints, lines: list[Line]) -> tuple[_Candidate | None, dict[str, float], float]:
    best, signals, score = None, {}, _ENOUGH
    rated = [(candidate, _signals(sheet, hints, candidate)) for candidate in _candidates(sheet, hints, lines)]
    for candidate, weights in sorted(rated, key=lambda pair: -sum(pair[1].values()))[:_MOST_WEIGHED]:
        if sum(weights.values()) + _ABOVE_BYLINE < score:
            break  # the dearer signals cannot lift the rest far enough
        weights["above_byline"] = _above_byline(sheet, candidate)
        total = sum(weights.values())
        total -= _doubts(sheet, hints, candidate, bool(weights["above_byline"])) if total >= score else 0
        if total > score or (total == score and best is None):
            best, signals, score = candidate, weights, total
    return best, signals, score


def _is_confirmed(signals: dict[str, float]) -> bool:
    return signals["heading"] >= _HEADING_WEIGHTS["h1"] or any(signals[name] for name in _CONFIRMING)


def _is_full(stated: Found[str], hints: _Hints) -> bool:
    return len(hints.parts) > 1 and len(letters(stated.value)) >= 12


def _hints(sheet: Sheet) -> _Hints:
    meta = sheet.page.meta
    titles = [(meta[name], "meta_title", meta_path(name)) for name in LABELS["meta"]["title"] if name in meta]
    if isinstance(headline := sheet.linked_data.get("headline"), str):
        titles.append((html.unescape(headline), "linked_data", 'script[type="application/ld+json"]'))
    titles.append((sheet.tab_title, "tab_title", "head > title"))
    stated = [Found(tidy(text[:500]), text, rule, where) for text, rule, where in titles if text]
    names = {letters(meta[name]) for name in LABELS["meta"]["site"] if name in meta}
    return _Hints(
        stated=stated,
        keys=list(dict.fromkeys(letters(found.value) for found in stated)),
        row=letters(sheet.row.title) if sheet.row else "",
        names=_COLUMNS | names | {letters(name) for name in sheet.template.names},
        parts=[letters(part) for part in segments(sheet.tab_title)],
    )


def _openers(sheet: Sheet) -> list[Line]:
    lines = sheet.lines
    first = next((line for line in lines if not line.is_link and _SENTENCE_END.search(line.text, 8, 400)), None)
    if first is None:
        return []
    above = [line for line in lines[max(first.index - 8, 0) : first.index] if line.text]
    bylines = [line.index for line in above if sheet.is_byline(line)]
    frame = next(box for box in first.box.lineage() if box.start <= min(bylines)) if bylines else None
    framed = [line for line in above if frame and frame.start <= line.index < min(bylines)]
    leading = [] if any(line.is_link for line in framed) else framed[:1]
    return [line for line in (*leading, *above[-2:]) if not _SECTION.search(line.text)]


def _candidates(sheet: Sheet, hints: _Hints, lines: list[Line]) -> Iterator[_Candidate]:
    stated = " ".join([*(found.value for found in hints.stated), sheet.row.title if sheet.row else ""]).lower()
    for line in lines:
        text = line.text
        if not 1 < len(text) <= _LONGEST or not line.parts:
            continue
        heading = _heading_of(line)
        headed = heading or "title" in line.box.roles
        echoed = text[:6].lower() in stated or text[-6:].lower() in stated
        if line.is_link and heading != "h1" and not (echoed and (headed or len(text) > 7)):
            continue
        if headed or echoed or (len(text) < 120 and (_precedes_date(sheet.lines, line.index) or line in hints.openers)):
            yield _Candidate(_without_subtitle(line), line, line.index + 1)
            yield from _pieces(line, hints)
            if echoed or heading:
                yield from _continued(sheet, line, hints)


def _without_subtitle(line: Line) -> str:
    rest = list(line.parts)
    for mark in line.marks:
        if "subtitle" in mark.roles:
            rest[mark.start : mark.end] = [""] * (mark.end - mark.start)
    return line.text if rest == line.parts else tidy("".join(rest)) or line.text


def _precedes_date(lines: list[Line], index: int) -> bool:
    return any(len(line.text) < 160 and _HAS_YEAR.search(line.text) for line in lines[index + 1 : index + 3])


def _pieces(line: Line, hints: _Hints) -> Iterator[_Candidate]:
    """A headline that shares its line with a date, a badge or a subtitle."""
    if 1 < len(line.parts) < 16:
        pieces = [line.text_of(mark) for mark in line.marks if "title" in mark.roles]
        pieces += [tidy(part) for part in line.parts if (key := letters(part)) and key in (*hints.keys, *hints.parts)]
        if fields_of(rest := tidy("".join(line.parts[1:]))) or _DATE_FIRST.match(rest):
            pieces.append(tidy(line.parts[0]))
        yield from (_Candidate(piece, line, line.index + 1) for piece in pieces if 3 < len(piece) < len(line.text))


def _continued(sheet: Sheet, line: Line, hints: _Hints) -> Iterator[_Candidate]:
    """A headline broken over two or three lines."""
    text = line.text
    for following in sheet.lines[line.index + 1 : line.index + 3]:
        if not following.text or len(following.text) > _LONGEST:
            return
        text += (" " if following.text[0].isascii() and text[-1].isascii() else "") + following.text
        same_heading = following.box is line.box and line.box.tag in HEADINGS
        if not (same_heading or any(letters(text) in key for key in (*hints.keys, hints.row))):
            return
        if sheet.is_byline(following) or letters(following.text) in hints.parts[1:]:
            return
        yield _Candidate(text, line, following.index + 1)


def _heading_of(line: Line) -> str | None:
    box = line.box
    if box.tag in HEADINGS:
        return box.tag
    return box.parent.tag if box.parent and box.parent.tag in HEADINGS else None


def _signals(sheet: Sheet, hints: _Hints, candidate: _Candidate) -> dict[str, float]:
    key, usual = letters(_without_label(candidate.text)), sheet.template.headline
    opens = sheet.lines[candidate.end - 1] in hints.openers
    return {
        "stated": _stated(key, hints),
        "row": _agrees_with_row(key, hints.row) if hints.row else 0.0,
        "heading": _looks_like_heading(candidate),
        "opens_text": 1.6 * opens,
        "below_breadcrumb": 0.8 * (opens and _below_breadcrumb(sheet, candidate.line)),
        "labelled": 3.0 * bool(_LABEL.match(candidate.text)),
        "usual_place": 3.0 * bool(usual and place_of(candidate.line.box) == usual),
    }


def _below_breadcrumb(sheet: Sheet, line: Line) -> bool:
    return any(is_breadcrumb(other.text) for other in sheet.lines[max(line.index - 2, 0) : line.index])


def _stated(key: str, hints: _Hints) -> float:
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


def _agrees_with_row(key: str, row: str) -> float:
    if len(row) < 4 or len(key) < 4:
        return 3.0 * (key == row)
    if key == row or (key.startswith(row) and len(key) < len(row) + 50):
        return 3.0
    return 1.5 * ((key in row and len(key) * 2 > len(row)) or key[:10] == row[:10])


def _looks_like_heading(candidate: _Candidate) -> float:
    line = candidate.line
    box = line.box
    named = "title" in box.roles or any("title" in mark.roles for mark in line.marks)
    named = named or bool(box.parent and "title" in box.parent.roles and box.parent.start == line.index)
    if heading := _heading_of(line):
        return _HEADING_WEIGHTS[heading] + 0.7 * named
    attributes = box.node.attributes
    styled = attributes.get("align") == "center" or _STYLED.search(attributes.get("style") or "")
    return 1.5 if named else 0.8 * bool(styled or any(mark.tag in ("b", "strong") for mark in line.marks))


def _above_byline(sheet: Sheet, candidate: _Candidate) -> float:
    following = [line for line in sheet.lines[candidate.end : candidate.end + 6] if line.text][:4]
    for distance, line in enumerate(following):
        if sheet.is_byline(line):
            labelled = any(field.kind != "other" for field in fields_of(line.text))
            return _ABOVE_BYLINE - 0.7 * (not labelled) - 0.6 * distance
    return 0.0


def _doubts(sheet: Sheet, hints: _Hints, candidate: _Candidate, above_byline: bool) -> float:
    text, line, _ = candidate
    key = letters(_without_label(text))
    around = [box for box in line.box.lineage() if box.end - box.start < len(sheet.lines) * 0.5]
    heading = _heading_of(line)
    stated = len(key) > 7 and any(key in title for title in hints.keys)
    return (
        20.0 * (not key or is_breadcrumb(text))
        + 6.0 * (key in hints.names or line.index in sheet.repeated or _links_home(line))
        + 6.0 * (not stated and (is_furniture(text) or is_ending(text) or is_footer(text)))
        + 5.0 * (not stated and text == line.text and sheet.is_byline(line))
        + 3.0 * (not stated and any(field.start == 0 and field.value for field in fields_of(text)) and "：" in text[:6])
        + 4.0 * (not above_byline and _above_menu(sheet, candidate))
        + 2.0 * any(is_breadcrumb(other.text) for other in sheet.lines[candidate.end : candidate.end + 2])
        + 3.0 * any(box.roles & OUTSIDE for box in around)
        + 3.0 * (not above_byline and text == sheet.tab_title and _is_site_name(text))
        + 3.0 * _is_site_part(key, hints)
        + 3.0 * (len(key) <= 30 and not _leads_tab_title(key, hints, heading) and _is_said_by_site(sheet, candidate))
        + (1.0 if heading else 2.5) * line.is_link
        + 2.0 * (text.endswith(("。", "：", ":", "；")) and not heading)
        + 1.5 * _is_part_of_heading(sheet, candidate)
        + 1.0 * bool(_ELLIPSIS.search(text))
        + 1.5 * any("content" in box.roles for box in around if box.tag != "article")
    )


def _is_part_of_heading(sheet: Sheet, candidate: _Candidate) -> bool:
    box = candidate.line.box
    rest = (*sheet.lines[box.start : candidate.line.index], *sheet.lines[candidate.end : box.end])
    return box.tag in HEADINGS and any(line.box is box and line.text and not sheet.is_byline(line) for line in rest)


def _links_home(line: Line) -> bool:
    return line.is_link and any(_HOME.fullmatch(mark.node.attrs.get("href") or "#") for mark in line.marks)


def _above_menu(sheet: Sheet, candidate: _Candidate) -> bool:
    """Whether the site's first menu comes next, as it does after the site's name."""

    def menu_size(lines: list[Line]) -> int:
        links = (line for line in lines if line.is_link and not is_furniture(line.text) and not links_to_file(line))
        return sum(1 if line.parts else 5 for line in links)

    before, after = sheet.lines[: candidate.line.index], sheet.lines[candidate.end : candidate.end + 6]
    return len(before) < 15 and menu_size(before) < 5 and menu_size(after) > 3


def _leads_tab_title(key: str, hints: _Hints, heading: str | None) -> bool:
    return heading == "h1" and len(hints.parts) > 2 and key == hints.parts[0]


def _is_site_name(text: str) -> bool:
    return len(text) <= 14 and text.endswith(_SITE_ENDINGS)


def _is_site_part(key: str, hints: _Hints) -> bool:
    """Whether this is the closing part of a <title> that opens with something as long."""
    parts = hints.parts
    return len(parts) > 1 and key in parts[1:] and key != parts[0] and len(parts[0]) >= min(len(key), 8)


def _is_said_by_site(sheet: Sheet, candidate: _Candidate) -> bool:
    """A column's name is also a link in the menu, and the site's name is in the footer."""
    text = candidate.text
    echoes = [line for line in sheet.lines if text in line.text and line is not candidate.line]
    in_menu = text in sheet.layout.menu_items or any(line.text == text and line.is_link for line in echoes)
    return (in_menu and len(text) <= 8) or any(is_footer(line.text) for line in echoes)


def _without_label(text: str) -> str:
    label = _LABEL.match(text)
    return text[label.end() :] if label else text


def _stated_only(sheet: Sheet, hints: _Hints) -> Found[str] | None:
    """With no headline on show, trust the page's head, then the row."""
    row = Found(tidy(sheet.row.title), sheet.row.title, "row", "row") if sheet.row and hints.row else None
    for stated in hints.stated:
        text = _without_site(stated, hints)
        if any(text in line.text and is_footer(line.text) for line in sheet.lines[-20:]):
            continue
        if text and (row is None or stated.rule != "tab_title" or _agrees_with_row(letters(text), hints.row)):
            return Found(text, stated.text, stated.rule, stated.where)
    return row


def _without_site(stated: Found[str], hints: _Hints) -> str:
    parts = [part for part in segments(stated.value) if letters(part) not in hints.names]
    if stated.rule == "tab_title":
        parts = [part for part in parts if not _is_site_name(part)]
    if stated.rule != "tab_title" and parts == segments(stated.value) and letters(stated.value) != "".join(hints.parts):
        return stated.value
    if not parts:
        return ""
    return parts[0] if len(parts[0]) >= 8 else max(parts, key=len)
