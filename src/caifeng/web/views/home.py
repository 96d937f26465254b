"""The first page: what is new, what needs a look, and what is coming."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils import timezone
from django_htmx.http import HttpResponseClientRefresh

from caifeng.store.health import health_of
from caifeng.store.latest import coming_events, headlines, new_by_topic, new_by_word, news_for
from caifeng.store.models import Source
from caifeng.store.sources import source_names
from caifeng.store.workers import is_worker_running
from caifeng.web.pages import Request
from caifeng.web.rows import rows_of
from caifeng.web.words import t

_HEADLINES = 8
_EVENTS = 5
_TROUBLES = 5


def home(request: Request) -> HttpResponse:
    user, sources = request.user, _sources()
    news = news_for(user)
    ids, events = headlines(news, _HEADLINES), coming_events(timezone.localdate(), _EVENTS)
    if not ids:
        return render(request, "home/first_steps.html", sources)
    if request.htmx:  # the first steps, waiting for a first record
        return HttpResponseClientRefresh()
    rows, (topics, are_own) = rows_of([*ids, *events], user), new_by_topic(news, user)
    context = {
        "news": news,
        "new_count": f"{len(news.ids):,}{'+' * news.is_capped}",
        "new_query": f"new_since={int(news.since.timestamp())}",
        "rows": [row for row in rows if row.kind != "activity"],
        "events": [row for row in rows if row.kind == "activity"],
        "topics": topics,
        "are_own_topics": are_own,
        "words": new_by_word(news, user),
        "views": user.views.order_by("name")[:12],
    }
    return render(request, "home/home.html", context | sources)


def _sources() -> dict[str, Any]:
    healths = health_of(Source.objects.exclude(url="").only("is_paused"))
    troubled = sorted((pk for pk in healths if healths[pk].needs_attention), key=lambda pk: -healths[pk].failures)
    names, active = source_names(troubled[:_TROUBLES]), sum(health.is_active for health in healths.values())
    return {
        "source_count": len(healths),
        "active_count": active,
        "is_worker_absent": any(health.activity == "queued" for health in healths.values()) and not is_worker_running(),
        "troubled_count": len(troubled),
        "troubled": [(pk, names[pk], t(healths[pk].code), healths[pk]) for pk in troubled[:_TROUBLES] if pk in names],
    }


urlpatterns = [path("", home, name="home")]
