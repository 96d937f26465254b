"""What is worked out from records. Only the corrections are the user's own; the rest can be made again."""

from django.db import models

from caifeng.store.models.accounts import User
from caifeng.store.models.records import Record
from caifeng.store.models.sources import KEY_LENGTH


class Pending(models.Model):
    """A step that a record has yet to go through. Queued again, it gets a new id."""

    step = models.CharField(max_length=16)
    record = models.ForeignKey(Record, on_delete=models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["step", "record"], name="one_pending_a_step")]


class SearchText(models.Model):
    """A record's text as `caifeng.text.search.searchable` gives it. The full-text index names rows by their ids."""

    record = models.OneToOneField(Record, on_delete=models.CASCADE, related_name="search_text")
    title = models.TextField()
    text = models.TextField()  # the title too


class Story(models.Model):
    """What a record and its reprints have in common."""


class Band(models.Model):
    """A MinHash key, which a record's reprints are likely to share."""

    key = models.BigIntegerField(db_index=True)
    record = models.ForeignKey(Record, on_delete=models.CASCADE, related_name="+")


class Analysis(models.Model):
    record = models.OneToOneField(Record, primary_key=True, on_delete=models.CASCADE, related_name="analysis")
    digest = models.CharField(max_length=KEY_LENGTH)  # of the text that was queued
    story = models.ForeignKey(Story, null=True, on_delete=models.SET_NULL, related_name="+")
    tone = models.CharField(max_length=8, default="")
    keywords = models.JSONField(default=list)  # [as written, normalised] pairs, the best first

    class Meta:
        indexes = [models.Index(name="tones", fields=["tone", "record"])]


class ToneCorrection(models.Model):
    record = models.OneToOneField(Record, on_delete=models.CASCADE, related_name="+")
    tone = models.CharField(max_length=8)


class Fitted(models.Model):
    """Something learned from the collection, with a stamp of what it was learned from."""

    name = models.CharField(max_length=16, unique=True)
    stamp = models.CharField(max_length=100)
    data = models.JSONField()


class Study(models.Model):
    """A question that takes too long for a page to wait: a worker writes the answer here."""

    kind = models.CharField(max_length=16)
    key = models.CharField(max_length=KEY_LENGTH, db_index=True)  # the same when it is asked again
    user = models.ForeignKey(User, null=True, on_delete=models.SET_NULL, related_name="+")
    holder = models.CharField(max_length=300, default="")  # the process that took it up
    started = models.DateTimeField(auto_now_add=True)
    finished = models.DateTimeField(null=True)
    problem = models.JSONField(null=True)  # a [code, values] pair
    question = models.JSONField()
    answer = models.JSONField(null=True)
