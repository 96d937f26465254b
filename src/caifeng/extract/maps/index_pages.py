"""The maps that a collection's index page lists."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from caifeng.extract.maps.details import Found, labelled_scale, publisher_in, scale_in, size_in, year_beside, year_in
from caifeng.extract.maps.entries import Entry, entries
from caifeng.extract.maps.hints import may_list_maps
from caifeng.extract.maps.judging import Candidate, maps_among
from caifeng.extract.maps.lines import Lines, Link
from caifeng.extract.maps.words import (
    TITLE_PARTS,
    WORDS,
    field_of,
    format_of,
    is_plain,
    names_collection,
    names_other_file,
)
from caifeng.extract.page import ParsedPage
from caifeng.extract.vocabulary import any_of
from caifeng.records import Evidence, ListedMap
from caifeng.text.places import Gazetteer, Place, gazetteer

_LABELLED = re.compile(rf"({any_of(label for labels in WORDS['labels'].values() for label in labels)}) ?[:：] ?", re.I)
_TITLE_END = re.compile(r"[,，;；|]\s?(?=\D*\d)|\s[-–—]\s|(?<=[a-z]{4})\.\s|比例尺|\b[Ss]cale\b|(?<=\s)1 ?[:：∶]")
_KEY_MAP = re.compile(r"(?i)\b(?:index|key|legend)\b|索引|接图表|图例")  # not at its series' scale
_SHEET_NUMBER = re.compile(r"[A-Z]{0,3}[-\d ./]+[A-Z]?")
_PROSE = 200  # bytes, which weigh Chinese and English alike: a line this long that belongs to no file is a paragraph


def listed_maps(page: ParsedPage, place_changes: str = "") -> list[ListedMap]:
    """One for each file; none for an ordinary page. `place_changes` is the text of a user's place file."""
    if not may_list_maps(page):
        return []
    lines, places = Lines(page), gazetteer(place_changes)
    found = entries(lines)
    title = " ".join(node.text().split()) if (node := page.tree.css_first("title")) else ""
    for entry in found:
        entry.headings.append(title)
    candidates = [
        Candidate(entry, about, [_format(link, entry, lines) for link in entry.links])
        for entry in found
        if (about := _describe(entry, places)).title
    ]
    files: dict[str, ListedMap] = {}
    for each in maps_among(candidates, _is_article(lines, found), is_local=bool(places.find(title))):
        for file in _files(each.entry, each.about, lines, page):
            files.setdefault(file.url, file)
    return list(files.values())


def _is_article(lines: Lines, found: list[Entry]) -> bool:
    """Whether paragraphs outweigh the list of files."""
    listed = {at for entry in found for at in entry.lines}
    lengths = [len(" ".join(line.text.split()).encode()) for line in lines.lines]
    prose = sum(length for at, length in enumerate(lengths) if length > _PROSE and at not in listed)
    return prose > max(5 * _PROSE, 2 * sum(lengths[at] for at in listed))


def _describe(entry: Entry, places: Gazetteer) -> ListedMap:
    labelled = _labelled(entry)
    title, rule = _title(entry, labelled)
    words = [text for name, text in entry.texts if name != "other"]
    for link in entry.links:
        words = [text if link.is_named or not link.label else text.replace(link.label, " ") for text in words]
    rest = [_trimmed(text.replace(title, " ", 1)) for text in words]
    description = " | ".join(text for text in rest if not is_plain(text))
    evidence = [Evidence("title", title, rule, "row")]
    values: dict[str, Any] = {}
    readers: dict[str, Callable[[str], Found[Any] | None]] = {
        "year": year_beside,
        "scale": scale_in,
        "publisher": publisher_in,
    }
    for name, read in readers.items():
        read = _UNDER_A_LABEL.get(name, read) if name in labelled else read
        texts = [("row", labelled[name])] if name in labelled else [("row", "" if entry.is_page else description)]
        texts += [("title", title)] if name != "publisher" else []
        texts += (
            [("heading", heading) for heading in entry.headings]
            if name == "scale" and not _KEY_MAP.search(title)
            else []
        )
        if found := next(((where, value) for where, text in texts if (value := read(text))), None):
            values[name] = found[1].value
            evidence.append(Evidence(name, found[1].text, found[1].rule, found[0]))
    if region := _region(entry, labelled.get("region", ""), title, places):
        values["region"] = region[0]
        evidence.append(region[1])
    return ListedMap("", title, description=description or None, evidence=evidence, **values)


def _as_written(text: str) -> Found[str] | None:
    name = _trimmed(re.split(r"[，；;|]|[, ] ?\d{4}|\(\d", text)[0])
    return Found(name, name, "label") if name and name.lower() not in ("不详", "未知", "unknown", "n/a") else None


