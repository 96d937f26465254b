"""What hosts have asked of us."""

from datetime import UTC, datetime, timedelta
from functools import cache

from django.utils import timezone

from caifeng.crawl.frontier import Pause
from caifeng.store.models import Host, RobotsFile
from caifeng.store.models.hosts import Turn
from caifeng.store.processes import is_gone, process_name

_SOON = 0.001
_LOOK_SECONDS = 0.2
_AFTER_A_CRASH = timedelta(seconds=1)
_me = cache(process_name)


def pause_of(site: str) -> Pause:
    host = Host.objects.filter(site=site[:255]).first()
    return Pause(host.paused_until.timestamp(), host.strikes) if host else Pause()


def keep_pause(site: str, pause: Pause) -> None:
    until = datetime.fromtimestamp(pause.until, UTC)
    Host.objects.update_or_create(site=site[:255], defaults={"paused_until": until, "strikes": pause.strikes})


def take_turn(site: str, seconds: float) -> float:
    """Take the host for at most so long and return 0, or return how long to wait before asking again."""
    now, turns = timezone.now(), Turn.objects.filter(site=site[:255])
    mine = {"holder": _me(), "free_at": now + timedelta(seconds=seconds)}
    if turns.filter(free_at__lte=now).update(**mine):
        return 0
    turn, is_new = Turn.objects.get_or_create(site=site[:255], defaults=mine)
    if is_new:
        return 0
    if not turn.holder:
        return max((turn.free_at - now).total_seconds(), _SOON)
    if turn.holder == _me() or is_gone(turn.holder):  # ours, if the end of our last turn couldn't be written
        turns.filter(holder=turn.holder, free_at=turn.free_at).update(holder="", free_at=now + _AFTER_A_CRASH)
    return _LOOK_SECONDS


def end_turn(site: str, delay: float) -> None:
    turns = Turn.objects.filter(site=site[:255], holder=_me())
    turns.update(holder="", free_at=timezone.now() + timedelta(seconds=delay))


def robots_of(origin: str, max_age: float) -> str | None:
    fresh = RobotsFile.objects.filter(origin=origin[:255], fetched__gt=timezone.now() - timedelta(seconds=max_age))
    return fresh.values_list("text", flat=True).first()


def keep_robots(origin: str, text: str) -> None:
    RobotsFile.objects.update_or_create(origin=origin[:255], defaults={"text": text, "fetched": timezone.now()})
