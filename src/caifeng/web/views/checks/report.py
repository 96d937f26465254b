"""A spot check's figures, as a table and as sentences to quote, and every verdict behind them."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.utils.http import content_disposition_header

from caifeng.store.access import may_edit
from caifeng.store.accuracy import Accuracy, Share, accuracy_of, wholly_right
from caifeng.store.checks import next_unjudged
from caifeng.store.models.checks import Sampled, SpotCheck
from caifeng.tables.export.csv import cell
from caifeng.web.pages import Request, needs
from caifeng.web.rows import label_of, value_text
from caifeng.web.words import language, t

_FAULTS_SHOWN = 100
_HEADINGS = ("field", "judged", "right", "accuracy", "interval", "wrong", "missed", "unsure", "filled")


@dataclass(frozen=True, slots=True)
class Line:
    cells: list[str]  # under `_HEADINGS`
    bar: tuple[str, str, str] | None  # the interval's start and width, and the share, in per cent


def _percent(share: float) -> str:
    """Rounding never claims that all were right, or none."""
    return f"{min(max(share, 0.001), 0.999) if 1e-9 < share < 1 - 1e-9 else share:.1%}"


def _interval(share: Share) -> str:
    return "–".join(map(_percent, share.interval))


def _sample(check: SpotCheck) -> list[Sampled]:
    return list(check.sample.defer("content", "linked", "page").order_by("number"))


def report(request: Request, pk: int) -> HttpResponse:
    check = get_object_or_404(SpotCheck, pk=pk)
    sample = _sample(check)
    figures, whole = [accuracy_of(name, sample) for name in check.fields], wholly_right(sample)
    headings, lines = [t(f"check.heading_{name}") for name in _HEADINGS], list(map(_line, figures))
    faults = [
        (row.number, label_of(name), value_text(name, row.values[name]), row.source)
        for row in sample
        for name in check.fields
        if row.verdicts.get(name) == "wrong"
    ]
    context = {
        "check": check,
        "size": len(sample),
        "done": sum(row.is_judged for row in sample),
        "following": next_unjudged(check),
        "has_verdicts": any(row.verdicts for row in sample),
        "headings": headings,
        "lines": lines,
        "whole": _percent(whole.value) if whole.judged else "—",
        "sentences": t("check.between_sentences").join(_sentences(check, sample, figures, whole)),
        "tabbed": "\n".join("\t".join(map(cell, cells)) for cells in (headings, *(line.cells for line in lines))),
        "faults": faults[:_FAULTS_SHOWN],
        "more_faults": len(faults[_FAULTS_SHOWN:]),
        "may_judge": may_edit(request.user, check.owner_id, "records"),
    }
    return render(request, "checks/report.html", context)


def _line(figures: Accuracy) -> Line:
    overall, filled = figures.overall, figures.filled
    shares = [_percent(overall.value), _interval(overall)] if overall.judged else ["—", "—"]
    of_filled = f"{_percent(filled.value)} ({_interval(filled)}, n={filled.judged})" if filled.judged else "—"
    counts = (figures.wrong, figures.missed, figures.unsure)
    cells = [label_of(figures.name), str(overall.judged), str(overall.right), *shares, *map(str, counts), of_filled]
    if not overall.judged:
        return Line(cells, None)
    low, high = overall.interval
    return Line(cells, (f"{low:.1%}", f"{high - low:.1%}", f"{overall.value:.1%}"))


def _sentences(check: SpotCheck, sample: Sequence[Sampled], figures: list[Accuracy], whole: Share) -> Iterator[str]:
    yield t(
        "check.say_all" if len(sample) == check.population else "check.say_drawn",
        day=timezone.localdate(check.created),
        population=check.population,
        size=len(sample),
        kind=t(f"check.of_{check.kind}"),
        scope=t("check.say_scope", parts=t("export.separator").join(scope))
        if (scope := check.scope[language()])
        else "",
    )
    if (done := sum(row.is_judged for row in sample)) < len(sample):
        yield t("check.say_unfinished", count=done)
    if check.is_as_extracted:
        yield t("check.say_as_extracted")
    if parts := [
        _said("check.say_field", one.overall, field=label_of(one.name)) for one in figures if one.overall.judged
    ]:
        yield t("check.say_fields", parts=t("export.separator").join(parts))
    if whole.judged and len(figures) > 1:
        yield _said("check.say_whole", whole)
    yield t("check.say_empty")
    if unsure := sum(one.unsure for one in figures):
        yield t("check.say_unsure", count=unsure)


def _said(code: str, share: Share, **values: str) -> str:
    figures = {"share": _percent(share.value), "interval": _interval(share)}
    return t(code, right=share.right, judged=share.judged, **figures, **values)


@needs("download")
def verdicts(request: Request, pk: int) -> HttpResponse:
    check = get_object_or_404(SpotCheck, pk=pk)
    disposition = content_disposition_header(True, t("check.file_name", number=pk))
    response = HttpResponse("\ufeff", "text/csv; charset=utf-8", headers={"Content-Disposition": disposition})
    csv.writer(response).writerows(map(cell, row) for row in _verdict_rows(check))
    return response


def _verdict_rows(check: SpotCheck) -> Iterator[Sequence[object]]:
    ours = (t(f"check.heading_{name}") for name in ("field", "value", "verdict", "judge"))
    yield t("check.heading_number"), t("field.source"), t("field.url"), *ours
    for row in _sample(check):
        for name in filter(row.values.__contains__, check.fields):
            verdict = t(f"check.{row.verdicts[name]}") if name in row.verdicts else ""
            yield (
                row.number,
                row.source,
                row.url,
                label_of(name),
                value_text(name, row.values[name]),
                verdict,
                row.judge,
            )
