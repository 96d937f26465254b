"""What a source's wrappers read on a page: records of their own, and values that override the automatic ones."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cache
from html import escape
from typing import TYPE_CHECKING, Any, TypeVar

from caifeng.extract.dates import first_date
from caifeng.extract.page import ParsedPage
from caifeng.limits import Limits
from caifeng.messages import catalogue
from caifeng.records import Activity, Article, Evidence, Record
from caifeng.urls import digest

if TYPE_CHECKING:
    from caifeng.wrappers import Item, Wrapper

Found = TypeVar("Found", Article, Activity)

AUTOMATIC = ""  # the name of the wrapper that a run makes when automatic extraction breaks
_ARTICLE_FIELDS = ("title", "published", "credit", "author", "body")
_EVENT_FIELDS = (
    *("name", "start", "end", "place", "presenters", "presenter_introduction", "organizers", "age_limit", "capacity"),
    *("contacts", "introduction", "fee", "signup", "signup_deadline", "attendance", "remarks"),
)
_DATES = ("published", "start", "end", "signup_deadline")
_LISTS = ("presenters", "organizers", "contacts")
_COUNTS = ("capacity", "attendance")


@dataclass(frozen=True, slots=True)
class Wrapped:
    """The items of each wrapper that fits one page."""

    items: dict[str, list["Item"]] = field(default_factory=dict)
    own: dict[str, tuple[Any, Evidence]] = field(default_factory=dict)  # values of an article's or event's own fields
    has_rows: bool = False

    @property
    def digests(self) -> dict[str, str]:
        return {name: digest(ascii([item.values for item in items]).encode()) for name, items in self.items.items()}

    @property
    def row_marks(self) -> list[str]:
        """What tells a list's rows apart when they have no addresses."""
        rows = (item for items in self.items.values() for item in items) if self.has_rows else ()
        return [digest(ascii(item.values).encode()) for item in rows]

    @property
    def has_other_fields(self) -> bool:
        return any(_own_name(name) is None for items in self.items.values() for name in items[0].values)

    def records(self, url: str, column: str) -> list[Record]:
        return [_record(name, item, url, column) for name, items in self.items.items() if name for item in items]

    def article(self, article: Article) -> Article:
        article = self._overridden(article, _ARTICLE_FIELDS)
        if "body" not in self.own:
            return article
        return replace(article, html="".join(f"<p>{escape(line)}</p>" for line in article.body.split("\n")))

    def events(self, events: list[Activity]) -> list[Activity]:
        """A wrapper that finds a start has found an event. Among several, it can't tell whose the values are."""
        if not events and "start" in self.own:
            events = [Activity()]
        return [self._overridden(events[0], _EVENT_FIELDS)] if len(events) == 1 else events

    def _overridden(self, found: Found, names: Iterable[str]) -> Found:
        own: dict[str, tuple[Any, Evidence]] = {name: self.own[name] for name in names if name in self.own}
        if not own:
            return found
        evidence = [*(e for e in found.evidence if e.field not in own), *(e for _, e in own.values())]
        return replace(found, **{name: value for name, (value, _) in own.items()}, evidence=evidence)


NOT_WRAPPED = Wrapped()


def wrap(wrappers: Mapping[str, "Wrapper"], page: ParsedPage) -> Wrapped:
    if not wrappers:
        return NOT_WRAPPED
    items = {name: found for name, wrapper in wrappers.items() if (found := wrapper.items(page, page.url))}
    whole_page = [found[0] for name, found in items.items() if not wrappers[name].rows]
    own = {name: pair for item in whole_page for name, pair in _own_values(item)}
    return Wrapped(items, own, has_rows=len(whole_page) < len(items))


def load_wrappers(texts: Mapping[str, str], limits: Limits) -> dict[str, "Wrapper"]:
    if not texts:
        return {}
    from caifeng.wrappers import Wrapper

    return {name: Wrapper.loads(text, limits) for name, text in sorted(texts.items())}


def _own_values(item: "Item") -> Iterator[tuple[str, tuple[Any, Evidence]]]:
    for evidence in item.evidence:
        if (name := _own_name(evidence.field)) and (value := _as_own(name, item.values[evidence.field], evidence.text)):
            yield name, (value, replace(evidence, field=name, rule=f"wrapper: {evidence.rule}"))


def _own_name(name: str) -> str | None:
    return _own_names().get(name.strip().lower())


@cache
def _own_names() -> dict[str, str]:
    """A field is an article's or event's own by its name in the contract, or by its heading in either language."""
    headings = catalogue("field")
    return {
        text.lower(): name for name in (*_ARTICLE_FIELDS, *_EVENT_FIELDS) for text in (name, *headings[name].values())
    }


def _as_own(name: str, value: object, text: str) -> object:
    if name in _DATES:
        return value if isinstance(value, date) else first_date(text)
    if name in _COUNTS:
        return value if isinstance(value, int) else int(text) if text.isdecimal() and len(text) < 10 else None
    return text.split("\n") if name in _LISTS else text


def _record(name: str, item: "Item", url: str, column: str) -> Record:
    own = {own_name: value for own_name, (value, _) in _own_values(item)}
    texts = [evidence.text for evidence in item.evidence]
    body = "\n".join(f"{evidence.field}: {evidence.text}" for evidence in item.evidence)  # so that search finds it
    title = own.get("title") or own.get("name") or next(iter(texts), None)
    values = {"wrapper": name, "values": item.values}
    return Record("item", url, title, own.get("published"), body, values, [], item.evidence, column=column)
