"""Days, weeks, months and years, for series over time."""

from calendar import monthrange
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal, Self, get_args

Unit = Literal["day", "week", "month", "year"]
UNITS: tuple[Unit, ...] = get_args(Unit)

_LONGEST: dict[Unit, int] = {"day": 31, "week": 26 * 7, "month": 3 * 366}  # in days, for a series that reads well
_SHORTEST: dict[Unit, int] = {"day": 1, "week": 7, "month": 28, "year": 365}


@dataclass(frozen=True, slots=True)
class Period:
    first: date
    last: date

    @classmethod
    def ending(cls, last: date, days: int) -> Self:
        return cls(date.fromordinal(max(last.toordinal() - days + 1, 1)), last)

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    @property
    def unit(self) -> Unit:
        return next((unit for unit, days in _LONGEST.items() if self.days <= days), "year")

    def before(self) -> "Period":
        """As long as this one, and ending as it begins."""
        return self.ending(date.fromordinal(max(self.first.toordinal() - 1, 1)), self.days)

    def steps(self, unit: Unit) -> list[date]:
        """The first day of each week, month or other unit that the period touches."""
        steps = [start_of(self.first, unit)]
        while (end := end_of(steps[-1], unit)) < self.last:
            steps.append(end + timedelta(1))
        return steps if self.days > 0 else []

    def units(self, most: int) -> list[Unit]:
        """Those that part it into about `most` steps or fewer. Years always do."""
        return [unit for unit, days in _SHORTEST.items() if self.days <= days * most or unit == "year"]


def span_of(days: Iterable[date | None]) -> Period | None:
    known = sorted(filter(None, days))
    return Period(known[0], known[-1]) if known else None


def start_of(day: date, unit: Unit) -> date:
    if unit == "week":
        return day - timedelta(day.weekday())
    return day if unit == "day" else day.replace(day=1) if unit == "month" else day.replace(month=1, day=1)


def end_of(day: date, unit: Unit) -> date:
    if unit == "week":
        return date.fromordinal(min(day.toordinal() + 6 - day.weekday(), date.max.toordinal()))
    if unit == "month":
        return day.replace(day=monthrange(day.year, day.month)[1])
    return day if unit == "day" else day.replace(month=12, day=31)


def label_of(day: date, unit: Unit) -> str:
    """2026, 2026-05 or 2026-05-04. A week goes by its Monday."""
    return start_of(day, unit).isoformat()[: {"year": 4, "month": 7}.get(unit)]
