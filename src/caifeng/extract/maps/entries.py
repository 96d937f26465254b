"""Which words of a page belong to which of its files, and which headings stand over them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

from caifeng.extract.maps.details import scale_in, size_in, year_in
from caifeng.extract.maps.lines import Line, Lines, Link
from caifeng.extract.maps.words import field_of, format_of, is_plain, names_section

_LONGEST_ENTRY = 1200  # characters; more is an article that happens to hold a link
_MOST_LINKS = 8  # to one map's formats and sizes
_MOST_LEVELS = 8
_MOST_FOLLOWING = 12
_DETAILS = ("title", "region", "year", "scale", "publisher")
_ITEMS = ("li", "tr", "figure", "article")


@dataclass(slots=True)
class Entry:
    """One map, which may be offered as several files."""

    links: list[Link]
    texts: list[tuple[str, str]]  # each with the field that its column or label names, if any
    lines: range
    heading: str = ""  # its own, as a card has
    headings: list[str] = field(default_factory=list)  # those above it, the nearest first
    is_page: bool = False  # the whole page is about it


def entries(page: Lines) -> list[Entry]:
    if own := _whole_page(page):
        return [own]
    holders = defaultdict(list)
    for link in page.links:
        for node in _ancestors(link.node):
            holders[node.mem_id].append(link)
    found: list[Entry] = []
    taken: set[int] = set()
    for link in page.links:
        if link.node.mem_id not in taken:
            new = _entries_at(link, page, holders, found[-1].lines.stop if found else 0)
            taken.update(each.node.mem_id for entry in new for each in entry.links)
            found += new
    _set_headings(found, page)
    return found


def _whole_page(page: Lines) -> Entry | None:
    """A catalogue's page for one item: a heading, its labelled details, and links that say only "Download"."""
    links = [link for link in page.links if not link.is_named and (link.label or not link.picture)]
    links = links or [link for link in page.links if not link.is_named]
    if not links or not _is_one_map(links):
        return None
    stated = [(at, name) for at, line in enumerate(page.lines) if (name := _label_of(line)) in _DETAILS]
    names = [name for _, name in stated]
    if len(names) < 2 or len(set(names)) < len(names):  # a label that comes twice is a list's
        return None
    above = [at for at in range(stated[0][0]) if _may_be_title(page.lines[at])]
    if not above or any(link.is_named for link in page.links if above[-1] < link.line <= stated[-1][0]):
        return None
    if not (links := [link for link in links if link.line > above[-1]]):
        return None
    span = range(above[-1], len(page.lines))
    # What has no label may be the site's own: a footer's year, or a related item's scale.
    texts = [(name, text) for name, text in _labelled(page.lines[span.start :]) if name or _label_in(text)]
    texts += [("", " ".join(page.lines[at].text.split())) for at in dict.fromkeys(link.line for link in links)]
    return Entry(links, texts, span, " ".join(page.lines[span.start].text.split()), is_page=True)


def _may_be_title(line: Line) -> bool:
    """Bold words above the details are more likely a label."""
    is_marked = line.block.tag in ("h1", "h2", "h3") or not line.bold.strip()
    return bool(line.rank) and is_marked and not names_section(line.text)


def _label_of(line: Line) -> str:
    return field_of(line.text.strip()) if line.is_label else _label_in(line.text)


def _label_in(text: str) -> str:
    label, *value = re.split("[:：]", text.strip()[:80], maxsplit=1)
    return field_of(label) if value else ""


def _entries_at(link: Link, page: Lines, holders: dict[int, list[Link]], free: int) -> list[Entry]:
    """`free` is the first line that no earlier entry has."""
    line = page.lines[link.line]
    if not _is_one_map(line.links):
        return list(_within_line(line, link.line))
    links, span, is_closed = line.links, page.spans[link.node.mem_id], False
    for node in _ancestors(link.node):
        if (wider := page.spans.get(node.mem_id)) is None or node.tag == "a":
            continue
        if not _is_one_map(holders[node.mem_id]) or not _is_card(node, page.lines[wider.start : wider.stop]):
            break
        links, span = holders[node.mem_id], wider
        if is_closed := node.tag in _ITEMS and _has_words(page.lines[span.start : span.stop]):
            break
    if not is_closed:
        span = _with_neighbours(span, page.lines, free, is_named=any(each.is_named for each in links))
    own = page.lines[span.start : span.stop]
    heading = next((each.text for each in own if each.rank and not field_of(each.text.strip())), "")
    return [Entry(links, _labelled(own), span, " ".join(heading.split()))]


