"""Which records a draft is offered."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta

from django.db.models import Max, Min, Q, QuerySet

from caifeng.briefings.items import key_of, records_for
from caifeng.store.bulk import chunks
from caifeng.store.filter_query import filter_from_query
from caifeng.store.filters import NEWEST_FIRST, Days, Filter, articles_of, fetch, select
from caifeng.store.models import Analysis, Pending, Record, Run
from caifeng.store.models.briefings import Briefing, BriefingItem
from caifeng.store.reprints import find_reprints, fold

_LATE_DAYS = 31  # before a period: how old an article may be and still be news when it is collected

_COMMIT_TIME = timedelta(minutes=1)  # a record is stamped a little before it can be read


@dataclass(frozen=True, slots=True)
class Told:
    """The articles and stories of some items."""

    keys: set[str]
    stories: set[int]

    def holds(self, key: str, story: int | None) -> bool:
        return key in self.keys or story in self.stories


def told_by(items: QuerySet[BriefingItem]) -> Told:
    """An item's story is known three ways: as it was issued, by its record, and by a record collected since."""
    rows = list(items.values_list("key", "story", "record__analysis__story"))
    collected_since = Analysis.objects.filter(record__key__in=items.filter(record=None).values("key"))
    stories = {*(story for _, *known in rows for story in known), *collected_since.values_list("story", flat=True)}
    return Told({key for key, *_ in rows}, set(filter(None, stories)))


def issued_items(series_id: int) -> QuerySet[BriefingItem]:
    return BriefingItem.objects.filter(briefing__series=series_id, briefing__issued__isnull=False, is_ticked=True)


def stories_by_record(ids: Sequence[int]) -> dict[int, int | None]:
    analysed = Analysis.objects.values_list("pk", "story")
    return {pk: story for chunk in chunks(ids, 900) for pk, story in analysed.filter(pk__in=chunk)}


def news_in(wanted: Filter) -> QuerySet[Record]:
    """Articles, unless the filter asks for another kind."""
    return select(wanted if wanted.kinds or wanted.asks_for_events else replace(wanted, kinds=["news"]))


def newest_first(rows: QuerySet[Record], wanted: Filter) -> list[int]:
    return fetch(rows.order_by(*NEWEST_FIRST, "id").values_list("id", flat=True), wanted)


def offered(draft: Briefing, wanted: Filter) -> list[int]:
    """Each story once, and none that the series has issued or that the draft already has."""
    ids = newest_first(_in_period(draft, wanted), wanted)
    late = newest_first(_late(draft, wanted), wanted)
    find_reprints(_with_its_past(draft, wanted))
    told = told_by(_taken(draft))
    passed_over = told_by(BriefingItem.objects.filter(briefing__in=_earlier_issues(draft))) if late else told
    return fold([*_untold(ids, told), *_untold(_untold(late, told), passed_over)])


def filter_of(draft: Briefing) -> Filter:
    return replace(filter_from_query(draft.query, draft.owner), since=draft.since, until=draft.until)


def settled_until(wanted: Filter, now: datetime) -> datetime:
    """A record that awaits analysis can't be found by it yet, so the next issue must look at it again."""
    needs = {"topics": wanted.topics, "tone": wanted.tones, "index": wanted.words}
    steps = [step for step, is_needed in needs.items() if is_needed]
    waiting = Q(is_pending=True) | Q(pk__in=Pending.objects.filter(step__in=steps).values("record"))
    rows = Record.objects.filter(waiting, day__range=(wanted.since or date.min, wanted.until or date.max))
    oldest = rows.aggregate(at=Min("collected"))["at"] if steps else None
    return min(now, oldest or now) - _COMMIT_TIME


def _taken(draft: Briefing) -> QuerySet[BriefingItem]:
    issued = issued_items(draft.series_id)
    return issued | draft.items.all() if draft.pk else issued


def _in_period(draft: Briefing, wanted: Filter) -> QuerySet[Record]:
    """An undated article goes by when it was collected, unless that was its source's first run, which took them all."""
    undated = replace(wanted, since=None, until=None, collected=wanted.collected or Days(draft.since, draft.until))
    first_runs = Run.objects.values("source").annotate(first=Min("id")).values("first")
    return news_in(wanted) | news_in(undated).filter(day=None).exclude(first_run__in=first_runs)


def _late(draft: Briefing, wanted: Filter) -> QuerySet[Record]:
    """Of the days that earlier issues covered, but collected after the last of them was made."""
    past = _earlier_issues(draft).aggregate(first=Min("since"), gathered=Max("gathered"))
    if not (draft.since and past["gathered"]):
        return Record.objects.none()
    days = {"since": max(past["first"], _before(draft.since, _LATE_DAYS)), "until": _before(draft.since, 1)}
    rows = news_in(replace(wanted, **days)).filter(collected__gte=past["gathered"])
    # A source's articles from before it was added aren't late news.
    for until, gathered in _earlier_issues(draft).filter(until__gte=days["since"]).values_list("until", "gathered"):
        rows = rows.exclude(day__lte=until, source__created__gt=gathered + _COMMIT_TIME) if gathered else rows
    return rows.filter(source__created__lte=past["gathered"] + _COMMIT_TIME)


def _earlier_issues(draft: Briefing) -> QuerySet[Briefing]:
    return Briefing.objects.filter(series=draft.series_id, issued__isnull=False, since__lt=draft.since or date.min)


def _with_its_past(draft: Briefing, wanted: Filter) -> QuerySet[Record]:
    """A reprint is known only once it and its original have both been looked at."""
    since = wanted.since and _before(wanted.since, _LATE_DAYS)
    recent = articles_of(news_in(replace(wanted, since=since, keep_undated=True)))
    return recent | Record.objects.filter(pk__in=_taken(draft).values("record"))


def _before(day: date, days: int) -> date:
    return date.fromordinal(max(day.toordinal() - days, 1))


def _untold(ids: Sequence[int], told: Told) -> list[int]:
    stories = stories_by_record(ids)
    records = records_for(ids, with_text=False)
    return [r.pk for r in records if "withdrawn" not in r.flags and not told.holds(key_of(r), stories.get(r.pk))]
