"""Topics. Their records are found by the `topic` filter."""

from dataclasses import replace
from typing import Annotated, Any

from django.shortcuts import get_object_or_404
from ninja import Path, Query, Router, Status
from pydantic import BaseModel, ConfigDict, Field

from caifeng.api.rest.common import Call, Page, Paging, allowed, answers, paged
from caifeng.api.shapes import Id, Name
from caifeng.records import Problem
from caifeng.store import models, topics
from caifeng.store.access import editable
from caifeng.store.audit import audit
from caifeng.text.topics import THRESHOLD

router = Router(tags=["topics"])

Words = Annotated[list[Annotated[str, Field(max_length=topics.WORD_LENGTH)]], Field(max_length=topics.MAX_WORDS)]


class Definition(BaseModel):
    model_config = ConfigDict(extra="forbid")
    id: int | None = Field(None, description="Ignored, so that a topic can be sent back as it was read")
    name: Name = Field(min_length=1)
    parent: Id | None = None
    keywords: Words = Field([], description="Any of them speaks for a record")
    must: Words = Field([], description="A record must have all of them")
    must_not: Words = Field([], description="A record may have none of them")
    sources: list[Id] = Field([], max_length=10_000, description="None means all")
    threshold: float = Field(THRESHOLD, ge=topics.LOWEST_THRESHOLD, le=1)


class Topic(Definition):
    id: int


@router.get("/topics", response=answers(Page[Topic]))
def list_topics(request: Call, paging: Query[Paging]) -> dict[str, Any]:
    rows = models.Topic.objects.defer("model").prefetch_related("sources")
    return paged(rows, paging, lambda shown: [_topic(topic) for topic in shown])


@router.post("/topics", response=answers(Topic, 201))
def add_topic(request: Call, given: Definition) -> Status[Topic]:
    """The worker then matches it against the records."""
    user = allowed(request, "topics")
    topic = topics.add_topic(given.name, _changes(given, models.Topic(), user), user)
    audit(user, "topics.did_add", name=topic.name)
    return Status(201, _topic(topic))


@router.get("/topics/{id}", response=answers(Topic))
def get_topic(request: Call, id: Path[Id]) -> Topic:
    return _topic(get_object_or_404(models.Topic, pk=id))


@router.put("/topics/{id}", response=answers(Topic))
def replace_topic(request: Call, id: Path[Id], given: Definition) -> Topic:
    """What is left out goes back to its default. The topic's marks stay."""
    topic, user = _own(request, id), request.auth.user
    topics.edit_topic(topic, replace(_changes(given, topic, user), name=given.name))
    audit(user, "topics.did_edit", name=topic.name)
    return _topic(topic)


@router.delete("/topics/{id}", response=answers(None, 204))
def delete_topic(request: Call, id: Path[Id]) -> Status[None]:
    """Its records stay, and its subtopics move up."""
    topic = _own(request, id)
    topics.remove_topic(topic)
    audit(request.auth.user, "topics.did_delete", name=topic.name)
    return Status(204, None)


def _own(request: Call, pk: int) -> models.Topic:
    return get_object_or_404(editable(allowed(request, "topics"), models.Topic, "topics"), pk=pk)


def _topic(topic: models.Topic) -> Topic:
    own = {name: getattr(topic, name) for name in ("id", "name", "keywords", "must", "must_not", "threshold")}
    return Topic(**own, parent=topic.parent_id, sources=sorted(source.pk for source in topic.sources.all()))


def _changes(given: Definition, topic: models.Topic, user: models.User) -> topics.Changes:
    parents = {None: ""} | {parent.pk: parent.name for _, parent in topics.possible_parents(topic, user)}
    sources = models.Source.objects.in_bulk(given.sources)
    if given.parent not in parents:
        raise Problem("api.bad_parent", id=given.parent)
    if unknown := [pk for pk in given.sources if pk not in sources]:
        raise Problem("api.no_such_source", id=unknown[0])
    own = given.model_dump(include={"keywords", "must", "must_not", "threshold"})
    return topics.Changes(**own, parent=parents[given.parent], sources=list(sources.values()))
