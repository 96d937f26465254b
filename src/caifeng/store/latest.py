"""What has arrived since a user's last visit, and what is coming up."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from django.db.models import Count
from django.utils import timezone

from caifeng.store.browsing import FEW, Browser
from caifeng.store.facets import topic_counts
from caifeng.store.filters import Days, Filter, fetch, select, select_once
from caifeng.store.index import holds
from caifeng.store.models import SearchText, Topic, User
from caifeng.store.reprints import fold
from caifeng.store.topics import tree
from caifeng.text.search import parse

_FIRST_LOOK = timedelta(days=7)  # what counts as new to someone who has not been here before
_COMING = timedelta(days=30)
_TOPICS = 12


@dataclass(frozen=True, slots=True)
class News:
    since: datetime
    ids: list[int]  # the last to arrive, the latest published first
    is_capped: bool  # there are more, so every count is only a least


def news_for(user: User) -> News:
    since = (user.last_visit or (user.last_seen or timezone.now()) - _FIRST_LOOK).replace(microsecond=0)
    rows = list(select_once(Filter(new_since=since)).order_by("-collected").values_list("id", "day")[: FEW + 1])
    ids = [pk for pk, _ in sorted(rows[:FEW], key=lambda row: row[1] or date.min, reverse=True)]
    return News(since, ids, len(rows) > FEW)


def headlines(news: News, count: int) -> list[int]:
    """With nothing new, the latest of all."""
    return fold(news.ids[: 4 * count])[:count] or Browser(Filter()).after(0, count, folded=True).ids


def new_by_word(news: News, user: User) -> list[tuple[str, int]]:
    queries = {words: query for words in user.watched_words if (query := parse(words))}
    if not queries:
        return []
    counters = {f"n{n}": Count("id", filter=holds(query, "text")) for n, query in enumerate(queries.values())}
    counts = SearchText.objects.filter(record__in=news.ids).aggregate(**counters)
    return [(words, counts[name]) for words, name in zip(queries, counters, strict=True)]


def new_by_topic(news: News, user: User) -> tuple[list[tuple[Topic, int]], bool]:
    """The busiest of the user's own topics or, if they have none, of the office's; and which it is."""
    topics = [topic for _, topic in tree()]
    own = [topic for topic in topics if topic.owner_id == user.pk]
    counts = topic_counts(Counter(news.ids)) if topics else Counter()
    busiest = sorted(own or topics, key=lambda topic: -counts[topic.pk])[:_TOPICS]
    return [(topic, counts[topic.pk]) for topic in busiest], bool(own)


def coming_events(today: date, count: int) -> list[int]:
    """Those yet to begin, the soonest first, and then those that are still on."""
    wanted = Filter(held=Days(today, today + _COMING))
    spans = fetch(select(wanted).values_list("id", "first_day").order_by("first_day", "first_time", "id"), wanted)
    return [pk for pk, _ in sorted(spans, key=lambda span: (span[1] or today) < today)[:count]]
