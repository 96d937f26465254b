"""`caifeng schedule`"""

import re
from datetime import UTC, datetime, time
from typing import TYPE_CHECKING, Annotated, Any
from zoneinfo import ZoneInfo

import typer

from caifeng.cli.common import Lang, parse_day, terminal
from caifeng.cli.filters import Json
from caifeng.cli.listing import INDENT, joined, print_json, print_line, tell
from caifeng.messages import catalogue
from caifeng.records import Problem
from caifeng.timetable import UNITS, Timetable, typed_times

if TYPE_CHECKING:
    from caifeng.store.models import Source
    from caifeng.store.models.schedules import Schedule

_SHOWN = 3

commands = typer.Typer()
schedule = typer.Typer(help=terminal.say("schedule.help"), no_args_is_help=True)
commands.add_typer(schedule, name="schedule")


def _help(name: str) -> str:
    return terminal.say(f"schedule.help_{name}")


def _option(name: str, metavar: str, **limits: Any) -> Any:
    return typer.Option("--" + name.replace("_", "-"), metavar=metavar, help=_help(name), **limits)


@schedule.command(help=_help("add"))
def add(
    sources: Annotated[list[str] | None, typer.Argument(metavar="SOURCE", help=_help("sources"))] = None,
    group: Annotated[list[str] | None, _option("group", "NAME")] = None,
    every: Annotated[str | None, _option("every", "INTERVAL")] = None,
    at: Annotated[list[str] | None, _option("at", "TIMES")] = None,
    on: Annotated[list[str] | None, _option("on", "DAYS")] = None,
    cron: Annotated[str | None, _option("cron", "EXPRESSION")] = None,
    start: Annotated[str | None, _option("start", "DATE")] = None,
    end: Annotated[str | None, _option("end", "DATE")] = None,
    hours: Annotated[str | None, _option("hours", "FROM-TO")] = None,
    zone: Annotated[str | None, _option("zone", "NAME")] = None,
    recheck_every: Annotated[int | None, _option("recheck_every", "DAYS", min=0, max=366)] = None,
    recheck_days: Annotated[int | None, _option("recheck_days", "DAYS", min=1, max=3660)] = None,
    recheck_pages: Annotated[int | None, _option("recheck_pages", "N", min=1, max=100_000)] = None,
    as_json: Json = False,
    lang: Lang = None,
) -> None:
    if not (sources or group):
        raise Problem("schedule.no_target")
    when = _recurrence(every, at, on, cron)
    when |= {"start": parse_day(start), "end": parse_day(end), "hours": _hours(hours)}
    _open()
    from django.db import transaction

    from caifeng.store.schedules import Recheck, save_schedule

    given = {"every": recheck_every, "days": recheck_days, "pages": recheck_pages}
    recheck = Recheck(**{name: value for name, value in given.items() if value is not None})
    with transaction.atomic():
        added = [
            save_schedule(new, Timetable(**when, zone=zone or its_zone), recheck)
            for new, its_zone in _targets(sources or [], group or [])
        ]
    _print(added, as_json)


@schedule.command("list", help=_help("list"))
def list_schedules(as_json: Json = False, lang: Lang = None) -> None:
    _open()
    from caifeng.store.models.schedules import Schedule

    schedules = list(Schedule.objects.select_related("source").order_by("id"))
    if schedules or as_json:
        _print(schedules, as_json)
    else:
        tell("schedule.none")


@schedule.command(help=_help("remove"))
def remove(ids: Annotated[list[int], typer.Argument(metavar="ID", help=_help("ids"))], lang: Lang = None) -> None:
    _open()
    from caifeng.store.models.schedules import Schedule
    from caifeng.store.schedules import name_of

    found = Schedule.objects.select_related("source").in_bulk()
    if unknown := [pk for pk in ids if pk not in found]:
        raise Problem("schedule.no_such", id=unknown[0])
    for pk in dict.fromkeys(ids):
        found[pk].delete()
        tell("schedule.removed", name=name_of(found[pk]))


def _open() -> None:
    from caifeng.store.database import open_store

    open_store()


