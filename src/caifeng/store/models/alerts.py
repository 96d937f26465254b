"""Alerts, their channels, and what was sent."""

from django.db import models

from caifeng.store.models.accounts import User
from caifeng.store.models.records import Record
from caifeng.store.models.sources import KEY_LENGTH, Source

NAME_LENGTH = 100
KEYWORD_LENGTH = 50


class Channel(models.Model):
    """A group's robot, or a service that apprise reaches."""

    owner = models.ForeignKey(User, null=True, on_delete=models.SET_NULL, related_name="+")
    name = models.CharField(max_length=NAME_LENGTH)
    kind = models.CharField(max_length=16)  # of `alerts.channels.KINDS`
    address = models.TextField()  # never shown, logged or audited
    secret = models.TextField(default="")  # likewise; it signs each request
    keyword = models.CharField(max_length=KEYWORD_LENGTH, default="")  # that the robot wants in every message
    is_shared = models.BooleanField(default=False)  # colleagues may send through it


class RobotPace(models.Model):
    """By robot and not by channel: two users may have added the same one."""

    key = models.CharField(max_length=KEY_LENGTH, unique=True)
    sent = models.JSONField(default=list)  # the latest requests, in seconds since the epoch
    paused_until = models.FloatField(default=0)


class Alert(models.Model):
    owner = models.ForeignKey(User, null=True, on_delete=models.SET_NULL, related_name="+")
    name = models.CharField(max_length=NAME_LENGTH)
    trigger = models.CharField(max_length=16)  # of `alerts.rules.TRIGGERS`
    query = models.TextField(default="")  # as `store.filter_query` reads it
    troubles = models.JSONField(default=list)  # of `alerts.troubles.TROUBLES`
    quiet_days = models.IntegerField(default=30)
    rise_factor = models.FloatField(default=3)
    rise_least = models.IntegerField(default=5)
    recipients = models.JSONField(default=dict)  # as `alerts.recipients` describes them
    digest_hour = models.IntegerField(null=True)  # in the owner's zone; none means at once
    is_paused = models.BooleanField(default=False)
    after_record = models.BigIntegerField(default=0)  # records up to this id are the past
    looked = models.CharField(max_length=100, default="")  # a stamp of when it last looked at the sources
    last_told = models.DateTimeField(null=True)
    fault = models.JSONField(null=True)  # a note of why its last check failed


class SeenRecord(models.Model):
    """A recent record that has been offered to the alerts."""

    number = models.BigIntegerField(primary_key=True)  # the record's id, which outlives the record
    at = models.DateTimeField(db_index=True)


class AlertCandidate(models.Model):
    """A new record that an alert has yet to judge."""

    alert = models.ForeignKey(Alert, on_delete=models.CASCADE, related_name="candidates", db_index=False)
    record = models.ForeignKey(Record, on_delete=models.CASCADE, related_name="+")
    judged = models.CharField(max_length=KEY_LENGTH, default="")  # its digest, when it was judged by its title alone

    class Meta:
        constraints = [models.UniqueConstraint(fields=["alert", "record"], name="one_candidate_a_record")]


class AlertTrouble(models.Model):
    """What an alert knows to be wrong with a source, for as long as it lasts."""

    alert = models.ForeignKey(Alert, on_delete=models.CASCADE, related_name="known_troubles", db_index=False)
    source = models.ForeignKey(Source, on_delete=models.CASCADE, related_name="+")
    kind = models.CharField(max_length=16)
    is_told = models.BooleanField()  # false if it is older than the alert

    class Meta:
        constraints = [models.UniqueConstraint(fields=["alert", "source", "kind"], name="one_trouble_a_kind")]


class Notice(models.Model):
    """A message, as it was handed over for delivery."""

    key = models.CharField(max_length=KEY_LENGTH, unique=True)
    owner = models.ForeignKey(User, null=True, on_delete=models.SET_NULL, related_name="+")
    alert = models.ForeignKey(Alert, null=True, on_delete=models.SET_NULL, related_name="notices")
    created = models.DateTimeField(db_index=True)
    language = models.CharField(max_length=2)
    title = models.TextField()
    text = models.TextField()
    items = models.JSONField(default=list)  # [title, url, detail] rows
    link = models.TextField()
    file_name = models.TextField(default="")
    file = models.BinaryField(null=True)


class AlertHit(models.Model):
    """Something that an alert has to tell. Its key is what keeps it from being told twice."""

    alert = models.ForeignKey(Alert, on_delete=models.CASCADE, related_name="hits", db_index=False)
    key = models.CharField(max_length=KEY_LENGTH)
    found = models.DateTimeField()
    record = models.ForeignKey(Record, null=True, on_delete=models.SET_NULL, related_name="+")
    notes = models.JSONField(default=list)  # what it says, if it isn't a record
    is_waiting = models.BooleanField(default=True, db_index=True)
    notice = models.ForeignKey(Notice, null=True, on_delete=models.CASCADE, related_name="hits")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["alert", "key"], name="one_hit_a_key")]


class InboxEntry(models.Model):
    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+", db_index=False)
    notice = models.ForeignKey(Notice, on_delete=models.CASCADE, related_name="entries")
    is_read = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["user", "is_read"], name="unread_by_user")]


class Delivery(models.Model):
    """One notice on its way to one mail address or channel."""

    notice = models.ForeignKey(Notice, on_delete=models.CASCADE, related_name="deliveries")
    is_mail = models.BooleanField()
    target = models.CharField(max_length=254)  # the mail address, or the channel's name
    channel = models.ForeignKey(Channel, null=True, on_delete=models.SET_NULL, related_name="deliveries")
    next_try = models.DateTimeField(null=True, db_index=True)  # none once it is sent, or given up
    lease = models.IntegerField(default=0)  # counts the times that a worker took it
    is_taken = models.BooleanField(default=False)  # until `next_try`, when the lease runs out
    failures = models.IntegerField(default=0)
    parts_sent = models.IntegerField(default=0)
    sent = models.DateTimeField(null=True)
    error = models.JSONField(null=True)  # a note
