"""Fitting topics to the collection, and scoring records against them. Importing this loads numpy."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django.db import transaction
from django.db.models import Max

from caifeng.store.bulk import chunks, insert
from caifeng.store.glossary import glossary_stamp, load_glossary
from caifeng.store.index import matching, update_index
from caifeng.store.models import Analysis, Fitted, Mark, Match, Record, Topic
from caifeng.store.pending import Step, report, requeue, stamp_of
from caifeng.store.texts import Text, texts_of
from caifeng.store.topics import LOWEST_THRESHOLD, marks_of
from caifeng.text import topics as pure
from caifeng.text.mentions import folded_keywords, strength
from caifeng.text.search import Term
from caifeng.text.topics.fitting import MAX_MARKS, fit_topic
from caifeng.text.topics.model import Model
from caifeng.text.topics.space import Placed, Space, fit_space
from caifeng.text.vectors import Bag, spread
from caifeng.text.words import Glossary

_GROWTH = 0.5  # the space is fitted again when the collection has grown by this much, which evens the cost out
_SURE = 0.9
MAX_HITS = 300  # of a topic's keywords, added to the sample

Scores = dict[int, float]  # by topic


class Sample:
    """A random sample of the collection, read at most once however many topics are fitted."""

    def __init__(self, glossary: Glossary) -> None:
        self.glossary = glossary
        articles = Record.objects.filter(deleted=None).exclude(kind="activity")
        self.ids = list(articles.order_by("id").values_list("id", flat=True))
        self.bags = self.read([self.ids[at] for at in spread(len(self.ids), pure.SAMPLE_SIZE)])

    def read(self, ids: Sequence[int]) -> dict[int, Bag]:
        bags: dict[int, Bag] = {}
        for chunk in chunks(ids):
            bags |= {text.id: Bag.of(text.whole, self.glossary) for text in texts_of(chunk)}
            report("sample", len(bags), len(ids))
        return bags

    def mentioning(self, words: Sequence[str]) -> set[int]:
        """The records with any of the words. None are looked for if the sample is the whole collection."""
        keywords = folded_keywords(words)
        if len(self.ids) <= pure.SAMPLE_SIZE or not keywords:
            return set()
        update_index()
        found = {pk for word in keywords for pk in matching(Term(word)).values_list("record_id", flat=True)}
        return found.intersection(self.ids)

    def more_of(self, found: set[int]) -> dict[int, Bag]:
        """Some that the sample lacks, so that a rare topic has enough to learn from."""
        others = sorted(found - self.bags.keys())
        wanted = max(MAX_HITS - len(found & self.bags.keys()), 0)
        return self.read([others[at] for at in spread(len(others), wanted)])


@dataclass(frozen=True, slots=True)
class Judge:
    """A fitted topic, with what overrides its scores."""

    topic_id: int
    model: Model
    sources: set[int] | None  # None means all
    marks: dict[int, bool]

    def score(self, record_id: int, source_id: int, placed: Placed) -> float:
        if record_id in self.marks:
            return float(self.marks[record_id])
        if self.sources is not None and source_id not in self.sources:
            return 0
        score = self.model.score(placed)
        # Many of the best score a full 1; their keywords put them in order.
        return score if score <= _SURE else min(score, _SURE + (1 - _SURE) * strength(self.model.evidence(placed)))


def explain(topic_id: int, texts: Sequence[Text]) -> dict[int, list[str]]:
    """The words of each text that speak for the topic."""
    return explain_by(Topic.objects.filter(pk=topic_id).values_list("model", flat=True).first(), texts)


def explain_by(data: dict[str, Any] | None, texts: Sequence[Text]) -> dict[int, list[str]]:
    """A model from an earlier space explains nothing."""
    space = _space(stamp_of("space"))
    model = Model.from_data(data) if data and data["space"] == space.digest else None
    return {text.id: model.explain(space.read(text.whole), space) if model else [] for text in texts}


def fitted_space() -> Space:
    """Fitted first, if it is out of date."""
    return _space(_renew_space(load_glossary())[0])


def _renew_space(glossary: Glossary) -> tuple[str, Sample | None]:
    """The space's stamp, and the sample if one had to be read."""
    if _still_fits(stamp := stamp_of("space"), glossary):
        return stamp, None
    sample = Sample(glossary)
    return _fit_space(sample), sample


