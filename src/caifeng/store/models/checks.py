"""Spot checks. A sample holds its own copy of all that is judged, so that its figures can be traced later."""

from django.db import models

from caifeng.store.models.accounts import User
from caifeng.store.models.records import Record


class SpotCheck(models.Model):
    name = models.CharField(max_length=200)
    owner = models.ForeignKey(User, null=True, on_delete=models.SET_NULL, related_name="+")
    scope = models.JSONField()  # the parts of the filter as they were worded that day, by language
    kind = models.CharField(max_length=16)
    fields = models.JSONField()
    population = models.IntegerField()
    is_as_extracted = models.BooleanField()  # users' corrections are left out
    created = models.DateTimeField(auto_now_add=True)


class Sampled(models.Model):
    spot_check = models.ForeignKey(SpotCheck, on_delete=models.CASCADE, related_name="sample", db_index=False)
    number = models.IntegerField()  # from 1, in the order drawn
    record = models.ForeignKey(Record, null=True, on_delete=models.SET_NULL, related_name="+")
    source = models.TextField()
    url = models.TextField()
    values = models.JSONField()  # of the checked fields that a record such as this has
    verdicts = models.JSONField(default=dict)
    is_judged = models.BooleanField(default=False)  # in every field
    judge = models.CharField(max_length=150, default="")
    content = models.JSONField()  # a `contents.Content`
    linked = models.JSONField(null=True)
    page = models.BinaryField(null=True)  # as the archive held it

    class Meta:
        constraints = [models.UniqueConstraint(fields=["spot_check", "number"], name="one_sampled_a_number")]
