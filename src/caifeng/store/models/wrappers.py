"""Sources' wrappers, with every version that they have had."""

from django.db import models

from caifeng.store.models.sources import Source


class WrapperVersion(models.Model):
    source = models.ForeignKey(Source, on_delete=models.CASCADE, related_name="wrappers")
    name = models.CharField(max_length=200)
    number = models.IntegerField()
    text = models.TextField()
    is_active = models.BooleanField()
    is_repair = models.BooleanField()  # made by a run, not given by the user
    changes = models.JSONField(default=list)
    author = models.CharField(max_length=150, default="")  # a username; empty for a run or a command
    restores = models.IntegerField(null=True)  # the number of the version that it brings back
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "name", "number"], name="one_version_a_number")]
