"""The stories among some records, each with a name and a timeline."""

from collections import Counter
from dataclasses import dataclass
from datetime import date

from caifeng.store.bulk import chunks
from caifeng.store.filters import NEWEST_FIRST, Filter, fetch, select_articles
from caifeng.store.glossary import load_glossary
from caifeng.store.models import Record, Topic, User
from caifeng.store.models.topics import NAME_LENGTH
from caifeng.store.pending import report
from caifeng.store.periods import Period, span_of
from caifeng.store.statistics import Bar, timeline
from caifeng.store.texts import texts_of
from caifeng.store.topics import Changes, add_topic

# These two bound the memory and the wait.
MAX_RECORDS = 10_000  # the newest
MAX_CHARACTERS = 3000
TOPIC_KEYWORDS = 5
TOPIC_EXAMPLES = 5


@dataclass(frozen=True, slots=True)
class Cluster:
    name: str
    keywords: list[str]
    members: list[int]  # records' ids, the most typical first
    period: Period | None
    timeline: list[Bar]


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
    documents = {text.id: text.whole[:MAX_CHARACTERS] for chunk in chunks(sorted(days)) for text in texts_of(chunk)}
    report("clusters", 0, len(documents))
    found = clusters.find_clusters(list(documents.values()), count, detail=detail, glossary=load_glossary())
    report("clusters", len(documents), len(documents))
    ids = list(documents)
    kept = [_cluster(c.name, c.keywords, [ids[at] for at in c.members], days) for c in found if count or c.members[1:]]
    return Clustering(kept, len(ids), len(found) - len(kept), len(selected) - len(days))


def make_topic(cluster: Cluster, name: str | None = None, owner: User | None = None) -> Topic:
    """From its keywords, with its most typical records as examples."""
    examples = list(Record.objects.filter(pk__in=cluster.members[:TOPIC_EXAMPLES]))
    changes = Changes(keywords=cluster.keywords[:TOPIC_KEYWORDS], examples=examples)
    return add_topic(name or cluster.name[:NAME_LENGTH], changes, owner)


def _cluster(name: str, keywords: list[str], members: list[int], days: dict[int, date | None]) -> Cluster:
    counts = Counter(days[pk] for pk in members)
    return Cluster(name, keywords, members, span_of(counts), timeline(counts))