_UNDER_A_LABEL: dict[str, Callable[[str], Found[Any] | None]] = {
    "publisher": _as_written,
    "scale": labelled_scale,
    "year": year_in,
}


def _labelled(entry: Entry) -> dict[str, str]:
    found = {name: text for name, text in reversed(entry.texts) if name}
    for _, text in entry.texts:
        _, *pieces = _LABELLED.split(text)
        for label, value in zip(pieces[::2], pieces[1::2], strict=True):
            found.setdefault(field_of(label), value.strip())
    return found


def _title(entry: Entry, labelled: dict[str, str]) -> tuple[str, str]:
    """The title, and the rule that found it."""
    named = next((link.label for link in entry.links if link.is_named), "")
    pictures = [link.picture.attrs.get("alt") or "" for link in entry.links if link.picture]
    texts = [text for name, text in entry.texts if not name and not is_plain(text) and not text.isdecimal()]
    text = min(texts, key=lambda text: bool(_SHEET_NUMBER.fullmatch(text)), default="")
    for link in entry.links:
        text = text.replace(link.label, "|") if link.label and not link.is_named else text
    options = [
        (next((text for name, text in entry.texts if name == "title"), ""), "column"),
        (named, "link"),
        (labelled.get("title", ""), "label"),
        (entry.heading, "heading"),
        (_TITLE_END.split(text.strip("| "))[0].partition("|")[0], "beside_link"),
        *((alternative, "picture") for alternative in pictures),
        *((link.node.attrs.get("title") or "", "link_title") for link in entry.links),
    ]
    return next(((_trimmed(title)[:300], rule) for title, rule in options if not is_plain(title)), ("", ""))


def _trimmed(text: str) -> str:
    text = re.sub(r"[(\[（【][\s|,/]*[)\]）】]", "", text)
    return " ".join(text.split()).lstrip(" ,，;；:：|-–—·•.。)]").rstrip(" ,，、;；:：|-–—·•/([（【")


def _region(entry: Entry, stated: str, title: str, places: Gazetteer) -> tuple[str, Evidence] | None:
    """Each heading is read in the light of those above it, and the title in the light of them all."""
    # A page's title ends with its site's name, and where a library stands says nothing of its maps.
    parts = TITLE_PARTS.split(entry.headings[-1])
    page_title = next((part for part in parts if names_collection(part)), "")
    headings = [
        each for each in [page_title, *reversed(entry.headings[:-1])] if not re.search("(?i)library|馆|大学", each)
    ]
    context: list[str] = []
    found = None
    for where, text in [*(("heading", heading) for heading in headings), ("row", stated), ("title", title)]:
        if not (mention := places.find(text, context)):
            continue
        if found and found[1].where == "row" and not _lies_in(mention.place, found[0], places):
            continue  # the stated region stands: the title names a namesake, or more than the map is filed under
        found = None
        if mention.place:
            found = mention.place.code, Evidence("region", mention.text, "place_name", where)
            context.insert(0, mention.place.code)
    return found


def _lies_in(place: Place | None, code: str, places: Gazetteer) -> bool:
    return place is not None and any(each.code == code for each in places.lineage(place.code))


def _files(entry: Entry, about: ListedMap, lines: Lines, page: ParsedPage) -> Iterator[ListedMap]:
    # A thumbnail that opens a preview, beside a link to the map itself, is no second map.
    links = [link for link in entry.links if link.label or not link.picture] or entry.links
    if not all(link.is_named for link in links):  # nor is the "Report" beside a "Plate"
        links = [link for link in links if not (link.is_named and names_other_file(link.label))]
    pictures = (link.picture.attrs.get("src") for link in entry.links if link.picture)
    thumbnail = next((page.resolve(source) for source in pictures if source and not source.startswith("data:")), None)
    is_alone = len({link.url for link in links}) == 1
    for link in links:
        size = size_in(" | ".join(text for _, text in entry.texts) if is_alone else _beside(link, lines))
        file_format = _format(link, entry, lines)
        evidence = [Evidence("format", link.url.rpartition("/")[2], "file_name", "url")] if file_format else []
        evidence += [Evidence("size", size.text, size.rule, "row")] if size else []
        yield replace(
            about,
            url=link.url,
            format=file_format,
            size=size.value if size else None,
            thumbnail=thumbnail,
            evidence=about.evidence + evidence,
        )


def _format(link: Link, entry: Entry, lines: Lines) -> str | None:
    is_alone = len({each.url for each in entry.links if each.label}) <= 1
    return format_of(
        link.url, " ".join([link.label, *(text for _, text in entry.texts)]) if is_alone else _beside(link, lines)
    )


def _beside(link: Link, lines: Lines) -> str:
    """A link's label and the words up to the next link."""
    line = lines.lines[link.line]
    end = next((other.start for other in line.links if other.start > link.start), None)
    return " ".join(line.text[link.start : end].split())
