"""A large store for the web benchmark: 80 sources, two years of articles, their events, and twelve topics.

Records and the search index are written by caifeng itself. Tones, keywords, reprints and topic matches are generated
and written straight to their tables, since working them out takes far longer than anything else here.
"""

from dataclasses import replace
from datetime import datetime, time, timedelta

from analysis import SUBJECTS, Writer
from django.db import transaction
from django.utils import timezone

from caifeng import records
from caifeng.store.accounts import add_user, named
from caifeng.store.bulk import chunks
from caifeng.store.index import index_now
from caifeng.store.models import Analysis, Match, Record, Source, Story, User
from caifeng.store.records import save_records
from caifeng.store.roles import built_in_role
from caifeng.store.topics import Changes, add_topic

SOURCES = 80
TOPICS = 12
DAYS = 730
EVENT_EVERY = 9  # articles, so that a tenth of the records are events
COLUMNS = ("本馆动态", "通知公告", "活动预告", "业界资讯", "媒体报道", "政策法规")
TONES = ("positive", "neutral", "neutral", "positive", "neutral", "negative", "neutral")


def fill(size: int, writer: Writer) -> None:
    sources = [
        Source.objects.create(key=str(n), url=f"https://{n}.example/", name=f"虚构图书馆 {n}", group=f"第 {n % 5} 组")
        for n in range(SOURCES)
    ]
    for source in sources:
        fields = {"name": source.name, "founded": 1900 + source.pk, "area_m2": 500.0 * source.pk}
        save_records(source.pk, None, {"about": [records.Record("profile", source.url, "概况", None, "简介", fields)]})
    articles = size * EVENT_EVERY // (EVENT_EVERY + 1)
    for turn, numbers in enumerate(chunks(range(articles), 125)):
        pages = {str(number): page(number, articles, writer) for number in numbers}
        save_records(sources[turn % SOURCES].pk, None, pages)
    for ids in chunks(list(Record.objects.values_list("id", flat=True)), 2000):
        with transaction.atomic():
            index_now(ids)
    analyse(writer)


def admin() -> User:
    """One who watches three words, and was last here two days ago."""
    user = named("admin") or add_user("admin", None, built_in_role("admin"))
    user.watched_words, user.last_seen = Writer().words[100:103], timezone.now()
    user.last_visit = user.last_seen - timedelta(days=2)
    user.save()
    return user


def page(number: int, count: int, writer: Writer) -> list[records.Record]:
    day = timezone.localdate() - timedelta(days=DAYS - 1 - number * DAYS // count)
    article = replace(writer.article(number), published=day, column=COLUMNS[number % len(COLUMNS)])
    if number % EVENT_EVERY:
        return [article]
    start = datetime.combine(day + timedelta(days=number % 20), time(9 + number % 10))
    fields = {"name": article.title, "type": "lecture", "start": start, "place": "一楼报告厅"}
    return [article, replace(article, kind="activity", fields=fields)]


@transaction.atomic
def analyse(writer: Writer) -> None:
    topics = [add_topic(f"专题 {n}", Changes(keywords=writer.subjects[n][:4])) for n in range(TOPICS)]
    for topic in topics[8:]:
        topic.parent = topics[0]
        topic.save()
    analyses, matches = [], []
    for pk, key in Record.objects.filter(kind="news").order_by("id").values_list("id", "key"):
        number = int(key)
        words = writer.chance.sample(writer.subjects[number % SUBJECTS], 6) + writer.chance.sample(writer.words, 6)
        analyses.append(Analysis(record_id=pk, tone=TONES[number % len(TONES)], keywords=[[w, w] for w in words]))
        if number % 20 == 19:
            analyses[-1].story = analyses[-2].story = Story.objects.create()
        if number % SUBJECTS < 2 * TOPICS:  # half of them below the threshold
            score = writer.chance.uniform(*(0.5, 1) if number % SUBJECTS < TOPICS else (0.1, 0.5))
            matches.append(Match(topic=topics[number % SUBJECTS % TOPICS], record_id=pk, score=score))
    Analysis.objects.bulk_create(analyses, 2000)
    Match.objects.bulk_create(matches, 2000)
    for day in Record.objects.exclude(day=None).values_list("day", flat=True).distinct():
        collected = timezone.make_aware(datetime.combine(day, time()))
        Record.objects.filter(day=day).update(collected=collected, is_pending=False)
    Record.objects.filter(day=None).update(is_pending=False)
