"""Group documents into stories. Importing this loads scikit-learn."""

from collections.abc import Sequence
from dataclasses import dataclass

from caifeng.text.clusters.grouping import Collection, group
from caifeng.text.keyphrases import common_keywords
from caifeng.text.words import PLAIN, Glossary

_NAMING_DOCUMENTS = 30
_NAMING_CHARACTERS = 800


@dataclass(frozen=True, slots=True)
class Cluster:
    name: str  # empty only when its documents have no words
    keywords: list[str]  # enough to make a topic of it
    members: list[int]  # places among the documents, the most typical first


def find_clusters(
    documents: Sequence[str], count: int | None = None, *, detail: float = 1, glossary: Glossary = PLAIN
) -> list[Cluster]:
    """Named clusters, the largest first. A document's first line is its title.

    Without `count`, a higher `detail` gives more and narrower clusters, and a document like no other is left alone.
    """
    collection = Collection(documents, glossary)
    return [_named(members, collection) for members in group(collection, count, detail)]


def cluster_numbers(documents: Sequence[str], count: int | None = None) -> list[int]:
    groups = group(Collection(documents, PLAIN), count)
    numbers = {index: number for number, members in enumerate(groups) for index in members}
    return [numbers[index] for index in range(len(documents))]


def _named(members: list[int], collection: Collection) -> Cluster:
    parts = [collection.documents[index][:_NAMING_CHARACTERS].partition("\n") for index in members[:_NAMING_DOCUMENTS]]
    texts = [(title, body) for title, _, body in parts]
    found = common_keywords(texts, 8, glossary=collection.glossary, frequencies=collection.frequencies)
    return Cluster(" · ".join(found[:3]), found, members)
