"""A template's extraction rule, and the items that it reads."""

from dataclasses import dataclass, field

from caifeng.limits import DEFAULTS, Limits
from caifeng.records import Evidence, Note
from caifeng.wrappers import patterns
from caifeng.wrappers.dom import CssPaths
from caifeng.wrappers.fields import Field, Reading
from caifeng.wrappers.region import Page, Region
from caifeng.wrappers.rules import Rule
from caifeng.wrappers.values import Value, typed

Readings = dict[str, Reading | None]
_FULL_SUPPORT = 0.4  # a redesign may silence most of a field's rules and leave its value sound


@dataclass(frozen=True, slots=True)
class Item:
    values: dict[str, Value]  # every field, in the wrapper's order
    evidence: list[Evidence]  # one for each value that is not None


@dataclass(frozen=True, slots=True)
class Wrapper:
    fields: tuple[Field, ...]
    rows: Rule | None = None  # selects the repeated rows; without it a page is one record
    name: str | None = None
    url: str | None = None  # a regex that a page's address must match
    marks: tuple[str, ...] = ()  # CSS selectors, most of which a page of this template has
    notes: tuple[Note, ...] = field(default=(), compare=False)  # what learning has to report; not saved
    limits: Limits = field(default=DEFAULTS, compare=False, repr=False)

    @classmethod
    def loads(cls, text: str, limits: Limits = DEFAULTS) -> "Wrapper":
        """Read a wrapper file, or raise a `Problem` that gives the place of its fault."""
        from caifeng.wrappers.loading import load

        return load(text, limits)

    def dumps(self) -> str:
        from caifeng.wrappers.saving import dump

        return dump(self)

    def extract(self, page: Page) -> dict[str, str | None]:
        """Each field's text as the page words it, whether or not the page fits. With rows, the first row's."""
        records = self.texts(Region.of(page, limits=self.limits))
        return records[0] if records else {field.name: None for field in self.fields}

    def fits(self, page: Page, url: str | None = None) -> bool:
        """Whether the page has this template."""
        return bool(self._fitting(Region.of(page, url, self.limits), url))

    def items(self, page: Page, url: str | None = None) -> list[Item]:
        """The page's records with typed values, or none if it doesn't fit."""
        region = Region.of(page, url, self.limits)
        base = str(typed(region.page.base, "link", url or ""))
        paths = CssPaths()
        return [self._item(readings, base, paths) for readings in self._fitting(region, url)]

    def texts(self, page: Region) -> list[dict[str, str | None]]:
        return [{name: read and read.text for name, read in record.items()} for record in self._records(page)]

    def regions(self, page: Region) -> list[Region]:
        return [page.row(hit.node) for hit in self.rows.hits(page)] if self.rows else [page]

    def _records(self, page: Region) -> list[Readings]:
        records = [{field.name: field.read(region) for field in self.fields} for region in self.regions(page)]
        return list(filter(self._is_record, records)) if self.rows else records

    def _fitting(self, page: Region, url: str | None) -> list[Readings]:
        address = url or page.page.url
        if self.url and address and patterns.search(self.url, address, self.limits) is None:
            return []
        if not (self.has_marks(page) or self._has_labels(page)):
            return []
        return list(filter(self._is_record, self._records(page)))

    def has_marks(self, page: Region) -> bool:
        return not self.marks or 2 * sum(bool(page.select(mark)) for mark in self.marks) > len(self.marks)

    def _has_labels(self, page: Region) -> bool:
        """Labels outlast a redesign's new names. A list page has each many times, and doesn't count."""
        required = [field for field in self.fields if not field.optional]
        labels = [next((rule for rule in field.rules if rule.label), None) for field in required]
        found = sum(0 < len(list(rule.hits(page))) <= 2 for rule in labels if rule)
        return found > 1 and 2 * found >= len(required)

    def _is_record(self, readings: Readings) -> bool:
        required = [readings[field.name] for field in self.fields if not field.optional]
        if not required:
            return any(readings.values())
        found = sum(min(1, reading.support / _FULL_SUPPORT) for reading in required if reading)
        # The selector of rows is evidence in itself, so half the fields are enough there.
        return 2 * found >= len(required) if self.rows else 2 * found > len(required)

    def _item(self, readings: Readings, base: str, paths: CssPaths) -> Item:
        item = Item(dict.fromkeys(readings), [])
        for own in self.fields:
            if reading := readings[own.name]:
                item.values[own.name] = typed(reading.text, own.type, base)
                item.evidence.append(Evidence(own.name, reading.text, str(reading.rule), paths.to(reading.node)))
        return item
