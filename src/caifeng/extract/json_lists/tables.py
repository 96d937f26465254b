"""The arrays in a reply, and which of them is its list of articles."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import date
from functools import cached_property
from operator import attrgetter
from statistics import median
from typing import Any

from caifeng.extract.dates import first_date
from caifeng.extract.json_lists.data import EACH, Path, containers, holder_of
from caifeng.extract.json_lists.fields import Fields, one_line
from caifeng.extract.json_lists.keys import WORDS, has_role, is_aside, mentions, plain, ranked
from caifeng.extract.json_lists.times import read_time

_HOLDERS = WORDS["holder"]
_WORDED = re.compile(r"[\u3400-\u9fff]{2}|[^\W\d]{2} [^\W\d]")
_PAGE_ADDRESS = re.compile(r"[^\s?]+\.(?:s?html?|jspx?|aspx?|php)(?:\?\S*+)?")
_LABEL_WIDTH = 18  # bytes: six Chinese characters, or about three English words
_LONGEST_TITLE = 150
_SAMPLE = 20  # rows that decide what a column is


def are_labels(titles: Iterable[str]) -> bool:
    """Whether these are as short as a menu's entries."""
    return median([len(title.encode()) for title in titles] or [0]) <= _LABEL_WIDTH


class Table:
    """The members of the arrays at one path. A key that the vocabulary lacks is judged by its column of values."""

    def __init__(self, path: Path, items: list[Any]) -> None:
        self.path = path
        self.items = items

    @cached_property
    def rows(self) -> list[Fields]:
        return [row for row in map(Fields, self.items) if self.title(row)]

    @cached_property
    def _columns(self) -> dict[str, list[Any]]:
        columns = defaultdict(list)
        for item in self.items[:_SAMPLE]:
            for key, value in Fields(item).values.items():
                columns[key].append(value)
        return dict(columns)

    def _unnamed(self, fits: Callable[[str], object]) -> list[str]:
        """The columns of text that all fits, among those that are not about something else."""
        return [
            key
            for key, values in self._columns.items()
            if all(isinstance(value, str) and fits(value) for value in values) and not mentions(key, WORDS["others"])
        ]

    def varies(self, key: str) -> bool:
        values = self._columns.get(key, [])
        return len(values) < 2 or 2 * len(set(map(str, values))) > len(values)

    @cached_property
    def _title_keys(self) -> list[str]:
        if named := ranked(self._columns, "title"):
            return named
        worded = self._unnamed(lambda text: len(text) <= _LONGEST_TITLE and _WORDED.search(text))
        free = [key for key in worded if self.varies(key) and not has_role(key, "body", "summary", "place", "credit")]
        return [key for key in free if not are_labels(self._columns[key])][:1]

    @cached_property
    def _date_keys(self) -> list[str]:
        dated = self._unnamed(lambda text: len(text) <= 30 and first_date(text) and not _WORDED.search(text))
        return dated if len(dated) == 1 and not mentions(dated[0], WORDS["dates"]["unrelated"]) else []

    @cached_property
    def link_keys(self) -> list[str]:
        keys = ranked(self._columns, "link") or self._unnamed(_PAGE_ADDRESS.fullmatch)[:1]
        return [key for key in keys if self.varies(key)]

    @cached_property
    def _id_keys(self) -> list[str]:
        return [key for key in ranked(self._columns, "id") if self.varies(key)]

    def title(self, row: Fields) -> str:
        titles = (one_line(value) for key in self._title_keys if isinstance(value := row.values.get(key), str))
        return next(filter(None, titles), "")

    def id(self, row: Fields) -> str | None:
        return next((str(row.values[key]) for key in self._id_keys if key in row.values), None)

    def published(self, row: Fields, zone: str) -> date | None:
        unnamed = (read_time(row.values.get(key), zone) for key in self._date_keys if not row.is_event)
        return row.published(zone) or next(unnamed, None)

    @cached_property
    def is_dated(self) -> bool:
        return any(row.is_event or self.published(row, "UTC") for row in self.rows[:_SAMPLE])

    @property
    def holder(self) -> str:
        return holder_of(self.path)

    @property
    def is_aside(self) -> bool:
        return any(map(is_aside, self.path))

    @property
    def is_usual(self) -> bool:
        """Whether it stands where replies keep their rows."""
        name = plain(self.holder)
        is_named = not name or name in _HOLDERS["rows"] or name.endswith("list")
        return is_named and not self.is_aside and not mentions(name, _HOLDERS["furniture"])

    def holds_articles(self, is_paged: bool = False) -> bool:
        """False for a menu, a dictionary, a tree of categories or an article's attachments."""
        is_library = is_paged and mentions(self.holder, _HOLDERS["files"]) and EACH not in self.path
        if (mentions(self.holder, _HOLDERS["furniture"]) and not is_library) or not self.rows:
            return False
        sample = self.rows[:_SAMPLE]
        if not are_labels(map(self.title, sample)):
            return self.is_dated or bool(self.link_keys or self._id_keys) or is_paged
        if any(row.is_event or row.keys("published") or row.keys("body") for row in sample):
            return True
        is_tree = any(has_role(key, "menu") for row in sample for key in row.item)
        is_titled = plain(self._title_keys[0]) != "name"
        return not is_tree and is_titled and (self.is_dated or (is_paged and self.is_usual))

    @property
    def standing(self) -> tuple[bool, bool, bool, int]:
        is_plain = not self.holder or plain(self.holder) in _HOLDERS["rows"]
        return not self.is_aside, self.is_dated, is_plain, len(self.items)


def find_tables(data: Any) -> list[Table]:
    """Arrays of objects, empty ones too. Those in the members of another array, as under each month, are joined."""
    found: dict[Path, list[Any]] = defaultdict(list)
    for path, value in containers(data):
        if isinstance(value, list):
            members = [member for member in value if isinstance(member, dict | list)]
            if members or not value:
                found[path] += members
    return [Table(path, items) for path, items in found.items()]


def main_table(tables: list[Table], is_paged: bool = False) -> Table | None:
    """The list of articles, which is empty if the reply has a place for one and nothing in it."""
    lists = (table for table in tables if table.holds_articles(is_paged))
    best = max(lists, key=attrgetter("standing"), default=None)
    usual = [table for table in tables if table.is_usual and EACH not in table.path]
    is_empty = usual and not any(table.items for table in usual) and (best is None or best.is_aside)
    return usual[0] if is_empty else best


def pinned_beside(main: Table, tables: list[Table]) -> list[Table]:
    beside = (table for table in tables if table is not main and table.path[:-1] == main.path[:-1])
    return [table for table in beside if plain(table.holder) in _HOLDERS["pinned"] and table.holds_articles()]
