"""What was extracted."""

from django.db import models
from django.utils import timezone

from caifeng.store.models.accounts import User
from caifeng.store.models.sources import KEY_LENGTH, Run, Source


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
    # Set by whatever writes its text, and cleared when search and analysis have queued it.
    is_pending = models.BooleanField(default=True, db_index=True)
    day = models.DateField(null=True, db_index=True)  # as the page shows it
    time = models.TimeField(null=True)
    collected = models.DateTimeField()
    updated = models.DateTimeField(default=timezone.now, db_index=True)  # when anything that a reader sees last changed
    deleted = models.DateTimeField(null=True)  # when it went to the trash
    owner = models.ForeignKey(User, null=True, on_delete=models.SET_NULL, related_name="+")  # who entered it by hand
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
