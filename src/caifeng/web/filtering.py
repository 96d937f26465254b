"""The filter in a page's address: what it means, how to say it, and links that change it.

A view passes `Filtering(request)` as `filtering`, and its template includes `records/filter_words.html`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlencode

from caifeng.store.filter_query import filter_from_query, filter_part
from caifeng.store.filters import Filter
from caifeng.store.models import Topic
from caifeng.store.sources import source_names
from caifeng.tables.export.fields import worded
from caifeng.web.pages import Request
from caifeng.web.tags import day
from caifeng.web.words import language, t

_WORDED = {"kind": "kind", "type": "activity_type", "tone": "tone"}  # the parts with codes, and their messages
_PAGING = ("page", "at", "before")


@dataclass(frozen=True, slots=True)
class Chip:
    label: str
    without: str  # this page, with that part of the filter taken away


class Names:
    """What the ids in a filter stand for. Filters that share one read each table once."""

    @cached_property
    def source(self) -> dict[str, str]:
        return {str(pk): name for pk, name in source_names().items()}

    @cached_property
    def topic(self) -> dict[str, str]:
        return {str(pk): name for pk, name in Topic.objects.values_list("id", "name")}


class Filtering:
    def __init__(self, request: Request, query: str | None = None, path: str = "", names: Names | None = None) -> None:
        """`query` stands in for the address's own, as for a saved view. Links lead to `path`, or else to this page."""
        self.parts = filter_part(request.GET if query is None else query)
        self._user, self._names = request.user, names or Names()
        self.query = self.parts.urlencode()  # the filter alone, to carry to another page
        self._path = path or request.path
        given = (request.GET if query is None else self.parts).lists()
        self._pairs = [(name, value) for name, values in given for value in values if value and name not in _PAGING]

    @cached_property
    def wanted(self) -> Filter:
        return filter_from_query(self.parts, self._user)

    def pairs_without(self, *names: str) -> list[tuple[str, str]]:
        """For the hidden fields of a form that sets `names`."""
        return [pair for pair in self._pairs if pair[0] not in names]

    def link(self, **changes: object) -> str:
        """The first page, with these parts set, or taken away by None."""
        given = [(name, str(value)) for name, value in changes.items() if value is not None]
        return self._address([*self.pairs_without(*changes), *given])

    def toggled(self, name: str, value: str) -> str:
        others = [pair for pair in self._pairs if pair != (name, value)]
        return self._address(others if len(others) < len(self._pairs) else [*others, (name, value)])

    @property
    def cleared(self) -> str:
        return self._address(self.pairs_without(*self.parts))

    @cached_property
    def chips(self) -> list[Chip]:
        return [
            Chip(t(f"filter.{name}", value=word), self.toggled(name, value))
            for name, values in self.parts.lists()
            for value, word in zip(values, self._words(name, values), strict=True)
        ]

    def _words(self, name: str, values: list[str]) -> Iterator[str]:
        if name in ("source", "topic"):
            names = self._names.source if name == "source" else self._names.topic
            return (names.get(value) or t("filter.deleted") for value in values)
        if name == "new_since":
            return (day(filter_from_query(urlencode({name: value})).new_since) for value in values)
        return (worded(_WORDED.get(name, ""), value, language()) for value in values)

    def _address(self, pairs: Sequence[tuple[str, str]]) -> str:
        return f"{self._path}?{urlencode(pairs)}" if pairs else self._path
