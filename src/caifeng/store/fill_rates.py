"""How many of each source's records have each field. The figures are those of the workbook's sheet."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace

from django.db.models import BooleanField, ExpressionWrapper, Q

from caifeng.records import KINDS
from caifeng.store.filters import Filter, select
from caifeng.store.remembered import Counted, remembered
from caifeng.tables.export.fields import fields_of

RATED_KINDS = tuple(kind for kind in KINDS if any(own.rated for own in fields_of(kind)))


@dataclass(slots=True)
class Filling:
    records: int = 0
    stated: Counter[str] = field(default_factory=Counter)


def rated_fields(kind: str) -> list[str]:
    return [rated.name for rated in fields_of(kind) if rated.rated]


def fill_rates(wanted: Filter, kind: str) -> Counted[dict[int | None, Filling]]:
    """By source, the largest first, after all of them together under None."""
    return remembered(("fill rates", wanted, kind), lambda: _count(replace(wanted, kinds=[kind]), rated_fields(kind)))


def _count(wanted: Filter, names: list[str]) -> dict[int | None, Filling]:
    rows = select(wanted).annotate(has_body=ExpressionWrapper(~Q(body=""), BooleanField()))
    fillings: dict[int | None, Filling] = defaultdict(Filling)
    columns = rows.values_list("source", "title", "day", "has_body", "fields", "linked")
    for source, title, day, has_body, own, linked in columns.iterator():
        values = own | (linked or {}) | {"title": title, "published": day, "body": has_body or None}
        fillings[source].records += 1
        fillings[source].stated.update(name for name in names if values.get(name) not in (None, "", []))
    whole = Filling(sum(f.records for f in fillings.values()), sum((f.stated for f in fillings.values()), Counter()))
    return {None: whole} | dict(sorted(fillings.items(), key=lambda pair: -pair[1].records))
