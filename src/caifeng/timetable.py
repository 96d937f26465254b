"""When something recurs: at an interval, at times of day or of the week, or by a cron expression."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Any, Literal, Self, get_args
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from cronsim import CronSim, CronSimError

from caifeng.messages import Language, say
from caifeng.records import Problem

Kind = Literal["interval", "daily", "weekly", "cron"]
KINDS: tuple[Kind, ...] = get_args(Kind)
UNITS = {"days": 24 * 60, "hours": 60, "minutes": 1}  # in minutes

_LONGEST_DAYS = 366
_MOST_TIMES = 48
_YEARS = range(2000, 2200)
_ORIGIN = date(2001, 1, 1)  # a Monday
_DAY = timedelta(days=1)
_INSTANT = timedelta(seconds=1)
_TRIES = 2000  # each passes a day's closed hours at least


@dataclass(frozen=True, slots=True)
class Timetable:
    """Dates and times are those of `zone`. A faulty one can't be made: it raises a Problem."""

    kind: Kind
    minutes: int = 0  # of an interval
    times: tuple[time, ...] = ()  # daily and weekly
    weekdays: tuple[int, ...] = ()  # weekly; Monday is 0
    cron: str = ""
    start: date | None = None
    end: date | None = None  # the last day
    hours: tuple[time, time] | None = None  # the first and last minute allowed; may cross midnight
    zone: str = "Asia/Shanghai"

    def __post_init__(self) -> None:
        self._check_recurrence()
        self._check_bounds()

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        readers: dict[str, Any] = {
            "times": _read_times,
            "hours": _read_times,
            "weekdays": tuple,
            "start": date.fromisoformat,
            "end": date.fromisoformat,
        }
        values: dict[str, Any] = {
            name: readers[name](value) if name in readers else value for name, value in data.items() if value
        }
        return cls(**values)

    def to_json(self) -> dict[str, Any]:
        data = {
            "kind": self.kind,
            "minutes": self.minutes,
            "times": _clock_times(self.times),
            "weekdays": list(self.weekdays),
            "cron": self.cron,
            "start": self.start and self.start.isoformat(),
            "end": self.end and self.end.isoformat(),
            "hours": _clock_times(self.hours or ()),
            "zone": self.zone,
        }
        return {name: value for name, value in data.items() if value}

    def next_after(self, moment: datetime) -> datetime | None:
        """In UTC. None when it has ended, or its times never fall in its hours."""
        after = moment.astimezone(UTC)
        if self.start:
            after = max(after, self._at(self.start, time()) - _INSTANT)
        for _ in range(_TRIES):
            found = self._interval_after(after) if self.kind == "interval" else self._cron_after(after)
            if found is None or (allowed := self.first_allowed(found)) is None:
                return None
            if allowed == found or self.kind == "interval":
                return allowed
            after = allowed - _INSTANT
        return None

    def upcoming(self, moment: datetime, count: int = 5) -> list[datetime]:
        found: list[datetime] = []
        while len(found) < count and (following := self.next_after(found[-1] if found else moment)):
            found.append(following)
        return found

    def first_allowed(self, moment: datetime) -> datetime | None:
        """The moment itself, or the next opening of the allowed hours; None past the last day."""
        if self.hours and not _is_within(self._local(moment).time(), self.hours):
            moment = next(opening for opening in self._openings(moment, self.hours[0]) if opening > moment)
        return None if self.end and self._local(moment).date() > self.end else moment

    @property
    def interval(self) -> tuple[int, str]:
        """As a count of the largest of `UNITS` that fits."""
        return next((self.minutes // size, unit) for unit, size in UNITS.items() if self.minutes % size == 0)

    def describe(self, language: Language) -> str:
        parts = [self._recurrence_in(language)]
        if self.hours:
            first, last = _clock_times(self.hours)
            code = "timetable.within" if first < last else "timetable.overnight"
            parts.append(say(code, language, first=first, last=last))
        days = {"timetable.from": self.start, "timetable.until": self.end}
        parts += [say(code, language, day=day) for code, day in days.items() if day]
        return say("timetable.comma", language).join(parts)

    def _recurrence_in(self, language: Language) -> str:
        if self.kind == "interval":
            count, unit = self.interval
            return say(f"timetable.every_{unit.removesuffix('s') if count == 1 else unit}", language, count=count)
        listed = say("timetable.and", language).join
        days = listed(say(f"timetable.weekday_{day}", language) for day in sorted(set(self.weekdays)))
        times = listed(_clock_times(tuple(sorted(set(self.times)))))
        return say(f"timetable.{self.kind}", language, days=days, times=times, cron=self.cron)

    def _interval_after(self, after: datetime) -> datetime:
        """Counted from a fixed midnight, so that a late start doesn't shift the later ones."""
        step, origin = timedelta(minutes=self.minutes), self.start or _ORIGIN
        if not step % _DAY:
            day = origin + (self._local(after).date() - origin) // step * step
            clock = self.hours[0] if self.hours else time()
            return first if (first := self._at(day, clock)) > after else self._at(day + step, clock)
        if self.hours and step < _DAY:  # counted from each day's opening
            openings = list(self._openings(after, self.hours[0]))
            last = max(opening for opening in openings if opening <= after)
            return min(_step_past(last, step, after), *(opening for opening in openings if opening > after))
        return _step_past(self._at(origin, time()), step, after)

    def _cron_after(self, after: datetime) -> datetime | None:
        days = ",".join(str(day + 1) for day in self.weekdays) if self.kind == "weekly" else "*"
        lines = [self.cron] if self.kind == "cron" else [f"{at.minute} {at.hour} * * {days}" for at in self.times]
        return min(filter(None, (self._line_after(line, after) for line in lines)), default=None)

    def _line_after(self, line: str, after: datetime) -> datetime | None:
        # In the hour that a clock change repeats, a time that has passed is offered again.
        moments = (moment.astimezone(UTC) for moment in CronSim(line, self._local(after)))
        return next((moment for moment in moments if moment > after), None)

    def _openings(self, around: datetime, clock: time) -> Iterator[datetime]:
        today = self._local(around).date()
        return (self._at(today + days * _DAY, clock) for days in range(-2, 3))

    def _local(self, moment: datetime) -> datetime:
        return moment.astimezone(ZoneInfo(self.zone))

    def _at(self, day: date, clock: time) -> datetime:
        return datetime.combine(day, clock, ZoneInfo(self.zone)).astimezone(UTC)

    def _check_recurrence(self) -> None:
        if self.kind not in KINDS:
            raise Problem("timetable.bad_kind")
        if self.kind == "interval" and not 1 <= self.minutes <= _LONGEST_DAYS * UNITS["days"]:
            raise Problem("timetable.bad_interval", days=_LONGEST_DAYS)
        if self.kind in ("daily", "weekly") and not 1 <= len(self.times) <= _MOST_TIMES:
            raise Problem("timetable.bad_times", count=_MOST_TIMES)
        if self.kind == "weekly" and not (self.weekdays and set(self.weekdays) <= set(range(7))):
            raise Problem("timetable.bad_weekdays")
        if self.kind == "cron" and not _is_cron(self.cron):
            raise Problem("timetable.bad_cron", value=self.cron[:100])

    def _check_bounds(self) -> None:
        try:
            ZoneInfo(self.zone)
        except (ZoneInfoNotFoundError, ValueError, OSError) as error:
            raise Problem("timetable.bad_zone", value=self.zone[:100]) from error
        if any(day and day.year not in _YEARS for day in (self.start, self.end)):
            raise Problem("timetable.bad_year", first=_YEARS[0], last=_YEARS[-1])
        if self.start and self.end and self.end < self.start:
            raise Problem("timetable.ends_before_start")
        if self.hours and self.hours[0] == self.hours[1]:
            raise Problem("timetable.empty_hours")
        if self.hours and (closed := [at for at in self.times if not _is_within(at, self.hours)]):
            raise Problem("timetable.outside_hours", time=f"{closed[0]:%H:%M}")


def typed_times(text: str) -> tuple[time, ...]:
    """As people type them: "8:00, 14：30", "8点 18点30"."""
    times = []
    for word in re.findall(r"[^\s,;、]+", unicodedata.normalize("NFKC", text)):
        found = re.fullmatch(r"([01]?[0-9]|2[0-3])(?:[:点]([0-5][0-9])分?|点)?", word)
        if found is None:
            raise Problem("timetable.bad_time", value=word[:100])
        times.append(time(int(found[1]), int(found[2] or 0)))
    return tuple(times)


def _is_cron(line: str) -> bool:
    try:
        CronSim(line, datetime.combine(_ORIGIN, time(), UTC))
    except (CronSimError, ValueError):
        return False
    return len(line.split()) == 5  # a sixth field would count seconds


def _is_within(clock: time, hours: tuple[time, time]) -> bool:
    (first, last), minute = hours, time(clock.hour, clock.minute)
    return first <= minute <= last if first < last else not last < minute < first


def _step_past(origin: datetime, step: timedelta, moment: datetime) -> datetime:
    return origin + ((moment - origin) // step + 1) * step


def _clock_times(times: tuple[time, ...]) -> list[str]:
    return [f"{clock:%H:%M}" for clock in times]


def _read_times(texts: list[str]) -> tuple[time, ...]:
    return tuple(map(time.fromisoformat, texts))
