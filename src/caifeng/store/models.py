"""The tables. A page, its archived copy and its records share a source and a key."""

from django.contrib.auth.models import AbstractUser
from django.db import models

KEY_LENGTH = 32


class User(AbstractUser):
    """Our own, so that accounts can gain fields without swapping the model under users' data."""


class Source(models.Model):
    key = models.CharField(max_length=KEY_LENGTH, unique=True)
    url = models.TextField()
    name = models.TextField(default="")
    group = models.TextField(default="")
    priority = models.IntegerField(default=0)
    details = models.JSONField(default=list)  # [name, value] pairs: not every database keeps an object's order
    zone = models.CharField(max_length=64, default="Asia/Shanghai")
    json_list = models.JSONField(default=dict)
    login = models.JSONField(default=dict)  # headers for the source's own origin: never shown, logged or exported
    learned = models.JSONField(default=dict)
    is_demo = models.BooleanField(default=False)
    owner = models.ForeignKey(User, null=True, on_delete=models.SET_NULL)
    created = models.DateTimeField(auto_now_add=True)


class Run(models.Model):
    source = models.ForeignKey(Source, on_delete=models.CASCADE, related_name="runs")
    # Unique, and cleared when the run ends, so that a source never has two at once.
    active_for = models.OneToOneField(Source, null=True, on_delete=models.CASCADE, related_name="+")
    site = models.CharField(max_length=255)
    options = models.JSONField(default=dict)
    started = models.DateTimeField(auto_now_add=True)
    finished = models.DateTimeField(null=True)
    lease = models.IntegerField(default=0)
    lease_until = models.DateTimeField(null=True)
    holder = models.CharField(max_length=300, default="")
    done = models.IntegerField(default=0)
    waiting = models.IntegerField(default=0)
    report = models.JSONField(null=True)


class Page(models.Model):
    """A row of the frontier: `caifeng.crawl.frontier.Entry` says what each field means."""

    source = models.ForeignKey(Source, on_delete=models.CASCADE, db_index=False)
    key = models.CharField(max_length=KEY_LENGTH)
    run = models.ForeignKey(Run, null=True, on_delete=models.SET_NULL, db_index=False)
    url = models.TextField()
    state = models.CharField(max_length=16)
    kind = models.CharField(max_length=16)
    fetched = models.DateTimeField(null=True)
    trail = models.JSONField()  # the link that led here, and the rest of the entry

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "key"], name="one_page_a_key")]


class Archive(models.Model):
    source = models.ForeignKey(Source, on_delete=models.CASCADE, db_index=False)
    key = models.CharField(max_length=KEY_LENGTH)
    content = models.BinaryField()  # Zstandard

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "key"], name="one_archive_a_key")]


class Record(models.Model):
    source = models.ForeignKey(Source, on_delete=models.CASCADE)
    key = models.CharField(max_length=KEY_LENGTH)
    kind = models.CharField(max_length=16)
    position = models.IntegerField()  # among its page's records of this kind
    digest = models.CharField(max_length=KEY_LENGTH)
    first_run = models.ForeignKey(Run, null=True, on_delete=models.SET_NULL, related_name="+")
    changed_run = models.ForeignKey(Run, null=True, on_delete=models.SET_NULL, related_name="+")
    # Set on an event that another record tells as well, and on a profile that a better one outranks.
    same_as = models.ForeignKey("self", null=True, on_delete=models.SET_NULL, related_name="copies")
    day = models.DateField(null=True, db_index=True)  # as the page shows it
    time = models.TimeField(null=True)
    collected = models.DateTimeField()
    url = models.TextField()
    title = models.TextField(null=True)
    column = models.TextField()
    flags = models.JSONField()
    linked = models.JSONField(null=True)  # the values that its copies add
    body = models.TextField()
    fields = models.JSONField()
    evidence = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "kind", "key", "position"], name="one_record_a_place")]


class Host(models.Model):
    site = models.CharField(max_length=255, unique=True)
    paused_until = models.DateTimeField()
    strikes = models.IntegerField()


class RobotsFile(models.Model):
    origin = models.CharField(max_length=255, unique=True)
    text = models.TextField()
    fetched = models.DateTimeField()
