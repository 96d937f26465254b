"""What each reader keeps for themselves."""

from django.db import models

from caifeng.store.models.accounts import User
from caifeng.store.models.records import Record

NAME_LENGTH = 200


class SavedView(models.Model):
    owner = models.ForeignKey(User, on_delete=models.CASCADE, related_name="views")
    name = models.CharField(max_length=NAME_LENGTH)
    query = models.TextField()  # as `store.filter_query` reads it


class Favourite(models.Model):
    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="favourites", db_index=False)
    record = models.ForeignKey(Record, on_delete=models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "record"], name="one_favourite_a_record")]
