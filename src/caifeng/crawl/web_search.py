"""A source that is keywords on search engines. Its address holds the whole search."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from typing import TYPE_CHECKING, Self
from urllib.parse import parse_qs, urlencode, urlsplit

from caifeng.messages import Language, say

if TYPE_CHECKING:
    from caifeng.text.web_query import WebQuery

SCHEME = "search://"
DEMO = "demo"  # the fictional engine, whose host stands in the address


@dataclass(frozen=True)
class WebSearch:
    words: str
    engines: tuple[str, ...]
    since: date | None = None
    until: date | None = None
    days: int | None = None  # counted back from each run's day
    host: str = "web"

    @classmethod
    def at(cls, url: str) -> Self | None:
        if not url.startswith(SCHEME):
            return None
        parts = urlsplit(url)
        values = {name: value for name, [value] in parse_qs(parts.query).items()}
        since, until = (date.fromisoformat(values[name]) if name in values else None for name in ("since", "until"))
        days = int(values["days"]) if "days" in values else None
        return cls(values["q"], tuple(values["engines"].split()), since, until, days, parts.netloc)

    @property
    def url(self) -> str:
        values = {"q": self.words, "engines": " ".join(self.engines)}
        return f"{SCHEME}{self.host}/?{urlencode(values | self._dates)}"

    @cached_property
    def query(self) -> "WebQuery":
        from caifeng.text.web_query import WebQuery

        return WebQuery.parse(self.words)

    def describe(self, language: Language) -> str:
        engines = say("export.separator", language).join(say(f"engine.name_{name}", language) for name in self.engines)
        limits = (say(f"engine.{name}", language, value=value) for name, value in self._dates.items())
        return " · ".join((say("engine.web_search", language, engines=engines), *limits))

    @property
    def _dates(self) -> dict[str, object]:
        return {name: value for name in ("since", "until", "days") if (value := getattr(self, name))}

    def first_day(self, today: date) -> date | None:
        return today - timedelta(days=self.days) if self.days else self.since

    def spans(self, moment: date | None, today: date) -> bool:
        """An undated page may well be in the range."""
        first, last = self.first_day(today) or date.min, self.until or date.max
        return moment is None or first.toordinal() <= moment.toordinal() <= last.toordinal()


def shown_address(url: str, language: Language) -> str:
    """A source's address, as its reader should see it."""
    return search.describe(language) if (search := WebSearch.at(url)) else url