def _is_card(node: LexborNode, lines: list[Line]) -> bool:
    """Whether a block that holds one map's links is about that map alone, and not a section with a short list."""
    if node.tag in ("body", "main", "table", "tbody") or sum(len(line.text.strip()) for line in lines) > _LONGEST_ENTRY:
        return False
    headings = [line for line in lines if line.rank and not field_of(line.text.strip())]
    is_named = any(link.is_named for line in lines for link in line.links)
    return node.tag in _ITEMS[1:] or len(headings) <= (0 if is_named else 1)


def _has_words(lines: list[Line]) -> bool:
    return not all(is_plain(line.text) for line in lines)


def _is_one_map(links: list[Link]) -> bool:
    if len(links) > _MOST_LINKS:
        return False
    named = {link.url: link.label for link in links if link.is_named}
    plain = {link.url: (link.label, format_of(link.url, "")) for link in links if link.label and not link.is_named}
    pictured = {link.url for link in links if link.picture and not link.label}
    return len(named) <= 1 and len(pictured) <= 1 and len(set(plain.values())) == len(plain)


def _within_line(line: Line, number: int) -> Iterator[Entry]:
    """Several maps on one line: each has the words up to the next."""
    groups: list[list[Link]] = []
    for link in line.links:
        if groups and _is_one_map([*groups[-1], link]):
            groups[-1].append(link)
        else:
            groups.append([link])
    for links, end in zip(groups, [*(group[0].start for group in groups[1:]), None], strict=True):
        text = " ".join(line.text[links[0].start : end].split())
        yield Entry(links, [("", text[:_LONGEST_ENTRY])], range(number, number + 1))


def _with_neighbours(span: range, lines: list[Line], free: int, *, is_named: bool) -> range:
    """With the title above a bare "Download", or else with the details below a title."""
    start, stop = span.start, span.stop
    own = lines[start:stop]
    if not is_named and not any(line.rank for line in own):
        above = range(start - 1, max(free, start - _MOST_FOLLOWING) - 1, -1)
        title = next((at for at in above if lines[at].rank), None)
        is_term = title is not None and lines[title].block.tag == "dt" and all(line.block.tag == "dd" for line in own)
        if (
            title is not None
            and (is_term or not _has_words(own))
            and not any(link.picture for line in own for link in line.links)
        ):
            start = title
    for at in range(stop, min(stop + _MOST_FOLLOWING, len(lines))):
        line = lines[at]
        if line.links or line.rank or line.has_other_link or len(line.text) > _LONGEST_ENTRY:
            break
        if not line.text.strip():
            continue
        is_next_item = line.block.tag in ("li", "td") and line.block.mem_id != lines[start].block.mem_id
        if line.block.tag != "dd" and (start < span.start or is_next_item or not _is_detail(line.text)):
            break
        stop = at + 1
    return range(start, stop)


def _is_detail(text: str) -> bool:
    is_footer = re.search(r"(?i)©|copyright|updated|版权|更新", text)
    return not is_footer and bool(
        field_of(text.strip()) or _label_in(text) or scale_in(text) or year_in(text) or size_in(text)
    )


def _labelled(lines: list[Line]) -> list[tuple[str, str]]:
    texts, pending = [], ""
    for line in lines:
        if not (text := " ".join(line.text.split())[:_LONGEST_ENTRY]):
            continue
        if not line.links and (line.is_label or line.block.tag in ("dt", "th")) and field_of(text):
            pending = field_of(text)
        else:
            texts.append((pending or line.column, text))
            pending = ""
    return texts


def _set_headings(found: list[Entry], page: Lines) -> None:
    above: list[tuple[int, int, str]] = []  # each heading's rank, the line where its reach ends, and its text
    reached = 0
    for entry in found:
        for at in range(reached, entry.lines.start):
            if rank := (line := page.lines[at]).rank:
                above = [heading for heading in above if heading[0] < rank]
                above.append((rank, _reach(line, page), " ".join(line.text.split())))
        entry.headings = [text for _, end, text in reversed(above) if entry.lines.start < end]
        reached = max(reached, entry.lines.stop)


def _reach(heading: Line, page: Lines) -> int:
    """A heading ends with its section, so a sidebar's says nothing of the list beside it."""
    if heading.block.tag != "h1":
        for node in [heading.block, *_ancestors(heading.block)]:
            span = page.spans.get(node.mem_id, range(0))
            if (
                len(span) > 200
                or sum(bool(line.text.strip() or line.links) for line in page.lines[span.start : span.stop]) > 2
            ):
                return span.stop
    return len(page.lines)


def _ancestors(node: LexborNode) -> Iterator[LexborNode]:
    for _ in range(_MOST_LEVELS):
        if (parent := node.parent) is None or parent.tag == "html":
            return
        yield (node := parent)
