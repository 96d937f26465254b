"""What each chart plots."""

from collections import Counter
from dataclasses import dataclass
from datetime import date

from caifeng.messages import Language, say
from caifeng.tables.export.fields import worded
from caifeng.tables.export.xlsx.tally import Counts

_MOST_SOURCES = 100
_MOST_TYPES = 12
_MOST_MONTHS = 30 * 12


@dataclass(frozen=True, slots=True)
class Series:
    kind: str
    by: str  # "month", "type" or "source"
    title: str
    points: list[tuple[str | date, int]]


def series_of(kind: str, counts: Counts, language: Language) -> list[Series]:
    types = Counter({worded("activity_type", name, language): count for name, count in counts.by_type.items()})
    plotted: dict[str, list[tuple[str | date, int]]] = {
        "month": [*_months(counts.by_month)],
        "type": [*(types if kind == "activity" else counts.by_type).most_common(_MOST_TYPES)],
        "source": [*counts.by_source.most_common(_MOST_SOURCES)],
    }
    total = counts.by_source.total()
    return [
        Series(kind, by, _title(f"{kind}_by_{by}", sum(count for _, count in points), total, language), points)
        for by, points in plotted.items()
        if points
    ]


def _title(name: str, shown: int, total: int, language: Language) -> str:
    """A chart that leaves records out, for want of a date or of room, says so."""
    title = say(f"chart.{name}", language)
    return title if shown == total else say("chart.partial", language, title=title, shown=shown, total=total)


def _months(counts: Counter[date]) -> list[tuple[date, int]]:
    """Every month of the fullest stretch that fits, so that one stray date can't flatten the chart."""
    numbered = {month.year * 12 + month.month - 1: count for month, count in counts.items() if month.year > 1900}
    stretches = ([n for n in numbered if first <= n < first + _MOST_MONTHS] for first in sorted(numbered, reverse=True))
    if not (fullest := max(stretches, key=lambda months: sum(numbered[n] for n in months), default=[])):
        return []
    first, last = min(fullest), max(fullest)
    if last - first >= 24:
        first -= first % 12  # from a January, so that the axis's labels fall on years
    return [(date(n // 12, n % 12 + 1, 1), numbered.get(n, 0)) for n in range(first, last + 1)]
