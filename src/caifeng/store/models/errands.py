"""Small jobs that a user is waiting on."""

from django.db import models

from caifeng.store.models.accounts import User


class Errand(models.Model):
    owner = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")
    created = models.DateTimeField(auto_now_add=True)
    outcome = models.JSONField(null=True)  # a note; none until it has ended
    has_failed = models.BooleanField(default=False)
