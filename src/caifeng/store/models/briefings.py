"""Briefings, the series that number them, their Word templates, and the plans that make them on a schedule."""

from django.db import models

from caifeng.store.models.accounts import User
from caifeng.store.models.records import Record
from caifeng.store.models.sources import KEY_LENGTH

NAME_LENGTH = 100


class WordTemplate(models.Model):
    owner = models.ForeignKey(User, null=True, on_delete=models.SET_NULL, related_name="+")
    name = models.CharField(max_length=NAME_LENGTH)
    content = models.BinaryField()
    uploaded = models.DateTimeField(auto_now_add=True)


class Series(models.Model):
    """What the issues of one briefing share: the masthead, the closing lines and the count."""

    owner = models.ForeignKey(User, null=True, on_delete=models.SET_NULL, related_name="+")
    name = models.CharField(max_length=NAME_LENGTH)
    unit = models.CharField(max_length=NAME_LENGTH, default="")
    language = models.CharField(max_length=2, default="zh")
    superiors = models.TextField(default="")  # 报
    peers = models.TextField(default="")  # 送
    subordinates = models.TextField(default="")  # 发
    copies = models.PositiveIntegerField(null=True)
    has_official_fonts = models.BooleanField(default=False)
    template = models.ForeignKey(WordTemplate, null=True, on_delete=models.SET_NULL, related_name="series")
    recipients = models.JSONField(default=dict)  # of the last issue that was sent by hand, to offer for the next
    # Where the count stood when the office last issued one by other means.
    earlier_year = models.PositiveIntegerField(default=0)
    earlier_number = models.PositiveIntegerField(default=0)
    earlier_total = models.PositiveIntegerField(default=0)


class Recipe(models.Model):
    """Which records a briefing takes, and how it sets them out."""

    query = models.TextField(default="")  # as `store.filter_query` reads it
    kind = models.CharField(max_length=16, default="digest")  # or `catalogue`
    is_full_text = models.BooleanField(default=False)
    grouping = models.CharField(max_length=16, default="source")

    class Meta:
        abstract = True


class Plan(Recipe):
    owner = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")
    series = models.ForeignKey(Series, on_delete=models.CASCADE, related_name="plans")
    span = models.CharField(max_length=16)  # of `briefings.spans.SPANS`
    timetable = models.JSONField()
    next_run_at = models.DateTimeField(null=True, db_index=True)
    is_paused = models.BooleanField(default=False)
    issues_at_once = models.BooleanField(default=False)
    recipients = models.JSONField(default=dict)
    last_run_at = models.DateTimeField(null=True)
    last_note = models.JSONField(null=True)  # why the last time made no briefing, or left it a draft


class Briefing(Recipe):
    """A draft until `issued` is set. After that nothing in it changes."""

    owner = models.ForeignKey(User, null=True, on_delete=models.SET_NULL, related_name="+")
    series = models.ForeignKey(Series, on_delete=models.PROTECT, related_name="briefings")
    since = models.DateField(null=True)  # with `until`, empty when its items are picked by hand
    until = models.DateField(null=True)
    gathered = models.DateTimeField(null=True)  # all that was collected by then has been offered
    note = models.TextField(default="")
    revision = models.IntegerField(default=0)  # counts changes, so that what is issued is what was previewed
    created = models.DateTimeField(auto_now_add=True)
    plan = models.ForeignKey(Plan, null=True, on_delete=models.SET_NULL, related_name="briefings")
    due = models.DateTimeField(null=True)  # the plan's time that it was made for
    issued = models.DateTimeField(null=True, db_index=True)
    issuer = models.CharField(max_length=150, default="")  # outlives the account
    title = models.TextField(default="")  # the series' name and the number, as issued
    year = models.PositiveIntegerField(null=True)
    number = models.PositiveIntegerField(null=True)
    total = models.PositiveIntegerField(null=True)
    unread = models.JSONField(default=list)  # `briefings.unread.Unread`s, as they stood when it was issued

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["series", "total"], name="one_briefing_a_total"),
            models.UniqueConstraint(fields=["series", "year", "number"], name="one_briefing_a_number"),
            models.UniqueConstraint(fields=["plan", "due"], name="one_briefing_a_due_time"),
        ]


class BriefingItem(models.Model):
    """A copy of what it needs of its record, which may change or go."""

    briefing = models.ForeignKey(Briefing, on_delete=models.CASCADE, related_name="items", db_index=False)
    record = models.ForeignKey(Record, null=True, on_delete=models.SET_NULL, related_name="+")
    key = models.CharField(max_length=KEY_LENGTH)  # the same for one article in any briefing
    story = models.BigIntegerField(null=True)  # its record's, when it was issued
    position = models.IntegerField(default=0)
    is_ticked = models.BooleanField(default=True)
    is_late = models.BooleanField(default=False)  # published before the period, but collected after the last issue
    section = models.TextField(default="")
    title = models.TextField()
    source = models.TextField(default="")
    credit = models.TextField(default="")
    column = models.TextField(default="")
    day = models.DateField(null=True)
    url = models.TextField(default="")
    body = models.TextField(default="")
    text = models.TextField(null=True)  # the editor's own, in place of the body or its summary

    class Meta:
        constraints = [models.UniqueConstraint(fields=["briefing", "key"], name="one_item_a_key")]


class BriefingFile(models.Model):
    briefing = models.ForeignKey(Briefing, on_delete=models.CASCADE, related_name="files", db_index=False)
    format = models.CharField(max_length=8)  # of `briefings.output.FORMATS`
    content = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["briefing", "format"], name="one_file_a_format")]