def _recurrence(every: str | None, at: list[str] | None, on: list[str] | None, cron: str | None) -> dict[str, Any]:
    if sum(map(bool, (every, at, cron))) != 1 or (on and not at):
        raise Problem("schedule.one_way")
    if every:
        return {"kind": "interval", "minutes": _minutes(every)}
    if cron:
        return {"kind": "cron", "cron": cron.strip()}
    weekdays = tuple(map(_weekday, re.findall(r"[^\s,，、]+", ",".join(on or ()))))
    return {"kind": "weekly" if on else "daily", "times": typed_times(",".join(at or ())), "weekdays": weekdays}


def _minutes(text: str) -> int:
    found = re.fullmatch(r"(\d{1,9}) ?([a-z]+)", text.strip().lower())
    sizes = [size for unit, size in UNITS.items() if found and unit.startswith(found[2])]
    if not (found and sizes):
        raise Problem("schedule.bad_every", value=text)
    return int(found[1]) * sizes[0]


def _weekday(word: str) -> int:
    for day in range(7):
        names = catalogue("timetable")[f"weekday_{day}"]
        if word.lower() in (str(day + 1), names["zh"], names["en"].lower(), names["en"][:3].lower()):
            return day
    raise Problem("schedule.bad_weekday", value=word)


def _hours(text: str | None) -> tuple[time, ...] | None:
    hours = typed_times(re.sub("[-–—~～至]", ",", text)) if text else None
    if hours is not None and len(hours) != 2:
        raise Problem("schedule.bad_hours", value=text)
    return hours


def _targets(names: list[str], groups: list[str]) -> list[tuple["Schedule", str]]:
    """An unsaved schedule for each, and the zone of its sources."""
    from caifeng.store.models.schedules import Schedule
    from caifeng.store.sources import find_sources

    if "" in groups:
        raise Problem("schedule.no_target")
    own = [(Schedule(source=source), source.zone) for source in dict.fromkeys(map(_one_source, names))]
    return own + [(Schedule(group=group), find_sources(groups=[group])[0].zone) for group in dict.fromkeys(groups)]


def _one_source(name: str) -> "Source":
    from caifeng.store.sources import display_name, find_sources

    found = find_sources([name])
    found = [source for source in found if display_name(source) == name] or found
    if len(found) > 1:
        raise Problem("schedule.ambiguous", count=len(found), name=name, names=joined(map(display_name, found[:5])))
    return found[0]


def _print(schedules: list["Schedule"], as_json: bool) -> None:
    from caifeng.store.workers import is_worker_running

    for each in schedules:
        (_print_json if as_json else _print_words)(each)
    if schedules and not is_worker_running():
        terminal.err.print(terminal.say("worker.absent"), style="yellow", soft_wrap=True)


def _print_words(shown: "Schedule") -> None:
    from caifeng.store.schedules import name_of, recheck_of, timetable_of

    timetable = timetable_of(shown)
    name = name_of(shown) if shown.source else terminal.say("schedule.of_group", name=shown.group)
    times = joined(f"{moment:%Y-%m-%d %H:%M}" for moment in _upcoming(timetable))
    coming = terminal.say("schedule.next" if times else "schedule.ended", zone=timetable.zone, times=times)
    print_line(f"[{shown.pk}] {name}", "bold")
    for line in (timetable.describe(terminal.language), recheck_of(shown).describe(terminal.language), coming):
        print_line(INDENT + line)


def _print_json(shown: "Schedule") -> None:
    from dataclasses import asdict

    from caifeng.store.schedules import recheck_of, timetable_of

    target = {"id": shown.pk, "source": shown.source and shown.source.url, "group": shown.group or None}
    coming = [moment.isoformat() for moment in _upcoming(timetable_of(shown))]
    print_json(target | {"timetable": shown.timetable, "recheck": asdict(recheck_of(shown)), "next": coming})


def _upcoming(timetable: Timetable) -> list[datetime]:
    return [moment.astimezone(ZoneInfo(timetable.zone)) for moment in timetable.upcoming(datetime.now(UTC), _SHOWN)]
