import random
from dataclasses import replace
from datetime import date, datetime

import pytest

from caifeng.store import browsing
from caifeng.store.analysis import analyse_all
from caifeng.store.browsing import Browser
from caifeng.store.calendars import month_of, nearest_event_day
from caifeng.store.facets import facets_of
from caifeng.store.filters import Days, Filter, select_once
from caifeng.store.models import Analysis, Record, Source, Story, Topic, User
from caifeng.store.pending import deferred
from caifeng.store.topics import Changes, add_topic, mark
from caifeng.store.trash import delete_records

FILTERS = [
    Filter(),
    Filter(words="讲座"),
    Filter(words="-讲座", columns=["通知"]),
    Filter(topics=["文化"], groups=["文博"]),
    Filter(topics=["文化"], kinds=["activity"]),
    Filter(tones=["negative"], kinds=["news", "activity"], since=date(2026, 1, 3)),
    Filter(words="展览", tones=["neutral", "negative"], held=Days(since=date(2026, 2, 3))),
]


@pytest.fixture
def mixed(store):
    chance = random.Random(1)
    store.source("museum", group="文博")
    articles = [
        store.add(
            chance.choice(["讲座", "展览", "讲座和展览"]),
            day=chance.choice([None, *(date(2026, 1, n) for n in range(1, 6))]),
            source=chance.choice(["library", "museum"]),
            column=chance.choice(["通知", "动态"]),
            events=[{"start": date(2026, 2, chance.randint(1, 6))}] * chance.randint(0, 2),
        )
        for _ in range(40)
    ]
    analyse_all()
    Analysis.objects.filter(pk__in=[article.pk for article in articles[::3]]).update(tone="negative")
    parent, child = add_topic("文化", Changes()), add_topic("展览", Changes(parent="文化"))
    mark(parent, articles[:10], True), mark(child, articles[5:20], True), mark(parent, articles[15:17], False)
    delete_records(User.objects.create(), [articles[0].pk])
    return articles


def pages(wanted, size=4, folded=False):
    stretches = [Browser(wanted, "newest").after(0, size, folded)]
    while not stretches[-1].is_last:
        stretches.append(Browser(wanted, "newest").after(stretches[-1].end, size, folded))
    return stretches


@pytest.mark.parametrize(("few", "some"), [(0, 1), (3, 1), (3, 6), (9, 1), (12, 1)])
def test_large_parts_that_share_few_records_give_the_same_ones(mixed, monkeypatch, few, some):
    monkeypatch.setattr(browsing, "FEW", few), monkeypatch.setattr(browsing, "SOME", some)
    wanted = Filter(words="讲座", topics=["文化"], tones=["negative"])
    for asked in (wanted, replace(wanted, tones=()), replace(wanted, kinds=["activity"])):
        with deferred():
            assert [pk for page in pages(asked) for pk in page.ids] == ids_of(asked) != []


def ids_of(wanted):
    return list(select_once(wanted).order_by(*browsing.ORDERS["newest"]).values_list("id", flat=True))


def test_pages_hold_the_filter_s_records_however_they_are_fetched(mixed, monkeypatch):

    for few, many in ((1000, 2000), (2, 2000), (2, 3)):
        monkeypatch.setattr(browsing, "FEW", few)
        monkeypatch.setattr(browsing, "MANY", many)
        with deferred():
            for wanted in FILTERS:
                assert [pk for page in pages(wanted) for pk in page.ids] == ids_of(wanted) != []


def test_each_facet_counts_what_choosing_it_would_show(mixed):

    choices = {
        "source": {source.pk: {"sources": [source]} for source in Source.objects.all()},
        "group": {"文博": {"groups": ["文博"]}},
        "column": {name: {"columns": [name]} for name in ("通知", "动态")},
        "kind": {kind: {"kinds": [kind]} for kind in ("news", "activity")},
        "tone": {tone: {"tones": [tone]} for tone in ("neutral", "negative")},
        "topic": {topic.pk: {"topics": [topic.name]} for topic in Topic.objects.all()},
    }
    with deferred():
        for wanted in FILTERS:
            facets = facets_of(wanted)
            assert facets.total == len(ids_of(wanted))
            assert sum(facets.days.values()) == len(ids_of(replace(wanted, since=None)))
            for name, values in choices.items():
                counts = {value: len(ids_of(replace(wanted, **part))) for value, part in values.items()}
                assert {value: facets.counts[name][value] for value in values} == counts


@pytest.mark.parametrize("few", [1000, 2])
def test_a_story_shows_once_across_pages_which_are_full_in_both_directions(store, monkeypatch, few):
    monkeypatch.setattr(browsing, "FEW", few)
    ids = [store.add(f"第{n}篇", day=date(2026, 1, 30 - n), column="甲乙"[n == 20]).pk for n in range(25)]
    analyse_all()
    Analysis.objects.filter(pk__in=ids[2:21]).update(story=Story.objects.create())
    found = pages(Filter(), 3, folded=True)
    assert [page.ids for page in found] == [[*ids[:2], ids[20]], ids[21:24], ids[24:]]
    assert [Browser(Filter()).before(page.start, 3, True) for page in found[1:]] == found[:2]
    assert pages(Filter(columns=["甲"]), 3, folded=True)[0].ids == [*ids[:2], ids[19]]


def test_a_month_spreads_short_events_over_their_days_and_keeps_long_ones_apart(store):
    talks = [{"name": f"{hour}点", "start": datetime(2026, 3, 2, hour)} for hour in (15, 9, 19, 10)]
    fair = {"name": "书市", "start": date(2026, 2, 28), "end": date(2026, 3, 1)}
    store.add("活动", events=[*talks, fair, {"name": "年展", "start": date(2026, 1, 1), "end": date(2026, 6, 1)}, {}])
    month = month_of(Filter(), date(2026, 3, 1))
    days = {d.day.day: ([e.name for e in d.events], d.more) for week in month.weeks for d in week if d and d.events}
    assert days == {1: (["书市"], 0), 2: (["9点", "10点", "15点"], 1)}
    assert ([event.name for event in month.long_ones], month.count) == (["年展"], 6)
    nearest = [nearest_event_day(Filter(), day) for day in (date(2025, 1, 1), date(2026, 4, 1), date(2027, 1, 1))]
    assert nearest == [date(2026, 1, 1), date(2026, 4, 1), date(2026, 6, 1)]
    assert Record.objects.filter(kind="activity", first_day=None).count() == 1
