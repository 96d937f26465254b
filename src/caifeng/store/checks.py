"""Drawing a random sample of records, and keeping the verdicts on its values."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from django.db import transaction
from django.db.models import Count, QuerySet

from caifeng.limits import Limits
from caifeng.messages import Language
from caifeng.records import KINDS, Problem
from caifeng.store.audit import audit
from caifeng.store.bulk import chunks
from caifeng.store.contents import ITEM_VALUE, content_of, extracted_of, put, values_in
from caifeng.store.corrections import correctable
from caifeng.store.filters import Filter, fetch, select
from caifeng.store.models import Archive, Page, Record, Source, User
from caifeng.store.models.checks import Sampled, SpotCheck
from caifeng.store.sources import source_names
from caifeng.store.wrappers import item_names

VERDICTS = ("right", "wrong", "unsure")


@dataclass(frozen=True, slots=True)
class Order:
    name: str
    kind: str
    size: int
    fields: Sequence[str]
    is_as_extracted: bool = False


def kinds_in(wanted: Filter) -> dict[str, int]:
    counts = dict(fetch(select(wanted).order_by().values_list("kind").annotate(Count("id")), wanted))
    return {kind: counts[kind] for kind in KINDS if kind in counts}


def checkable(wanted: Filter, kind: str) -> list[str]:
    if kind != "item":
        return correctable(kind)
    ids = fetch(_population(wanted, kind).order_by().values_list("source", flat=True).distinct(), wanted)
    return [ITEM_VALUE + name for name in item_names(Source.objects.filter(pk__in=ids).only("id"))]


def _population(wanted: Filter, kind: str) -> QuerySet[Record]:
    return select(wanted if wanted.kinds else replace(wanted, kinds=[kind])).filter(kind=kind)


def draw(user: User, wanted: Filter, scope: Mapping[Language, list[str]], order: Order, limits: Limits) -> SpotCheck:
    """Without replacement and in random order, so that the first few judged are a random sample too."""
    if order.size > limits.spot_check_records:
        raise Problem("limit.reached", name="spot_check_records", value=limits.spot_check_records)
    ids = fetch(_population(wanted, order.kind).order_by().values_list("id", flat=True), wanted)
    if not ids:
        raise Problem("check.nothing_to_draw")
    with transaction.atomic():
        check = SpotCheck.objects.create(
            name=order.name,
            owner=user,
            scope=dict(scope),
            kind=order.kind,
            fields=list(order.fields),
            population=len(ids),
            is_as_extracted=order.is_as_extracted,
        )
        _keep_sample(check, random.sample(ids, min(order.size, len(ids))))
        audit(user, "check.did_draw", name=check.name, count=check.sample.count())
    return check


def _keep_sample(check: SpotCheck, ids: Sequence[int]) -> None:
    names, number = source_names(), 1
    for chunk in chunks(ids, 25):
        found = Record.objects.in_bulk(chunk)
        rows = [found[pk] for pk in chunk if pk in found]
        pages = _archived(rows)
        Sampled.objects.bulk_create(
            _sampled(check, place, row, names[row.source_id], pages.get((row.source_id, row.key)))
            for place, row in enumerate(rows, number)
        )
        number += len(rows)


def _archived(rows: Sequence[Record]) -> dict[tuple[int, str], bytes | memoryview]:
    """Of a file, the archive holds only the text, which the record has too."""
    places = {"source__in": {row.source_id for row in rows}, "key__in": {row.key for row in rows}}
    files = set(Page.objects.filter(**places, kind="file").values_list("source", "key"))
    copies = Archive.objects.filter(**places).values_list("source", "key", "content")
    return {(source, key): content for source, key, content in copies if (source, key) not in files}


def _sampled(check: SpotCheck, number: int, row: Record, source: str, page: bytes | memoryview | None) -> Sampled:
    content = extracted_of(row) if check.is_as_extracted else content_of(row)
    shown = values_in(content) | (row.linked or {})
    values = {name: shown.get(name) for name in check.fields if name in shown or row.kind != "item"}
    return Sampled(
        spot_check=check,
        number=number,
        record=row,
        source=source,
        url=row.url,
        values=values,
        is_judged=not values,
        content=content,
        linked=row.linked,
        page=page,
    )


def as_drawn(sampled: Sampled) -> Record:
    """The record as it was, to be shown and never saved."""
    row = Record(kind=sampled.spot_check.kind, source=Source(url=sampled.url), linked=sampled.linked)
    put(row, sampled.content)
    return row


@transaction.atomic
def judge(user: User, sampled: Sampled, given: Mapping[str, str]) -> None:
    """A field that isn't given keeps its verdict."""
    row = Sampled.objects.select_for_update().only("values", "verdicts", "is_judged").get(pk=sampled.pk)
    verdicts = row.verdicts | {name: given[name] for name in row.values if given.get(name) in VERDICTS}
    if verdicts == row.verdicts:
        return
    is_judged = len(verdicts) == len(row.values)
    Sampled.objects.filter(pk=row.pk).update(verdicts=verdicts, is_judged=is_judged, judge=user.username)
    if is_judged and next_unjudged(sampled.spot_check) is None:
        code = "check.did_revise" if row.is_judged else "check.did_finish"
        audit(user, code, name=sampled.spot_check.name, number=sampled.number)


def next_unjudged(check: SpotCheck, after: int = 0) -> int | None:
    waiting = check.sample.filter(is_judged=False).order_by("number").values_list("number", flat=True)
    return waiting.filter(number__gt=after).first() or waiting.first()


@transaction.atomic
def delete_check(user: User, check: SpotCheck) -> None:
    audit(user, "check.did_delete", name=check.name)
    check.delete()
