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
    own_address = models.TextField(default="")  # as a command gave it: `own_host` doesn't pass to another
    is_paused = models.BooleanField(default=False)  # its schedules pass it over
    is_retired = models.BooleanField(default=False)  # its deletion was asked for, and a worker sees it through
    learned = models.JSONField(default=dict)
    is_demo = models.BooleanField(default=False)
    owner = models.ForeignKey(User, null=True, on_delete=models.SET_NULL)
    created = models.DateTimeField(auto_now_add=True)


class Run(models.Model):
    source = models.ForeignKey(Source, on_delete=models.CASCADE, related_name="runs")
    # Unique, and cleared when the run ends, so that a source never has two at once.
    active_for = models.OneToOneField(Source, null=True, on_delete=models.CASCADE, related_name="+")
    site = models.CharField(max_length=255, db_index=True)
    options = models.JSONField(default=dict)
    started = models.DateTimeField(auto_now_add=True)
    finished = models.DateTimeField(null=True)
    lease = models.IntegerField(default=0)
    lease_until = models.DateTimeField(null=True)
    holder = models.CharField(max_length=300, default="")
    touched = models.DateTimeField(null=True)  # when its holder last wrote
    command = models.CharField(max_length=300, default="")  # the process of `caifeng crawl`; empty for a worker's run
    is_scheduled = models.BooleanField(default=False)
    is_stopping = models.BooleanField(default=False)
    resume_at = models.DateTimeField(null=True, db_index=True)  # when the pause that ended it is over
    crashes = models.IntegerField(default=0)  # of its process, since `done` last passed `crashed_at`
    crashed_at = models.IntegerField(default=0)
    done = models.IntegerField(default=0)
    waiting = models.IntegerField(default=0)
    report = models.JSONField(null=True)


class Standing(models.Model):
    """What a source's runs have come to. Kept apart from them, because a resumed run forgets how it ended before."""

    source = models.OneToOneField(Source, primary_key=True, on_delete=models.CASCADE, related_name="+")
    outcome = models.CharField(max_length=32, default="")
    notes = models.JSONField(default=list)  # [code, values] pairs
    new = models.IntegerField(default=0)
    done = models.IntegerField(default=0)  # pages that a broken-off run had read, to tell whether it gets further
    ended = models.DateTimeField(null=True)
    last_read = models.DateTimeField(null=True)
    last_new = models.DateTimeField(null=True)
    failures = models.IntegerField(default=0)  # in a row
    failing_since = models.DateTimeField(null=True)
    is_silent = models.BooleanField(default=False)
    field_notes = models.JSONField(default=list)  # on the fields that it has lost
