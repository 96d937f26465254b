"""When sources are read, and the workers that see to it."""

from django.db import models
from django.utils import timezone

from caifeng.store.models.accounts import User
from caifeng.store.models.sources import Source


class Schedule(models.Model):
    source = models.ForeignKey(Source, null=True, on_delete=models.CASCADE, related_name="schedules")
    group = models.TextField(default="")  # with no source: whichever are in this group when the time comes
    timetable = models.JSONField()
    next_run_at = models.DateTimeField(null=True, db_index=True)  # null once it has ended
    last_run_at = models.DateTimeField(null=True)
    recheck_every = models.IntegerField()  # days; 0 for never
    recheck_days = models.IntegerField()
    recheck_pages = models.IntegerField()
    rechecked = models.DateTimeField(default=timezone.now)
    owed = models.ManyToManyField(Source, related_name="+")  # a recheck, once their present runs have ended
    owner = models.ForeignKey(User, null=True, on_delete=models.SET_NULL, related_name="+")


class Heartbeat(models.Model):
    worker = models.CharField(max_length=255, unique=True)
    queues = models.JSONField()
    version = models.CharField(max_length=32)
    started = models.DateTimeField(auto_now_add=True)
    at = models.DateTimeField()
