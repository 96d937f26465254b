"""What was extracted."""

from typing import Any

from django.db import models, transaction
from django.dispatch import receiver
from django.utils import timezone

from caifeng.store.models.accounts import User
from caifeng.store.models.sources import KEY_LENGTH, Run, Source

COLUMN_LENGTH = 200
_SIFTED = ["kind", "same_as", "deleted", "column"]


class Removal(models.Model):
    """A record whose row is gone, for programs that keep a copy of the records."""

    number = models.BigIntegerField()
    at = models.DateTimeField(db_index=True)


class Records(models.QuerySet["Record"]):
    def note_removal(self) -> None:
        now = timezone.now()
        Removal.objects.bulk_create((Removal(number=pk, at=now) for pk in self.values_list("pk", flat=True)), 400)

    @transaction.atomic
    def delete(self) -> tuple[int, dict[str, int]]:
        self.note_removal()
        return super().delete()


class Record(models.Model):
    """Its columns hold what a reader sees, corrections included."""

    source = models.ForeignKey(Source, on_delete=models.CASCADE, db_index=False)
    key = models.CharField(max_length=KEY_LENGTH)
    kind = models.CharField(max_length=16)
    position = models.IntegerField()  # among its page's records of this kind
    digest = models.CharField(max_length=KEY_LENGTH)
    first_run = models.ForeignKey(Run, null=True, on_delete=models.SET_NULL, related_name="+")
    changed_run = models.ForeignKey(Run, null=True, on_delete=models.SET_NULL, related_name="+")
    # Set on an event that another record tells as well, and on a profile that a better one outranks.
    same_as = models.ForeignKey("self", null=True, on_delete=models.SET_NULL, related_name="copies", db_index=False)
    # Set by whatever writes its text, and cleared when search and analysis have queued it.
    is_pending = models.BooleanField(default=True, db_index=True)
    day = models.DateField(null=True)  # as the page shows it
    time = models.TimeField(null=True)
    first_day = models.DateField(null=True)  # of an event, with what its copies add
    first_time = models.TimeField(null=True)
    last_day = models.DateField(null=True)
    collected = models.DateTimeField(db_index=True)
    updated = models.DateTimeField(default=timezone.now, db_index=True)  # when anything that a reader sees last changed
    deleted = models.DateTimeField(null=True)  # when it went to the trash
    owner = models.ForeignKey(User, null=True, on_delete=models.SET_NULL, related_name="+")  # who entered it by hand
    url = models.TextField()
    title = models.TextField(null=True)
    column = models.CharField(max_length=COLUMN_LENGTH)
    flags = models.JSONField()
    linked = models.JSONField(null=True)  # the values that its copies add
    corrections = models.JSONField(null=True)  # by field: the value, and who gave it when
    body = models.TextField()
    fields = models.JSONField()
    evidence = models.JSONField()
    extracted = models.JSONField(null=True)  # of a corrected record: its `contents.Content` without the corrections

    objects = Records.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "kind", "key", "position"], name="one_record_a_place")]
        # Lists and counts are answered from these alone: rows are wide, and reading them all takes ten times as long.
        # An index of a column that is nearly always null would tempt SQLite to use it for "is null".
        indexes = [
            models.Index(name="newest_records", fields=["-day", "-time", "id", "source", "collected", "key", *_SIFTED]),
            models.Index(name="newest_of_a_source", fields=["source", "-day", "-time", "id", "collected", *_SIFTED]),
            models.Index(name="copies", fields=["same_as", "day"], condition=models.Q(same_as__isnull=False)),
            models.Index(name="trash", fields=["deleted"], condition=models.Q(deleted__isnull=False)),
            models.Index(
                name="events_by_day",
                fields=["last_day", "first_day", "first_time", "source", *_SIFTED],
                condition=models.Q(last_day__isnull=False),
            ),
        ]


@receiver(models.signals.pre_delete, sender=Source)
def _note_removal_with_source(instance: Source, **_: Any) -> None:
    Record.objects.filter(source=instance).note_removal()


class Version(models.Model):
    """What one change replaced."""

    record = models.ForeignKey(Record, on_delete=models.CASCADE, related_name="versions")
    at = models.DateTimeField(default=timezone.now)
    cause = models.CharField(max_length=16)  # a `version.*` message
    run = models.ForeignKey(Run, null=True, on_delete=models.SET_NULL, related_name="+")
    username = models.CharField(max_length=150, default="")
    changes = models.JSONField()  # [field, old value, new value] triples
