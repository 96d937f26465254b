"""Wrappers in the making, and their application to the pages that a source already holds."""

from django.db import models
from django.utils import timezone

from caifeng.store.models.accounts import User
from caifeng.store.models.sources import KEY_LENGTH, Source


class Lesson(models.Model):
    """A draft. A request changes its plan, and a job answers with the wrapper and its table."""

    source = models.ForeignKey(Source, on_delete=models.CASCADE, related_name="lessons")
    owner = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")
    replaces = models.CharField(max_length=200, null=True)  # the wrapper that it is a new version of
    name = models.CharField(max_length=200)
    page = models.CharField(max_length=KEY_LENGTH)  # the one that it began on
    plan = models.JSONField(default=dict)  # a `wrappers.teaching.plan.Plan`
    file = models.TextField(default="")  # as it was given, comments and all
    revision = models.IntegerField(default=0)
    answered = models.IntegerField(default=0)  # the revision that `text` and `trial` are of
    text = models.TextField(default="")
    trial = models.JSONField(default=dict)
    offer = models.JSONField(null=True)  # the induced columns; while they are looked for, only the page `asked`
    updated = models.DateTimeField(auto_now=True)


class Application(models.Model):
    source = models.OneToOneField(Source, primary_key=True, on_delete=models.CASCADE, related_name="+")
    asked = models.IntegerField(default=0)
    done = models.IntegerField(default=0)  # the last request that has been carried out
    holder = models.CharField(max_length=300, default="")
    ended = models.DateTimeField(default=timezone.now)
    misfits = models.IntegerField(default=0)  # pages that no longer fit, and keep their records
    fault = models.JSONField(null=True)  # a [code, values] pair
