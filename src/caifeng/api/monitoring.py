"""What a load balancer and Prometheus ask."""

from collections import Counter
from collections.abc import Iterator, Mapping
from types import SimpleNamespace
from typing import Any, cast

from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.db.models import Count, Max
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import GaugeMetricFamily

from caifeng.jobs.status import backlog, pulse
from caifeng.store.access import may
from caifeng.store.health import health_of
from caifeng.store.models import Record, Run, Source
from caifeng.store.tokens import use_token
from caifeng.store.workers import QUEUES


@login_not_required
@require_safe
def health(request: HttpRequest) -> HttpResponse:
    """503 only if pages can't be served: a balancer must not drop the web app because a worker is down."""
    try:
        found = pulse()
    except Error:
        return JsonResponse({"status": "down", "database": False}, status=503)
    parts = {"database": True, "broker": not found.broker_fault} | {q: q not in found.unmanned for q in QUEUES}
    return JsonResponse({"status": "ok" if all(parts.values()) else "degraded", **parts})


@login_not_required
@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    token = use_token(request.headers.get("Authorization", "").removeprefix("Bearer "))
    if not _may_watch(token.user if token else request.user):
        return HttpResponse(status=401, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(generate_latest(cast(Any, SimpleNamespace(collect=_gauges))), content_type=CONTENT_TYPE_LATEST)


def _may_watch(user: Any) -> bool:
    return bool(user.is_authenticated) and may(user, "manage")


def _gauges() -> Iterator[GaugeMetricFamily]:
    now, waiting = pulse(), backlog()
    states = Counter(health.state for health in health_of(Source.objects.exclude(url="")).values())
    kinds = Record.objects.order_by().values_list("kind").annotate(Count("id"))
    ended = Run.objects.aggregate(last=Max("finished"))["last"]
    yield _by("workers", "Live workers.", "queue", {queue: now.workers_for(queue) for queue in QUEUES})
    yield _by("jobs_queued", "One-off jobs in the broker.", "queue", now.jobs)
    yield _by("runs", "Unfinished runs.", "state", {"running": waiting.running.total(), "queued": waiting.queued})
    yield _by("sources", "Sources.", "state", states)
    yield _by("records", "Records, the trash included.", "kind", dict(kinds))
    yield GaugeMetricFamily("caifeng_broker_up", "Whether the broker answers.", not now.broker_fault)
    yield GaugeMetricFamily("caifeng_records_unanalysed", "Records that await analysis.", waiting.unanalysed)
    yield GaugeMetricFamily("caifeng_deliveries_queued", "Messages yet to be sent.", waiting.undelivered)
    yield GaugeMetricFamily(
        "caifeng_last_run_timestamp_seconds", "When a run last ended.", ended.timestamp() if ended else 0
    )


def _by(name: str, meaning: str, label: str, values: Mapping[Any, int]) -> GaugeMetricFamily:
    gauge = GaugeMetricFamily(f"caifeng_{name}", meaning, labels=[label])
    for key, value in sorted(values.items()):
        gauge.add_metric([key], value)
    return gauge
