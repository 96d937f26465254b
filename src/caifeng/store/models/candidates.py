"""Sites that may be worth collecting from."""

from django.db import models

from caifeng.store.models.sources import KEY_LENGTH, Source


class Lead(models.Model):
    """One sign of another site: a search's hit, or a link from a site that is collected."""

    source = models.ForeignKey(Source, on_delete=models.CASCADE, db_index=False, related_name="+")
    key = models.CharField(max_length=KEY_LENGTH)
    site = models.CharField(max_length=255, db_index=True)
    url = models.TextField()
    title = models.TextField()
    snippet = models.TextField(default="")
    is_hit = models.BooleanField()
    weight = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "key"], name="one_lead_a_key")]


class Rejection(models.Model):
    """It outlasts the searches and links that led to its site."""

    site = models.CharField(max_length=255, unique=True)
    at = models.DateTimeField(auto_now_add=True)
