"""What hosts have asked of us."""

from datetime import UTC, datetime, timedelta

from django.utils import timezone

from caifeng.crawl.frontier import Pause
from caifeng.store.models import Host, RobotsFile


def pause_of(site: str) -> Pause:
    host = Host.objects.filter(site=site[:255]).first()
    return Pause(host.paused_until.timestamp(), host.strikes) if host else Pause()


def keep_pause(site: str, pause: Pause) -> None:
    until = datetime.fromtimestamp(pause.until, UTC)
    Host.objects.update_or_create(site=site[:255], defaults={"paused_until": until, "strikes": pause.strikes})


def robots_of(origin: str, max_age: float) -> str | None:
    fresh = RobotsFile.objects.filter(origin=origin[:255], fetched__gt=timezone.now() - timedelta(seconds=max_age))
    return fresh.values_list("text", flat=True).first()


def keep_robots(origin: str, text: str) -> None:
    RobotsFile.objects.update_or_create(origin=origin[:255], defaults={"text": text, "fetched": timezone.now()})
