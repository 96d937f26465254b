"""The workbook: a sheet for each kind of record, then charts, fill rates and the report."""

from itertools import chain, islice
from pathlib import Path

from caifeng.messages import Language
from caifeng.tables.export.collection import Collection
from caifeng.tables.export.fields import is_analysed
from caifeng.tables.export.xlsx.book import open_book
from caifeng.tables.export.xlsx.charts import write_charts
from caifeng.tables.export.xlsx.fill_rates import write_fill_rates
from caifeng.tables.export.xlsx.record_sheets import RecordSheets
from caifeng.tables.export.xlsx.report import write_report
from caifeng.tables.export.xlsx.tally import Tally


def write(path: Path, collection: Collection, language: Language) -> None:
    records = iter(collection.records)
    first = list(islice(records, 1))
    with open_book(path, language, collection.detail_names) as book:
        sheets, tally = RecordSheets(book, any(map(is_analysed, first))), Tally()
        for record in chain(first, records):
            sheets.add(record)
            tally.add(record)
        sheets.finish()
        write_charts(book, tally)
        write_fill_rates(book, tally)
        write_report(book, collection, sheets.notes())
