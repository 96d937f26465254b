"""The tree of topics, and what users tell them. `matching` scores records against them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, count

from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet

from caifeng.records import Problem
from caifeng.store.access import may_edit
from caifeng.store.models import Mark, Match, Pending, Record, Source, Topic, User
from caifeng.store.models.topics import NAME_LENGTH
from caifeng.store.pending import Within, catch_up
from caifeng.store.texts import article_of
from caifeng.store.values import storable

LOWEST_THRESHOLD = 0.1  # lower scores aren't kept
MAX_WORDS = 300  # in each of a topic's lists
WORD_LENGTH = 100


@dataclass(frozen=True, slots=True)
class Changes:
    """What is None stays as it is."""

    name: str | None = None
    parent: str | None = None  # a name; an empty one means the top of the tree
    keywords: Sequence[str] | None = None
    must: Sequence[str] | None = None
    must_not: Sequence[str] | None = None
    sources: Sequence[Source] | None = None
    threshold: float | None = None
    examples: Sequence[Record] = ()  # added to those that it has
    marks: Mapping[Record, bool | None] = field(default_factory=dict)  # as for `mark`


def find_topic(name: str) -> Topic:
    topic = Topic.objects.filter(name=_tidy(name)).first()
    if topic is None:
        raise Problem("topic.unknown", name=name)
    return topic


@transaction.atomic
def add_topic(name: str, changes: Changes, owner: User | None = None) -> Topic:
    topic = Topic(owner=owner)
    _rename(topic, name)
    return edit_topic(topic, changes)


@transaction.atomic
def edit_topic(topic: Topic, changes: Changes) -> Topic:
    if changes.name is not None:
        _rename(topic, changes.name)
    if changes.parent is not None:
        _move(topic, find_topic(changes.parent) if changes.parent else None)
    if changes.threshold is not None:
        topic.threshold = checked_threshold(changes.threshold)
    topic.save(update_fields=["parent", "threshold"])
    _redefine(topic, changes)
    mark(topic, changes.examples, True)
    for record, is_relevant in changes.marks.items():
        mark(topic, [record], is_relevant)
    topic.refresh_from_db()
    return topic


def checked_threshold(threshold: float) -> float:
    if not LOWEST_THRESHOLD <= threshold <= 1:
        raise Problem("topic.bad_threshold", value=threshold, lowest=LOWEST_THRESHOLD)
    return threshold


@transaction.atomic
def remove_topic(topic: Topic) -> None:
    """Its subtopics move up to its parent."""
    topic.children.update(parent=topic.parent_id)
    topic.delete()


@transaction.atomic
def mark(topic: Topic, records: Iterable[Record], is_relevant: bool | None) -> None:
    """The mark decides for these records at once, and teaches the topic about others. None withdraws it."""
    for record in map(article_of, records):
        topic.marks.filter(record=record).delete()
        topic.matches.filter(record=record).delete()
        if is_relevant is not None:
            topic.marks.create(record=record, is_relevant=is_relevant)
        if is_relevant:
            topic.matches.create(record=record, score=1)
        _revise(topic)


def marks_of(topic: Topic) -> dict[int, bool]:
    """Whether each marked record is relevant, the latest mark last."""
    return dict(topic.marks.order_by("id").values_list("record_id", "is_relevant"))


def backlog_of(topic: Topic | None = None) -> int | None:
    """How many records have yet to be matched. None while the topic, or any topic, has yet to be learned."""
    topics = Topic.objects.filter(pk=topic.pk) if topic else Topic.objects.all()
    fits = topics.values_list("revision", "fitted_to")
    if any(not fitted_to.startswith(f"{revision} ") for revision, fitted_to in fits):
        return None
    return Pending.objects.filter(step="topics").count() if fits else 0


def ancestors(topic: Topic) -> list[Topic]:
    """From the top of the tree down to its parent."""
    line: list[Topic] = []
    for depth, other in tree():
        del line[depth:]
        if other == topic:
            break
        line.append(other)
    return line


def possible_parents(topic: Topic, user: User) -> list[tuple[int, Topic]]:
    """With their depths. A subtopic adds to its parent's records, so the parent must be the user's to change."""
    below = {own.pk for _, own in tree(topic)} if topic.pk else set()
    present = topic.parent_id if topic.pk else None
    return [
        (depth, other)
        for depth, other in tree()
        if other.pk not in below and (other.pk == present or may_edit(user, other.owner_id, "topics"))
    ]


def free_name(name: str) -> str:
    """The name, with a number after it if a topic has it already."""
    name, taken = _tidy(name)[: NAME_LENGTH - 10], set(Topic.objects.values_list("name", flat=True))
    return next(own for own in chain([name], (f"{name} ({n})" for n in count(2))) if own not in taken)


def tree(top: Topic | None = None) -> Iterator[tuple[int, Topic]]:
    """Each topic with its depth, a parent before its children: all of them, or `top` and those under it."""
    children: dict[int | None, list[Topic]] = defaultdict(list)
    for topic in Topic.objects.defer("model").order_by("-id"):
        children[topic.parent_id].append(topic)
    stack = [(0, topic) for topic in ([top] if top else children[None])]
    while stack:
        depth, topic = stack.pop()
        yield depth, topic
        stack += [(depth + 1, child) for child in children[topic.pk]]


def members(topic: Topic) -> QuerySet[Match]:
    """The matches that put a record in the topic or in one under it, as far as records have been matched."""
    branch = [below.pk for _, below in tree(topic)]
    refused = Mark.objects.filter(topic=topic, is_relevant=False).values("record")
    return Match.objects.filter(topic__in=branch, score__gte=F("topic__threshold")).exclude(record__in=refused)


def size_of(topic: Topic) -> int:
    match_new_records()
    return members(topic).filter(record__same_as=None).values("record").distinct().count()


def sizes() -> dict[int, int]:
    """Of all topics at once, as far as records have been matched."""
    topics, held, refused = list(tree()), defaultdict(set), defaultdict(set)
    copies = set(Record.objects.filter(same_as__gt=0).values_list("id", flat=True))
    for topic_id, record_id in Match.objects.filter(score__gte=F("topic__threshold")).values_list("topic", "record"):
        held[topic_id].add(record_id)
    for topic_id, record_id in Mark.objects.filter(is_relevant=False).values_list("topic", "record"):
        refused[topic_id].add(record_id)
    for _, topic in reversed(topics):
        if topic.parent_id:
            held[topic.parent_id] |= held[topic.pk]
    return {topic.pk: len(held[topic.pk] - refused[topic.pk] - copies) for _, topic in topics}


def topics_of(ids: Sequence[int]) -> dict[int, list[str]]:
    """The names of the topics that each record itself matches, the best first."""
    match_new_records(ids)
    names: dict[int, list[str]] = defaultdict(list)
    matches = Match.objects.filter(record__in=ids, score__gte=F("topic__threshold")).order_by("-score", "topic_id")
    for pk, name in matches.values_list("record_id", "topic__name"):
        names[pk].append(name)
    return names


def match_new_records(within: Within = None) -> None:
    """Bring the topics' matches up to date. With no topics, this is one query."""
    if Topic.objects.exists():
        from caifeng.store.matching import MATCHING  # loads numpy

        catch_up(MATCHING, within)


