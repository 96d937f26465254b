"""Keys for other programs."""

from django.db import models

from caifeng.store.models.accounts import User

NAME_LENGTH = 100


class Token(models.Model):
    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=NAME_LENGTH)
    digest = models.CharField(max_length=64, unique=True)  # the token itself is kept nowhere
    ending = models.CharField(max_length=4)  # to tell it by
    may_change = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)
    last_used = models.DateTimeField(null=True)


class FeedSalt(models.Model):
    """Goes into the signature of each of a user's feed addresses, so a new one ends them all."""

    user = models.OneToOneField(User, primary_key=True, on_delete=models.CASCADE, related_name="+")
    value = models.CharField(max_length=32)
