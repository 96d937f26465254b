"""Charts as plain data, which `static/charts.js` draws. Every value has the address of its records."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Literal
from urllib.parse import urlencode

from django.http import QueryDict
from django.urls import reverse
from django.utils.html import format_html, json_script

from caifeng.store.periods import Period, Unit, end_of, label_of, span_of, start_of
from caifeng.web.words import t

_MOST_STEPS = 400
_MOST_BARS = 15
_TONE_COLOURS = {"positive": "good", "neutral": "edge", "negative": "bad", "": "line"}

Days = Mapping[date | None, int]
Link = Callable[..., str]


@dataclass(frozen=True, slots=True)
class Series:
    name: str
    values: list[int]
    links: list[str]
    colours: list[str] = field(default_factory=lambda: ["accent"])  # of the stylesheet: one, or one for each value


@dataclass(frozen=True, slots=True)
class Chart:
    title: str
    shape: Literal["columns", "bars", "lines"]
    labels: list[str]
    series: list[Series]
    note: str = ""

    @property
    def script(self) -> str:
        series = [{"name": s.name, "values": s.values, "links": s.links, "colours": s.colours} for s in self.series]
        data = {"title": self.title, "shape": self.shape, "labels": self.labels, "series": series, "note": self.note}
        return json_script(data)

    @property
    def height(self) -> int:
        return 28 * len(self.labels) + 12 if self.shape == "bars" else 300 if self.shape == "lines" else 260


@dataclass(frozen=True, slots=True)
class Steps:
    """The days, weeks, months or years along a chart."""

    period: Period
    unit: Unit

    @property
    def units(self) -> list[Unit]:
        return self.period.units(_MOST_STEPS)

    @property
    def labels(self) -> list[str]:
        return [label_of(step, self.unit) for step in self.period.steps(self.unit)]

    def counts(self, days: Days) -> list[int]:
        counts = Counter[date]()
        for day, count in days.items():
            if day:
                counts[start_of(day, self.unit)] += count
        return [counts[step] for step in self.period.steps(self.unit)]

    def links(self, link: Link, **more: object) -> list[str]:
        """The first and last steps keep to the period, as their counts do."""
        first, last = self.period.first, self.period.last
        steps = self.period.steps(self.unit)
        return [link(since=max(step, first), until=min(end_of(step, self.unit), last), **more) for step in steps]


def steps_over(days: Iterable[date | None], unit: str | None = None) -> Steps | None:
    """In the unit asked for, unless that would give too many steps."""
    if not (period := span_of(days)):
        return None
    return Steps(period, next((own for own in period.units(_MOST_STEPS) if own == unit), period.unit))


def records_link(parts: QueryDict | Mapping[str, object]) -> Link:
    """Makes addresses of the list of records: this filter, with some of its parts replaced."""
    path, given = reverse("records"), dict(parts.lists() if isinstance(parts, QueryDict) else parts)
    return lambda **changes: f"{path}?{urlencode(given | changes, doseq=True)}"


def over_time(title: str, steps: Steps, days: Days, link: Link) -> Chart:
    series = Series(t("analysis.records"), steps.counts(days), steps.links(link))
    return Chart(title, "columns", steps.labels, [series], _time_note(steps, days.get(None, 0)))


def tones_over_time(title: str, steps: Steps, tones: Mapping[str, Days], link: Link) -> Chart:
    series = [
        Series(_tone_name(tone), steps.counts(tones[tone]), steps.links(link, tone=tone), [colour])
        for tone, colour in _TONE_COLOURS.items()
        if tone in tones
    ]
    undated = sum(days.get(None, 0) for days in tones.values())
    return Chart(title, "columns", steps.labels, series, _time_note(steps, undated))


def bars(title: str, part: str, counts: Counter[Any], names: Mapping[Any, str], link: Link) -> Chart:
    """The largest first. `part` is the part of the filter that a bar sets."""
    known = [value for value, _ in counts.most_common() if value in names]
    shown = known[:_MOST_BARS]
    colours = [_TONE_COLOURS[tone] for tone in shown] if part == "tone" else ["accent"]
    series = Series(t("analysis.records"), [counts[v] for v in shown], [link(**{part: v}) for v in shown], colours)
    note = t("charts.largest", shown=len(shown), count=len(known)) if known[_MOST_BARS:] else ""
    return Chart(title, "bars", [names[value] for value in shown], [series], note)


def sparkline(values: Sequence[int]) -> str:
    """Columns small enough for a table's row. Many values are summed into fewer."""
    size = -(-len(values) // 40) or 1
    sums = [sum(values[at : at + size]) for at in range(0, len(values), size)]
    top, width = max(sums, default=0) or 1, min(0.75, len(sums) / 16)  # a few columns would be slabs
    heights = (max(20 * value / top, 1.5 if value else 0.5) for value in sums)
    path = "".join(f"M{at + (1 - width) / 2:.2f} 20v-{height:.1f}h{width:.2f}V20z" for at, height in enumerate(heights))
    frame = '<svg class="spark" aria-hidden="true" viewBox="0 0 {} 20" preserveAspectRatio="none"><path d="{}"/></svg>'
    return format_html(frame, len(sums), path)


def _tone_name(tone: str) -> str:
    return t(f"tone.{tone}" if tone else "charts.not_analysed")


def _time_note(steps: Steps, undated: int) -> str:
    each = t(f"charts.each_{steps.unit}")
    return t("charts.undated", each=each, count=f"{undated:,}") if undated else each
