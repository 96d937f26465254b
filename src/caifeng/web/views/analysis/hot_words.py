"""Hot words, and how they moved."""

from dataclasses import dataclass

from django.http import HttpResponse

from caifeng.store.hot_words import HotWords, telling_hot_words
from caifeng.store.remembered import remembered
from caifeng.text.trends import HotWord
from caifeng.web.charts import Chart, Link, Series, Steps, records_link, sparkline
from caifeng.web.filtering import Filtering
from caifeng.web.pages import Request
from caifeng.web.views.analysis.frame import page
from caifeng.web.words import t

WORDS = 30
_LINES = 5


@dataclass(frozen=True, slots=True)
class Row:
    hot: HotWord
    query: str  # finds it, among what was searched for already
    link: str
    spark: str


def hot_words(request: Request) -> HttpResponse:
    filtering, is_falling = Filtering(request), bool(request.GET.get("falling"))
    wanted, link = filtering.wanted, records_link(filtering.parts)
    counted = remembered(("hot", wanted, is_falling), lambda: telling_hot_words(wanted, WORDS, is_falling))
    found = counted.value
    rows = rows_of(found, link, wanted.words, is_falling)
    context = {
        "counted": counted,
        "found": found,
        "rows": rows,
        "chart": _chart(found, rows, link) if found and rows else None,
        "is_falling": is_falling,
    }
    return page(request, "analysis/hot_words.html", filtering, context)


def rows_of(found: HotWords | None, link: Link, words: str = "", is_falling: bool = False) -> list[Row]:
    if found is None:
        return []
    # A falling word may have no records left but those of the period before.
    ends = {"since": (found.period.before() if is_falling else found.period).first, "until": found.period.last}
    queries = {hot.word: _query(hot.word, words) for hot in found.words}
    return [
        Row(hot, queries[hot.word], link(q=queries[hot.word], days=(), **ends), sparkline(hot.series))
        for hot in found.words
    ]


def _query(word: str, beside: str) -> str:
    phrase = word if word.isalnum() and not word.isascii() else f'"{word}"'
    return f"({beside}) {phrase}" if beside.strip() else phrase


def _chart(found: HotWords, rows: list[Row], link: Link) -> Chart:
    steps = Steps(found.period, found.unit)
    series = [
        Series(row.hot.word, row.hot.series, steps.links(link, q=row.query), [f"series-{number}"])
        for number, row in enumerate(rows[:_LINES], 1)
    ]
    return Chart(t("charts.trends"), "lines", steps.labels, series, t(f"charts.each_{found.unit}"))
