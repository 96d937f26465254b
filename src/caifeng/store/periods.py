"""Days, weeks, months and years, for series over time."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal, Self, get_args

Unit = Literal["day", "week", "month", "year"]
UNITS: tuple[Unit, ...] = get_args(Unit)

_LONGEST: dict[Unit, int] = {"day": 31, "week": 26 * 7, "month": 3 * 366}  # in days, for a series that reads well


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
        return list(dict.fromkeys(start_of(self.first + timedelta(days), unit) for days in range(self.days)))


def span_of(days: Iterable[date | None]) -> Period | None:
    known = sorted(filter(None, days))
    return Period(known[0], known[-1]) if known else None


def start_of(day: date, unit: Unit) -> date:
    if unit == "week":
        return day - timedelta(day.weekday())
    return day if unit == "day" else day.replace(day=1) if unit == "month" else day.replace(month=1, day=1)


def label_of(day: date, unit: Unit) -> str:
    """2026, 2026-05 or 2026-05-04. A week goes by its Monday."""
    return start_of(day, unit).isoformat()[: {"year": 4, "month": 7}.get(unit)]