def focus_of(name: str) -> dict[str, list[str]]:
    """What a focused crawl keeps to. The keywords of subtopics count too."""
    topic = find_topic(name)
    keywords = [word for _, below in tree(topic) for word in below.keywords or below.must]
    if not keywords:
        raise Problem("topic.no_keywords", name=topic.name)
    return {"keywords": list(dict.fromkeys(keywords)), "must": topic.must, "must_not": topic.must_not}


def focused_on(name: str) -> QuerySet[Source]:
    """The sources whose crawl keeps to the topic."""
    return Source.objects.filter(focus__topic=name)


def _rename(topic: Topic, name: str) -> None:
    focused = list(focused_on(topic.name)) if topic.pk else []
    topic.name = _tidy(name)
    if not 0 < len(topic.name) <= NAME_LENGTH:
        raise Problem("topic.bad_name", longest=NAME_LENGTH)
    try:
        topic.save(update_fields=["name"] if topic.pk else None)
    except IntegrityError as error:
        raise Problem("topic.name_taken", name=topic.name) from error
    for source in focused:
        source.focus["topic"] = topic.name
        source.save(update_fields=["focus"])


def _move(topic: Topic, parent: Topic | None) -> None:
    if parent and any(below == parent for _, below in tree(topic)):
        raise Problem("topic.own_parent", name=topic.name, parent=parent.name)
    topic.parent = parent


def _redefine(topic: Topic, changes: Changes) -> None:
    lists = {"keywords": changes.keywords, "must": changes.must, "must_not": changes.must_not}
    given = {name: checked_words(words) for name, words in lists.items() if words is not None}
    if changed := {name: words for name, words in given.items() if words != getattr(topic, name)}:
        _revise(topic, **changed)
    held = set(topic.sources.all()), topic.is_scoped
    if changes.sources is not None and (set(changes.sources), bool(changes.sources)) != held:
        topic.sources.set(changes.sources)
        Topic.objects.filter(pk=topic.pk).update(is_scoped=bool(changes.sources))
        _revise(topic)


def _revise(topic: Topic, **values: list[str]) -> None:
    Topic.objects.filter(pk=topic.pk).update(revision=F("revision") + 1, **values)


def _tidy(text: str) -> str:
    return " ".join(storable(text).split())


def checked_words(words: Sequence[str]) -> list[str]:
    tidy = list(dict.fromkeys(filter(None, map(_tidy, words))))
    if len(tidy) > MAX_WORDS or any(len(word) > WORD_LENGTH for word in tidy):
        raise Problem("topic.too_many_words", most=MAX_WORDS, longest=WORD_LENGTH)
    return tidy
