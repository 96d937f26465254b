"""Sources and their runs."""

from django.db import models

from caifeng.store.models.accounts import User

KEY_LENGTH = 32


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
    focus = models.JSONField(default=dict)  # the topic or keywords that its crawl keeps to, and its strategy
    options = models.JSONField(default=dict)  # the `crawl.options.Options` of runs that no command starts
    is_paused = models.BooleanField(default=False)  # its schedules pass it over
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
