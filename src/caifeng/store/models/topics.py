"""Topics, what users have told them, and the records that they match."""

from django.db import models

from caifeng.store.models.accounts import User
from caifeng.store.models.records import Record
from caifeng.store.models.sources import Source

NAME_LENGTH = 200


class Topic(models.Model):
    name = models.CharField(max_length=NAME_LENGTH, unique=True)
    parent = models.ForeignKey("self", null=True, on_delete=models.SET_NULL, related_name="children")
    owner = models.ForeignKey(User, null=True, on_delete=models.SET_NULL)
    keywords = models.JSONField(default=list)
    must = models.JSONField(default=list)
    must_not = models.JSONField(default=list)
    sources = models.ManyToManyField(Source, related_name="topics")
    is_scoped = models.BooleanField(default=False)  # to those sources, even once they are all deleted
    threshold = models.FloatField(default=0.5)
    revision = models.IntegerField(default=0)  # counts the changes that it must learn from
    model = models.JSONField(null=True)
    fitted_to = models.CharField(max_length=120, default="")  # the revision and the space that `model` is for
    created = models.DateTimeField(auto_now_add=True)


class Mark(models.Model):
    """A user's word on whether a record belongs. An example is a record marked relevant."""

    topic = models.ForeignKey(Topic, on_delete=models.CASCADE, related_name="marks", db_index=False)
    record = models.ForeignKey(Record, on_delete=models.CASCADE, related_name="+")
    is_relevant = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["topic", "record"], name="one_mark_a_record")]


class Match(models.Model):
    """Kept below the threshold too, so that moving the threshold needs no new scores."""

    topic = models.ForeignKey(Topic, on_delete=models.CASCADE, related_name="matches", db_index=False)
    record = models.ForeignKey(Record, on_delete=models.CASCADE, related_name="+")
    score = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["topic", "record"], name="one_match_a_record")]
