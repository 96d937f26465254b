"""What each reader keeps for themselves."""

from django.db import models

from caifeng.store.models.accounts import User


class SavedView(models.Model):
    owner = models.ForeignKey(User, on_delete=models.CASCADE, related_name="views")
    name = models.CharField(max_length=200)
    query = models.TextField()  # as `store.filter_query` reads it
