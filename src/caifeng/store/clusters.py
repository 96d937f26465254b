"""The stories among some records, each with a name and a timeline."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from typing import Any

from caifeng.store.bulk import chunks
from caifeng.store.filter_query import filter_from_query
from caifeng.store.filters import NEWEST_FIRST, Filter, fetch, select_articles
from caifeng.store.glossary import load_glossary
from caifeng.store.models import Record, Topic, User
from caifeng.store.models.analysis import Study
from caifeng.store.models.topics import NAME_LENGTH
from caifeng.store.pending import report
from caifeng.store.periods import Period, span_of
from caifeng.store.statistics import Bar, timeline
from caifeng.store.studies import ask, latest, trouble_with
from caifeng.store.texts import texts_of
from caifeng.store.topics import Changes, add_topic
from caifeng.urls import digest

# These two bound the memory and the wait.
MAX_RECORDS = 10_000  # the newest
_MAX_CHARACTERS = 3000
_TOPIC_KEYWORDS = 5
_TOPIC_EXAMPLES = 5


@dataclass(frozen=True, slots=True)
class Cluster:
    name: str
    keywords: list[str]
    members: list[int]  # records' ids, the most typical first
    period: Period | None
    timeline: list[Bar]
    days: list[date | None]  # of its members


@dataclass(frozen=True, slots=True)
class Clustering:
    clusters: list[Cluster]  # the largest first
    records: int  # that were read
    alone: int  # of those, like no other
    left_out: int  # older than the newest `MAX_RECORDS`


def find_clusters(wanted: Filter, count: int | None = None, detail: float = 1) -> Clustering:
    """The same records always give the same clusters. Without `count`, more `detail` gives more and narrower ones."""
    from caifeng.text import clusters  # loads scikit-learn

    selected = fetch(select_articles(wanted).order_by(*NEWEST_FIRST, "-id").values_list("id", "day"), wanted)
    days = dict(selected[:MAX_RECORDS])
    documents = {text.id: text.whole[:_MAX_CHARACTERS] for chunk in chunks(sorted(days)) for text in texts_of(chunk)}
    report("clusters", 0, len(documents))
    found = clusters.find_clusters(list(documents.values()), count, detail=detail, glossary=load_glossary())
    report("clusters", len(documents), len(documents))
    ids = list(documents)
    kept = [_cluster(c.name, c.keywords, [ids[at] for at in c.members], days) for c in found if count or c.members[1:]]
    return Clustering(kept, len(ids), len(found) - len(kept), len(selected) - len(days))


def make_topic(cluster: Cluster, name: str | None = None, owner: User | None = None) -> Topic:
    """From its keywords, with its most typical records as examples."""
    examples = list(Record.objects.filter(pk__in=cluster.members[:_TOPIC_EXAMPLES], deleted=None))
    changes = Changes(keywords=cluster.keywords[:_TOPIC_KEYWORDS], examples=examples)
    return add_topic(name or cluster.name[:NAME_LENGTH], changes, owner)


def _cluster(name: str, keywords: list[str], members: list[int], days: dict[int, date | None]) -> Cluster:
    counts = Counter(days[pk] for pk in members)
    return Cluster(name, keywords, members, span_of(counts), timeline(counts), [days[pk] for pk in members])


def last_clustering(query: str, detail: float, user: User) -> Study | None:
    return latest("clusters", _key(query, detail, user))


def start_clustering(query: str, detail: float, user: User) -> Study:
    """Of the records that `query` filters. One that is under way is not begun twice."""
    last = last_clustering(query, detail, user)
    if last and not last.finished and not trouble_with(last):
        return last
    return ask("clusters", _key(query, detail, user), {"query": query, "detail": detail}, user)


def carry_out(study: Study) -> dict[str, Any]:
    found = find_clusters(filter_from_query(study.question["query"], study.user), detail=study.question["detail"])
    rows = [(c.name, c.keywords, c.members, [day and day.toordinal() for day in c.days]) for c in found.clusters]
    return {"clusters": rows, "records": found.records, "alone": found.alone, "left_out": found.left_out}


def clusters_in(study: Study, start: int, stop: int) -> list[Cluster]:
    """Some of a study's answer."""
    rows = study.answer["clusters"][start:stop] if study.answer else []
    return [
        _cluster(name, keywords, members, {pk: n and date.fromordinal(n) for pk, n in zip(members, days, strict=True)})
        for name, keywords, members, days in rows
    ]


def _key(query: str, detail: float, user: User) -> str:
    return digest(ascii((query, detail, filter_from_query(query, user).favourites_of)).encode())
