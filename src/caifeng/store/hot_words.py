"""The keywords that rose most in a period, against the period of the same length before it."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from datetime import date, timedelta

from django.db.models import QuerySet

from caifeng.store.filters import Filter, fetch, select_articles
from caifeng.store.glossary import load_glossary
from caifeng.store.keywords import KEYWORDS
from caifeng.store.models import Record
from caifeng.store.pending import catch_up
from caifeng.store.periods import Period, Unit, start_of
from caifeng.text import trends
from caifeng.text.vectors import Frequencies

DAYS = 30
_LONGER = (90, 365)
_ENOUGH = 40  # records, for a few words to stand out


@dataclass(frozen=True, slots=True)
class HotWords:
    period: Period
    records: int
    records_before: int
    unit: Unit
    steps: list[date]  # the first day of each value in a word's series
    words: list[trends.HotWord]


def hot_words(wanted: Filter, count: int = 20, days: int = DAYS, falling: bool = False) -> HotWords | None:
    """The filter's dates give the period; without `since`, it lasts `days`. None if it has no end and no records."""
    last = wanted.until or _latest_day(wanted)
    if last is None:
        return None
    period = Period(wanted.since, last) if wanted.since else Period.ending(last, days)
    spellings: dict[str, str] = {}
    before = _count(wanted, period.before(), None, spellings)[None]
    steps = period.steps(period.unit)
    by_step = _count(wanted, period, period.unit, spellings)
    found = trends.hot_words([by_step[step].frequencies for step in steps], before.frequencies, count, falling=falling)
    words = [replace(word, word=spellings[word.word]) for word in found]
    return HotWords(period, sum(by_step[step].records for step in steps), before.records, period.unit, steps, words)


def telling_hot_words(wanted: Filter, count: int = 20, falling: bool = False) -> HotWords | None:
    """If the filter leaves the period open, it grows until it holds enough records, or would have none before it."""
    found = hot_words(wanted, count, DAYS, falling)
    for days in () if wanted.since else _LONGER:
        if found is None or found.records >= _ENOUGH:
            break
        longer = hot_words(wanted, count, days, falling)
        if longer and (longer.records_before or not found.words):
            found = longer
    return found


class _Tally:
    def __init__(self) -> None:
        self.records, self.counts = 0, Counter[str]()

    @property
    def frequencies(self) -> Frequencies:
        return Frequencies(self.records, self.counts)


def _latest_day(wanted: Filter) -> date | None:
    """Not today, so that a collection made a while ago has hot words too. A day still to come is a site's slip."""
    rows = select_articles(wanted).filter(day__range=(wanted.since or date.min, date.today() + timedelta(days=1)))
    return next(iter(fetch(rows.order_by("-day").values_list("day", flat=True)[:1], wanted)), None)


def _count(wanted: Filter, period: Period, unit: Unit | None, spellings: dict[str, str]) -> dict[date | None, _Tally]:
    """For each step of the period, or with no unit for the whole of it. `spellings` gains each word as written."""
    rows = _published_in(wanted, period)
    catch_up(KEYWORDS, rows)
    tallies: dict[date | None, _Tally] = defaultdict(_Tally)
    stopped = {word.casefold() for word in load_glossary().stop_words}  # before records are analysed again, too
    for day, pairs in rows.filter(analysis__isnull=False).values_list("day", "analysis__keywords").iterator():
        tally = tallies[start_of(day, unit) if unit and day else None]
        tally.records += 1
        tally.counts.update(key for text, key in pairs if text.casefold() not in stopped)
        spellings.update((key, text) for text, key in pairs)
    return tallies


def _published_in(wanted: Filter, period: Period) -> QuerySet[Record]:
    rows = select_articles(replace(wanted, since=period.first, until=period.last))
    return rows.filter(day__range=(period.first, period.last))
