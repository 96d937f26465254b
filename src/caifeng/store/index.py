"""The search index. A database's own index only narrows the candidates: their stored text always decides."""

from collections.abc import Sequence
from functools import reduce
from operator import and_, or_
from typing import Protocol

from django.db import connection, transaction
from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL

from caifeng.store.bulk import chunks, insert
from caifeng.store.models import SearchText
from caifeng.store.pending import Step, catch_up, requeue
from caifeng.store.texts import Text, texts_of
from caifeng.text.search import And, Not, Query, Term, index_query, index_tokens, needle, searchable

Entry = tuple[str, str, str]  # the searchable title, the searchable text, and the tokens


class Narrower(Protocol):
    def add(self, tokens: dict[int, str]) -> None:
        """Index each `SearchText` id. Ids are never used again, so those of deleted rows can stay until `clear`."""

    def candidates(self, tokens: Query) -> Q: ...

    def count(self, tokens: Query, most: int) -> int: ...

    def clear(self) -> None: ...


class _Scan:
    def add(self, tokens: dict[int, str]) -> None:
        pass

    def candidates(self, tokens: Query) -> Q:
        return Q()

    def count(self, tokens: Query, most: int) -> int:
        return SearchText.objects.all()[:most].count()

    def clear(self) -> None:
        pass


class _Fts5:
    def add(self, tokens: dict[int, str]) -> None:
        with connection.cursor() as cursor:
            cursor.executemany("INSERT INTO store_tokens (rowid, tokens) VALUES (%s, %s)", sorted(tokens.items()))

    def candidates(self, tokens: Query) -> Q:
        return Q(pk__in=RawSQL("SELECT rowid FROM store_tokens WHERE store_tokens MATCH %s", [self._worded(tokens)]))

    def count(self, tokens: Query, most: int) -> int:
        sql = "SELECT count(*) FROM (SELECT rowid FROM store_tokens WHERE store_tokens MATCH %s LIMIT %s)"
        with connection.cursor() as cursor:
            cursor.execute(sql, [self._worded(tokens), most])
            return int(cursor.fetchone()[0])

    def clear(self) -> None:
        with connection.cursor() as cursor:
            cursor.execute("INSERT INTO store_tokens (store_tokens) VALUES ('delete-all')")

    def _worded(self, tokens: Query) -> str:
        assert not isinstance(tokens, Not)
        if isinstance(tokens, Term):
            return f'"{tokens.text}"' + "*" * tokens.open_end
        return "(" + (" AND " if isinstance(tokens, And) else " OR ").join(map(self._worded, tokens.parts)) + ")"


NARROWERS: dict[str, Narrower] = {"sqlite": _Fts5()}


def matching(query: Query) -> QuerySet[SearchText]:
    """As far as records have been indexed."""
    return candidates(query).filter(holds(query, "text"))


def candidates(query: Query) -> QuerySet[SearchText]:
    tokens = index_query(query)
    return SearchText.objects.filter(_narrower().candidates(tokens) if tokens else Q())


def count_candidates(query: Query, most: int) -> int:
    """A quick upper bound on the matches, or `most` if that is lower."""
    tokens = index_query(query)
    return _narrower().count(tokens, most) if tokens else most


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
        _narrower().clear()
        requeue("index")
    update_index()


def _narrower() -> Narrower:
    return NARROWERS.get(connection.vendor) or _Scan()


def _entries(texts: list[Text]) -> dict[int, Entry]:
    return {t.id: (searchable(t.title), searchable(*t.parts), " ".join(index_tokens(*t.parts))) for t in texts}


def _save(entries: dict[int, Entry]) -> None:
    rows = SearchText.objects.filter(record__in=entries)
    rows.delete()
    insert(SearchText, ("record_id", "title", "text"), [(pk, title, text) for pk, (title, text, _) in entries.items()])
    _narrower().add({pk: entries[record][2] for pk, record in rows.values_list("id", "record_id")})


INDEX = Step("index", _entries, _save)
