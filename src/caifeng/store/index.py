"""The search index. A database's own index only narrows the candidates: their stored text always decides."""

from collections.abc import Sequence
from functools import reduce
from operator import and_, or_

from django.db import connection, transaction
from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL

from caifeng.store.bulk import chunks, insert
from caifeng.store.dialects import dialect
from caifeng.store.dialects.dialect import run
from caifeng.store.models import Pending, Record, SearchText
from caifeng.store.pending import Step, catch_up, requeue
from caifeng.store.texts import Text, texts_of
from caifeng.text.search import And, Not, Query, Term, index_query, index_tokens, needle, searchable

Entry = tuple[str, str, str]  # the searchable title, the searchable text, and the tokens


def matching(query: Query) -> QuerySet[SearchText]:
    """As far as records have been indexed."""
    return candidates(query).filter(holds(query, "text"))


def candidates(query: Query) -> QuerySet[SearchText]:
    tokens = index_query(query)
    return SearchText.objects.filter(pk__in=RawSQL(*_finding(tokens))) if tokens else SearchText.objects.all()


def count_candidates(query: Query, most: int) -> int:
    """A quick upper bound on the matches, or `most` if that is lower."""
    if not (tokens := index_query(query)):
        return most
    sql, values = _finding(tokens)
    return int(run(f"SELECT count(*) FROM ({sql} LIMIT %s) AS found", [*values, most])[0][0])


def holds(query: Query, column: str) -> Q:
    if isinstance(query, Term):
        return Q((f"{column}__contains", needle(query)))
    if isinstance(query, Not):
        return ~holds(query.part, column)
    return reduce(and_ if isinstance(query, And) else or_, (holds(part, column) for part in query.parts))


def update_index() -> None:
    catch_up(INDEX)


def index_now(ids: Sequence[int]) -> None:
    """For what a user has just written, and will look for before the worker has caught up."""
    for chunk in chunks(ids):
        _save(_entries(texts_of(chunk)))


def rebuild_index() -> None:
    with transaction.atomic():
        SearchText.objects.all().delete()
        run(dialect().clearing)
        requeue("index")
    update_index()


def stale_count() -> int:
    """Records that search can't find, and that nothing is going to index."""
    waiting = Pending.objects.filter(step="index").values("record")
    settled = Record.objects.filter(is_pending=False, deleted=None).exclude(pk__in=waiting)
    unlisted = (
        SearchText.objects.exclude(pk__in=RawSQL(dialect().listing(), [])).values_list("text", flat=True).iterator()
    )
    return settled.filter(search_text=None).count() + sum(bool(index_tokens(text)) for text in unlisted)


def _finding(tokens: Query) -> tuple[str, list[str]]:
    return f"SELECT rowid FROM store_tokens WHERE {dialect().finding}", [dialect().worded(tokens)]


def _entries(texts: list[Text]) -> dict[int, Entry]:
    return {t.id: (searchable(t.title), searchable(*t.parts), dialect().indexed(index_tokens(*t.parts))) for t in texts}


def _save(entries: dict[int, Entry]) -> None:
    rows = SearchText.objects.filter(record__in=entries)
    rows.delete()
    insert(SearchText, ("record_id", "title", "text"), [(pk, title, text) for pk, (title, text, _) in entries.items()])
    # Ids are never used again, so the tokens of deleted rows can stay until the index is rebuilt.
    tokens = [(pk, entries[record][2]) for pk, record in rows.order_by("id").values_list("id", "record_id")]
    with connection.cursor() as cursor:
        cursor.executemany(dialect().adding, tokens)


INDEX = Step("index", _entries, _save)
