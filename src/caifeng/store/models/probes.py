"""Addresses that are looked at before being saved as sources."""

from django.db import models

from caifeng.store.models.accounts import User
from caifeng.store.models.sources import KEY_LENGTH, Source


class Preview(models.Model):
    """What one user has pasted or imported, until they save it."""

    owner = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")
    source = models.ForeignKey(Source, null=True, on_delete=models.CASCADE, related_name="+")  # to tick its columns
    login = models.JSONField(default=dict)
    problems = models.JSONField(default=list)  # [code, values] pairs, on the rows that were left out
    is_saved = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)


class Probe(models.Model):
    """One address of a preview."""

    preview = models.ForeignKey(Preview, on_delete=models.CASCADE, related_name="probes")
    position = models.IntegerField()
    key = models.CharField(max_length=KEY_LENGTH)
    site = models.CharField(max_length=255)
    url = models.TextField()
    name = models.TextField(default="")
    group = models.TextField(default="")
    priority = models.IntegerField(default=0)
    details = models.JSONField(default=list)
    settings = models.JSONField(default=dict)  # as `source_settings.changed_settings` gives them
    is_due = models.BooleanField(default=False, db_index=True)  # it waits for a look, or is being looked at
    holder = models.CharField(max_length=300, default="")
    taken = models.DateTimeField(null=True)
    tries = models.IntegerField(default=0)
    result = models.JSONField(null=True)
