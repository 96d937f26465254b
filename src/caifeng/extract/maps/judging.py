"""Which of a page's files are maps. Much that speaks of maps is none: a paper, a leaflet, a photo of the map room."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import unquote

from caifeng.extract.maps.entries import Entry
from caifeng.extract.maps.titles import heads_maps, is_titled_map, is_titled_place
from caifeng.extract.maps.words import (
    ATTACHMENT,
    GEODATA,
    names_collection,
    names_kind_of_map,
    names_map,
    names_other_file,
    names_tool,
)
from caifeng.records import ListedMap

_CITATION = re.compile(r"(?i)\b(?:vol|pp)\. ?\d|\bdoi\b|\d\(\d+\)[,:] ?\d|journal|proceedings|学报|第\d+期")
_PICTURES = ("JPEG", "TIFF", "PNG", "GIF")
_ARCHIVES = {"ZIP", "RAR", "7z"}
_SERIES = 3
_SMALLEST_MODEL = 2500  # a denominator
_BEFORE_COMPUTERS = 1970  # an older "map" is of the earth, and not of a genome or a game


@dataclass(frozen=True)
class Candidate:
    entry: Entry
    about: ListedMap
    formats: list[str | None]  # of its links

    @cached_property
    def is_geodata(self) -> bool:
        return not GEODATA.isdisjoint(self.formats) and not names_tool(self.about.title)

    @cached_property
    def is_plainly_map(self) -> bool:
        """A tender's or a standard's title may well hold a scale."""
        title = self.about.title
        return self._states("scale", "row") or self._is_titled_map or (bool(self.about.scale) and not names_map(title))

    @cached_property
    def is_of_a_place(self) -> bool:
        return any(
            each.where == "row" or (each.where == "title" and is_titled_place(self.about.title, each.text))
            for each in self.about.evidence
            if each.field == "region"
        )

    @cached_property
    def is_dated_or_scanned(self) -> bool:
        """A scan is linked to by words, as a sheet's name; a photo is more often shown."""
        pairs = zip(self.entry.links, self.formats, strict=True)
        return bool(self.about.year) or any(link.is_named and kind in _PICTURES for link, kind in pairs)

    @cached_property
    def is_of_the_earth(self) -> bool:
        about = self.about
        is_old = about.year is not None and about.year < _BEFORE_COMPUTERS
        is_named_so = any(map(names_kind_of_map, (about.title, *self.entry.headings)))
        return bool(about.region or about.scale) or is_old or is_named_so

    @cached_property
    def is_something_else(self) -> bool:
        entry, title = self.entry, self.about.title
        if ATTACHMENT.match(title) or any(ATTACHMENT.match(text) for _, text in entry.texts[:1]):
            return True
        if self._states("scale", "row"):
            return False
        if _CITATION.search(self.about.description or "") or (names_map(title) and not self._is_titled_map):
            return True
        name = unquote(entry.links[0].url.rpartition("/")[2])
        heading = "" if names_map(title) and heads_maps(entry.headings[0]) else entry.headings[0]
        return names_other_file(f"{title} | {name} | {heading}")

    @cached_property
    def is_catalogued_map(self) -> bool:
        """On a page of its own it has no company, so its labels must tell."""
        names = dict(self.entry.texts)
        is_called_map = self._is_titled_map or names_map(names.get("type", ""))
        scale = self.about.scale
        has_scale = scale >= _SMALLEST_MODEL if scale else "scale" in names  # catalogues write "Scale not given"
        return (is_called_map and self.is_of_the_earth) or (has_scale and bool(self.about.region))

    @cached_property
    def shelf(self) -> tuple[str, str | None]:
        """The same for the files of one list."""
        parent = self.entry.links[0].node.parent
        return self.entry.headings[0], parent.tag if parent else None

    @cached_property
    def _is_titled_map(self) -> bool:
        """A place may follow the noun, as in "Road Map Kenya"."""
        title = self.about.title
        places = [each.text for each in self.about.evidence if (each.field, each.where) == ("region", "title")]
        return any(is_titled_map(title.removesuffix(place)) for place in ("", *places))

    def _states(self, field: str, where: str) -> bool:
        return any((each.field, each.where) == (field, where) for each in self.about.evidence)


def maps_among(candidates: list[Candidate], is_article: bool, is_local: bool) -> Iterator[Candidate]:
    """Geodata counts anywhere. Other files need a collection round them: its heading, or more of their kind.

    `is_local` is whether the page's title names a place.
    """
    company = _Company([each for each in candidates if not each.is_something_else], is_article, is_local)
    return (each for each in candidates if each.is_geodata or (not each.is_something_else and company.admits(each)))


class _Company:
    def __init__(self, candidates: list[Candidate], is_article: bool, is_local: bool) -> None:
        plain = [each for each in candidates if each.is_plainly_map]
        sure = [each for each in candidates if each.is_plainly_map or each.is_of_a_place or each.is_geodata]
        self._is_article = is_article
        self._is_of_the_earth = is_local or any(each.is_of_the_earth for each in sure)
        # Models and drawings have scales too, but are seldom named for a place.
        self._is_series = len(plain) >= _SERIES and any(e.is_of_a_place or names_map(e.about.title) for e in plain)
        self._sure_count = len(sure)
        self._sure = Counter(each.shelf for each in sure if not each.is_geodata)
        self._all = Counter(each.shelf for each in candidates)

    def admits(self, file: Candidate) -> bool:
        headings = file.entry.headings
        if file.entry.is_page and file.is_catalogued_map:
            return True
        if file.is_plainly_map:
            is_headed = any(map(names_collection, headings))
            is_in_series = self._is_series and (is_headed or bool(file.about.scale) or not self._is_article)
            return self._is_of_the_earth and ((is_headed and not self._is_article) or is_in_series)
        if self._is_article or not any(map(heads_maps, headings)):
            return False
        if file.about.title.endswith(("图", "圖")):  # elsewhere it might be a painting
            return self._is_of_the_earth
        if file.is_of_a_place or (file.about.region and not _ARCHIVES.isdisjoint(file.formats)):
            return self._sure_count >= 2
        return file.is_dated_or_scanned and self._stands_among_maps(file)

    def _stands_among_maps(self, file: Candidate) -> bool:
        """For a title such as "Land Use": its heading is a place's or a kind of map's, or its neighbours are maps."""
        heading = file.entry.headings[0]
        named = [each.text for each in file.about.evidence if each.field == "region"]
        is_for_maps = bool(named) and (is_titled_map(heading) or is_titled_place(heading, named[0]))
        return is_for_maps or 3 * self._sure[file.shelf] >= self._all[file.shelf] > 1
