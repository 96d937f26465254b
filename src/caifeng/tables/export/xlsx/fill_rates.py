"""The share of each source's records that has each field."""

from collections.abc import Collection, Iterator, Sequence

from caifeng.records import KINDS
from caifeng.tables.export.fields import Field, fields_of
from caifeng.tables.export.xlsx.book import Book
from caifeng.tables.export.xlsx.table import Heading, Table
from caifeng.tables.export.xlsx.tally import Counts, Tally

_SHADING = {
    "type": "2_color_scale",
    "min_type": "num",
    "min_value": 0,
    "min_color": "#FFFFFF",
    "max_type": "num",
    "max_value": 1,
    "max_color": "#9CCFDD",
}


def write_fill_rates(book: Book, tally: Tally) -> None:
    if not (kinds := [kind for kind in KINDS if kind in tally.kinds]):
        return
    headings = [Heading(book.say("field.source"), 30)]
    headings += [heading for kind in kinds for heading in _headings(book, kind)]
    table = Table(book, book.say("sheet.fill_rates"), [*headings, Heading(book.say("field.group"), 12)])
    totals = [book.say("sheet.all_sources"), *_rates(tally, kinds, tally.sources), None]
    table.add(totals, {}, dict.fromkeys(range(len(totals)), "total"))
    for source, (group, details) in tally.sources.items():
        table.add([source, *_rates(tally, kinds, [source]), group], details)
        table.fit_row([source])
    table.finish()
    for column, heading in enumerate(headings):
        if heading.style == "percent":
            table.sheets[0].conditional_format(1, column, len(tally.sources) + 1, column, _SHADING)


def _rated(kind: str) -> list[Field]:
    return [field for field in fields_of(kind) if field.rated]


def _headings(book: Book, kind: str) -> Iterator[Heading]:
    name = book.say(f"sheet.{kind}")
    yield Heading(f"{name}\n{book.say('sheet.records')}", 16, "number")
    for field in _rated(kind):
        yield Heading(f"{name}\n{book.say(f'field.{field.name}')}", 16, "percent")


def _rates(tally: Tally, kinds: Sequence[str], sources: Collection[str]) -> Iterator[float | None]:
    for kind in kinds:
        counts = tally.kinds[kind]
        total = sum(counts.by_source[source] for source in sources)
        yield total
        yield from (_stated(counts, field, sources) / total if total else None for field in _rated(kind))


def _stated(counts: Counts, field: Field, sources: Collection[str]) -> int:
    return sum(counts.stated[source, field.name] for source in sources)
