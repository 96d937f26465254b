"""How one wrapper's fields, or the automatic ones, look in this run beside how they usually do."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeVar

from caifeng.crawl.frontier import Entry
from caifeng.crawl.work import Work
from caifeng.crawl.wrapping import wrap
from caifeng.extract.articles import read_article
from caifeng.extract.page import ParsedPage
from caifeng.records import Article, Note

if TYPE_CHECKING:
    from caifeng.wrappers import Health

T = TypeVar("T")
Texts = dict[str, str | None]

_AUTOMATIC_FIELDS = ("title", "published", "credit", "body")
_CHECKED_PAGES = 30
_ENOUGH_VALUES = 20
_KNOWN_PAGES = 8
_KNOWN_ROWS = 25
_LONGEST_KNOWN = 5000  # characters of one page's values


class _Read(NamedTuple):
    entry: Entry
    page: ParsedPage
    records: list[Texts]


def filled_fields(article: Article | None) -> list[str]:
    return [name for name in _AUTOMATIC_FIELDS if getattr(article, name, None)]


def usual_of(work: Work, name: str) -> dict[str, Any] | None:
    """What earlier runs found, unless the user has changed the wrapper since."""
    usual = work.site.usual.get(name)
    return usual if usual and usual["given"] == work.target.wrapper_marks.get(name) else None


@dataclass(frozen=True, slots=True)
class FieldCheck:
    work: Work
    name: str
    expected: list[Entry]  # the pages read in this run that ought to have the fields
    pages: list[tuple[Entry, ParsedPage]]  # a sample of them

    @classmethod
    async def of_run(cls, work: Work, name: str) -> Self:
        expected = _expected_by_wrapper(work, name) if name else _new_articles(work)
        expected = [entry for entry in expected if not entry.is_expired]
        return cls(work, name, expected, [(e, await work.archived_page(e)) for e in _spread(expected, _CHECKED_PAGES)])

    def broken(self) -> list[Note]:
        """A note for each field that has broken, with its name as the value `field`."""
        if not (usual := usual_of(self.work, self.name)) or not (self.pages or self.name):
            return []
        from caifeng.wrappers import Health, broken_fields

        read = self._read()
        now = self._health(read)
        broken = broken_fields({field: Health(**data) for field, data in usual["health"].items()}, now)
        moved = (field for field in now if field not in broken and _has_moved(field, usual["known"], read))
        return [*broken.values(), *(Note("run.field_moved", {"field": field}) for field in moved)]

    def keep_as_usual(self, is_new_start: bool) -> None:
        usual, read = usual_of(self.work, self.name), self._read()
        count = sum(len(records) for *_, records in read)
        if not count or (usual and not is_new_start and count < min(usual["count"], _ENOUGH_VALUES)):
            return
        known = [(entry.key, records[:_KNOWN_ROWS]) for entry, _, records in read if records]
        known = [pair for pair in known if len(str(pair[1][0])) <= _LONGEST_KNOWN]
        self.work.site.usual[self.name] = {
            "given": self.work.target.wrapper_marks.get(self.name),
            "count": count,
            "health": {field: asdict(health) for field, health in self._health(read).items()},
            "known": dict(_spread(known, _KNOWN_PAGES)),
        }

    @property
    def _fields(self) -> list[str]:
        return [field.name for field in self.work.wrappers[self.name].fields] if self.name else list(_AUTOMATIC_FIELDS)

    def _read(self) -> list[_Read]:
        return [_Read(entry, page, self._texts(page)) for entry, page in self.pages]

    def _texts(self, page: ParsedPage) -> list[Texts]:
        if self.name:
            items = self.work.wrappers[self.name].items(page, page.url)
            return [dict.fromkeys(self._fields) | {e.field: e.text for e in item.evidence} for item in items]
        # With no row, so that what a row fills in doesn't hide what the page has lost.
        article = wrap(self.work.wrappers, page).article(read_article(page, None, self.work.site.template))
        return [{field: str(value) if (value := getattr(article, field)) else None for field in self._fields}]

    def _health(self, read: list[_Read]) -> dict[str, "Health"]:
        from caifeng.wrappers import Health

        records = [record for *_, records in read for record in records]
        missing = sum(not records for *_, records in read)
        is_gone = any(self.name in e.items and e.state == "failed" for e in self.work.agenda.entries.values())
        if not records and (missing or is_gone):  # with no record at all, even one page tells
            missing = max(missing, _ENOUGH_VALUES)
        return {field: Health.of([*(record[field] for record in records), *[None] * missing]) for field in self._fields}


def _new_articles(work: Work) -> list[Entry]:
    rows = (entry for entry in work.agenda.entries.values() if entry.in_run and entry.link.role == "row")
    return [
        entry
        for entry in rows
        if (entry.fingerprint and work.is_fresh(entry)) or (entry.reason and entry.reason.code == "page.no_article")
    ]


def _expected_by_wrapper(work: Work, name: str) -> list[Entry]:
    entries = work.agenda.entries.values()
    shapes = {_shape(entry) for entry in entries if name in entry.items}
    # With nothing to compare with yet, the archive will do. Otherwise only today's markup tells.
    is_first = usual_of(work, name) is None
    fresh = (
        entry for entry in entries if work.is_fresh(entry) or entry.held_back or (is_first and name in entry.items)
    )
    return [entry for entry in fresh if name in entry.items or entry.held_back or _shape(entry) in shapes]


def _shape(entry: Entry) -> str:
    """What the addresses of one template have in common."""
    folder, _, name = re.sub(r"\d+", "0", entry.address).rstrip("/").rpartition("/")
    return f"{entry.link.role} {folder}/{name if '0' in name else re.sub(r'[^.?=&]+', '*', name)}"


def _has_moved(field: str, known: dict[str, list[Texts]], read: list[_Read]) -> bool:
    """Whether known pages still show a field's old value and the wrapper now reads another, as when two swap."""
    pairs = [
        (known[entry.key][0].get(field), records[0][field], page)
        for entry, page, records in read
        if len(records) == 1 and entry.key in known
    ]
    moved = sum(bool(was) and was != now and str(was) in page.tree.text() for was, now, page in pairs)
    return moved >= max(3, 0.8 * len(pairs))


def _spread(items: Sequence[T], count: int) -> list[T]:
    return list(items) if len(items) <= count else [items[index * len(items) // count] for index in range(count)]
