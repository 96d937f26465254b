"""The tree of topics, and the page of each."""

from collections import Counter
from datetime import timedelta
from typing import Any

from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django_htmx.http import HttpResponseClientRefresh

from caifeng.store.access import may_edit
from caifeng.store.models import Topic
from caifeng.store.overviews import RANKED, TopicOverview, topic_overview, topic_sizes
from caifeng.store.ranking import Score, explained
from caifeng.store.sources import source_names
from caifeng.store.topics import ancestors, backlog_of, marks_of, tree
from caifeng.store.workers import is_worker_running
from caifeng.web.charts import Link, records_link, steps_over, tones_over_time
from caifeng.web.pages import Request, page_of
from caifeng.web.views.analysis.hot_words import rows_of
from caifeng.web.words import t

_LISTS = ("best", "newest", "missed", "marked")
_A_PAGE = 15
_SOURCES = 8
_RECENT_DAYS = 30

_SLIGHT = 200  # records that wait to be matched; so few are there all through a crawl, and not worth a notice


def topics(request: Request) -> HttpResponse:
    counted = topic_sizes()
    rows = [
        (depth, topic, counted.value.get(topic.pk, 0), may_edit(request.user, topic.owner_id, "topics"))
        for depth, topic in tree()
    ]
    context = {"rows": rows, "counted": counted, "largest": max(counted.value.values(), default=0)}
    return render(request, "topics/tree.html", context | _backlog(None, has_records=any(counted.value.values())))


def topic(request: Request, pk: int) -> HttpResponse:
    shown = get_object_or_404(Topic.objects.defer("model"), pk=pk)
    counted, link = topic_overview(shown), records_link({"topic": pk})
    found = counted.value
    context = {
        "topic": shown,
        "ancestors": ancestors(shown),
        "children": shown.children.order_by("id").values_list("id", "name"),
        "only_from": source_names(shown.sources.values_list("pk", flat=True)).values(),
        "is_own": may_edit(request.user, shown.owner_id, "topics"),
        "counted": counted,
        "found": found,
        "sources": [(bar, link(source=bar.source_id)) for bar in found.sources[:_SOURCES]],
        "hot": rows_of(found.hot, link),
    }
    context |= _over_time(request, found, link) | _records(request, shown, found)
    return render(request, "topics/topic.html", context | _backlog(shown, has_records=bool(found.total)))


def backlog(request: Request) -> HttpResponse:
    """Polled while records are matched. A page that someone may be working on is not reloaded under them."""
    context = _backlog(Topic.objects.filter(pk=number_in(request.GET, "topic")).first(), has_records=False)
    if not context and request.GET.get("reload"):
        return HttpResponseClientRefresh()
    return render(
        request, "topics/backlog.html", context | {"reload": request.GET.get("reload"), "is_done": not context}
    )


def number_in(query: QueryDict, name: str) -> int:
    """0 if there is none."""
    text = query.get(name, "")
    return int(text) if text.isascii() and text.isdecimal() and len(text) < 19 else 0


def _backlog(shown: Topic | None, has_records: bool) -> dict[str, Any]:
    left = backlog_of(shown)
    if left is not None and left <= (_SLIGHT if has_records else 0):
        return {}
    facts = {"left": left, "topic": shown.pk if shown else "", "has_worker": is_worker_running("analysis")}
    return {"backlog": facts, "reload": left is None or not has_records}


def _over_time(request: Request, found: TopicOverview, link: Link) -> dict[str, Any]:
    days = sum(map(Counter, found.tones.values()), Counter[Any]())
    steps, first = steps_over(days, request.GET.get("unit")), timezone.localdate() - timedelta(_RECENT_DAYS - 1)
    return {
        "steps": steps,
        "chart": steps and tones_over_time(t("topics.over_time"), steps, found.tones, link),
        "recent": sum(count for day, count in days.items() if day and day >= first),
        "recent_days": _RECENT_DAYS,
        "negative": sum(found.tones.get("negative", {}).values()),
    }


def _records(request: Request, shown: Topic, found: TopicOverview) -> dict[str, Any]:
    name, marks = next((name for name in _LISTS if name == request.GET.get("list")), "best"), marks_of(shown)
    lists = {
        "best": found.best,
        "newest": found.newest,
        "missed": [score for score in found.missed if score.record_id not in marks],
        "marked": [Score(pk, shown.pk, float(marks[pk])) for pk in reversed(marks)],
    }
    page = page_of(request, lists[name], _A_PAGE)
    return {
        "list": name,
        "lists": _LISTS,
        "page": page,
        "rows": [(row, marks.get(row.record.pk)) for row in explained(list(page))],
        "ranked": RANKED if name in ("best", "newest") and found.total > RANKED else None,
    }