def _fit() -> None:
    """Fit again whatever is out of date: the space, and each topic."""
    glossary = load_glossary()
    stamp, sample = _renew_space(glossary)
    if stale := [topic for topic in Topic.objects.defer("model") if topic.fitted_to != f"{topic.revision} {stamp}"]:
        _fit_topics(stale, sample or Sample(glossary), stamp)


def _still_fits(stamp: str, glossary: Glossary) -> bool:
    if not stamp:
        return False
    size, last, words = stamp.split("/")
    arrived = Analysis.objects.filter(pk__gt=int(last)).count()
    return words == glossary_stamp(glossary) and arrived <= _GROWTH * int(size)


def _fit_space(sample: Sample) -> str:
    last = Analysis.objects.aggregate(last=Max("pk"))["last"] or 0
    stamp = f"{len(sample.ids)}/{last}/{glossary_stamp(sample.glossary)}"
    space = fit_space(list(sample.bags.values()), sample.glossary)
    Fitted.objects.update_or_create(name="space", defaults={"stamp": stamp, "data": space.to_data()})
    _space.cache_clear()
    return stamp


def _fit_topics(topics: list[Topic], sample: Sample, stamp: str) -> None:
    space = _space(stamp)
    placed = [space.place(bag) for bag in sample.bags.values()]
    hits = ((topic, sample.more_of(sample.mentioning(topic.keywords or topic.must))) for topic in topics)
    models = {
        topic: learn(topic, marks_of(topic), [*placed, *map(space.place, bags.values())], space) for topic, bags in hits
    }
    with transaction.atomic():
        for topic, model in models.items():
            # One that was edited meanwhile stays out of date.
            unchanged = Topic.objects.filter(pk=topic.pk, revision=topic.revision)
            unchanged.update(model=model.to_data(), fitted_to=f"{topic.revision} {stamp}")
        requeue("topics")


def learn(topic: Topic, marks: dict[int, bool], sample: list[Placed], space: Space) -> Model:
    taught = pure.Topic(topic.keywords, topic.must, topic.must_not, _marked(marks, True), _marked(marks, False))
    return fit_topic(taught, sample, space)


def _marked(marks: dict[int, bool], is_relevant: bool) -> list[str]:
    return [text.whole for text in texts_of([pk for pk in marks if marks[pk] == is_relevant][-MAX_MARKS:])]


@lru_cache(maxsize=1)
def _space(stamp: str) -> Space:
    return Space.from_data(Fitted.objects.get(name="space").data) if stamp else fit_space([])


def _judges(space: Space, ids: list[int]) -> list[Judge]:
    """A topic fitted in another space is being fitted again, which will queue every record."""
    marks = list(Mark.objects.filter(record__in=ids))
    return [
        Judge(
            topic.pk,
            Model.from_data(topic.model),
            {source.pk for source in topic.sources.all()} if topic.is_scoped else None,
            {mark.record_id: mark.is_relevant for mark in marks if mark.topic_id == topic.pk},
        )
        for topic in Topic.objects.prefetch_related("sources")
        if topic.model and topic.model["space"] == space.digest
    ]


def _scores(texts: list[Text]) -> dict[int, Scores]:
    space = _space(stamp_of("space"))
    judges = _judges(space, [text.id for text in texts])
    placed = ((text, space.read(text.whole)) for text in texts)
    return {t.id: {judge.topic_id: judge.score(t.id, t.source_id, place) for judge in judges} for t, place in placed}


def _save(scores: dict[int, Scores]) -> None:
    topics = set(Topic.objects.values_list("id", flat=True))
    Match.objects.filter(record__in=scores).delete()
    rows = [
        (topic, record, round(float(score), 4))
        for record, by_topic in scores.items()
        for topic, score in by_topic.items()
        if score >= LOWEST_THRESHOLD and topic in topics
    ]
    insert(Match, ("topic_id", "record_id", "score"), rows)


MATCHING = Step("topics", _scores, _save, prepare=_fit)
