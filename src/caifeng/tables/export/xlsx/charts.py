"""Native charts of news and events, and the sheet of figures behind them."""

from datetime import date
from typing import Any

from xlsxwriter.chart import Chart
from xlsxwriter.worksheet import Worksheet

from caifeng.tables.export.text import as_text
from caifeng.tables.export.xlsx.book import ACCENT, FONTS, RULE, Book
from caifeng.tables.export.xlsx.cells import Cells
from caifeng.tables.export.xlsx.series import Series, series_of
from caifeng.tables.export.xlsx.tally import Tally

_COLOURS = {"news": ACCENT, "activity": "#C8742B"}
_WIDTH, _GAP, _MONTHS_HEIGHT, _BAR_HEIGHT, _TITLE_HEIGHT = 640, 16, 300, 22, 80  # pixels
_MOST_MONTH_LABELS = 9
_COLUMNS_A_SERIES = 3  # labels, counts and a gap
_DAY_ZERO = date(1899, 12, 30)


def write_charts(book: Book, tally: Tally) -> None:
    kinds = [kind for kind in _COLOURS if kind in tally.kinds]
    if not (plotted := [series for kind in kinds for series in series_of(kind, tally.kinds[kind], book.language)]):
        return
    sheet, figures = book.add_sheet(book.say("sheet.charts")), book.add_sheet(book.say("sheet.figures"))
    _write_figures(book, figures, plotted)
    sheet.hide_gridlines(2)
    sheet.set_portrait()
    sheet.fit_to_pages(1, 0)
    tops = dict.fromkeys(kinds, _GAP)  # each kind's charts run down their own side of the sheet
    for number, series in enumerate(plotted):
        chart = _chart(book, series, figures.name, number * _COLUMNS_A_SERIES)
        height = _height(series, plotted)
        chart.set_size({"width": _WIDTH, "height": height})
        left = _GAP + kinds.index(series.kind) * (_WIDTH + _GAP)
        sheet.insert_chart(0, 0, chart, {"x_offset": left, "y_offset": tops[series.kind], "description": series.title})
        tops[series.kind] += height + _GAP


def _height(series: Series, plotted: list[Series]) -> int:
    """Room for every bar's label, and the same as the chart beside it."""
    if series.by == "month":
        return _MONTHS_HEIGHT
    return _TITLE_HEIGHT + _BAR_HEIGHT * max(len(other.points) for other in plotted if other.by == series.by)


def _write_figures(book: Book, sheet: Worksheet, plotted: list[Series]) -> None:
    cells = Cells(book, sheet)
    sheet.freeze_panes(1, 0)
    sheet.set_row(0, 36)
    for number, series in enumerate(plotted):
        column = number * _COLUMNS_A_SERIES
        for offset, width in enumerate((22 if series.by == "month" else 36, 12, 3)):
            sheet.set_column(column + offset, column + offset, width)
        cells.write_heading(column, series.title)
        cells.write_heading(column + 1, book.say("sheet.records"), "number")
    for row in range(max(len(series.points) for series in plotted)):  # rows must be written in order
        for number, series in enumerate(plotted):
            for label, count in series.points[row : row + 1]:
                cells.write(row + 1, number * _COLUMNS_A_SERIES, label, series.by)
                cells.write(row + 1, number * _COLUMNS_A_SERIES + 1, count, "number")


def _chart(book: Book, series: Series, figures: str, column: int) -> Chart:
    font = {"name": FONTS[book.language], "size": 9, "color": "#404A52"}
    over_time = series.by == "month"
    chart = book.workbook.add_chart({"type": "column" if over_time else "bar"})
    look = {"fill": {"color": _COLOURS[series.kind]}, "gap": 45, "data_labels": {"value": not over_time, "font": font}}
    chart.add_series(_data(series, figures, column) | look)
    chart.set_title({"name": series.title, "name_font": font | {"size": 12, "bold": True}})
    chart.set_legend({"none": True})
    chart.set_chartarea({"border": {"color": RULE}})
    (_set_month_axes if over_time else _set_bar_axes)(chart, series, font)
    return chart


def _data(series: Series, figures: str, column: int) -> dict[str, Any]:
    last = len(series.points)
    return {
        "name": [figures, 0, column + 1],
        "categories": [figures, 1, column, last, column],
        "values": [figures, 1, column + 1, last, column + 1],
        # Previews and Protected View draw from these copies, which XlsxWriter can't make from streamed rows.
        "categories_data": [(x - _DAY_ZERO).days if isinstance(x, date) else as_text(x) for x, _ in series.points],
        "values_data": [count for _, count in series.points],
    }


def _set_month_axes(chart: Chart, series: Series, font: dict[str, Any]) -> None:
    step = next(n for n in (1, 2, 3, 6, 12, 24, 36, 60) if len(series.points) <= n * _MOST_MONTH_LABELS)
    steps = {"date_axis": True, "major_unit": step, "major_unit_type": "months"}
    chart.set_x_axis(
        steps | {"num_format": "yyyy" if step >= 12 else "yyyy-mm", "num_font": font, "line": {"color": RULE}}
    )
    chart.set_y_axis(
        {
            "min": 0,
            "major_unit": 1 if max(count for _, count in series.points) < 8 else None,  # no half records
            "num_font": font,
            "line": {"none": True},
            "major_gridlines": {"visible": True, "line": {"color": RULE}},
        }
    )


def _set_bar_axes(chart: Chart, series: Series, font: dict[str, Any]) -> None:
    chart.set_y_axis(
        {"reverse": True, "interval_unit": 1, "num_font": font, "line": {"color": RULE}, "major_tick_mark": "none"}
    )
    chart.set_x_axis({"min": 0, "visible": False, "major_gridlines": {"visible": False}})
