"""Who uses it, what they may do, and what they did."""

from django.contrib.auth.models import AbstractUser
from django.db import models


class Role(models.Model):
    code = models.CharField(max_length=16, null=True, unique=True)  # of a role that comes with caifeng
    name = models.CharField(max_length=100, default="")  # of one that the admin added
    permissions = models.JSONField(default=list)  # of `store.access.PERMISSIONS`


class User(AbstractUser):
    role = models.ForeignKey(Role, null=True, on_delete=models.PROTECT, related_name="users")
    is_waiting = models.BooleanField(default=False)  # for the admin's approval, and so not active yet
    language = models.CharField(max_length=2, default="")
    zone = models.CharField(max_length=64, default="Asia/Shanghai")
    watched_words = models.JSONField(default=list)  # each as typed into a search box
    last_seen = models.DateTimeField(null=True)
    last_visit = models.DateTimeField(null=True)  # the end of the visit before this one


class FailedLogin(models.Model):
    key = models.CharField(max_length=64, db_index=True)  # a digest of the account's name, or of the address
    at = models.DateTimeField()


class AuditEntry(models.Model):
    at = models.DateTimeField(auto_now_add=True)
    user = models.ForeignKey(User, null=True, on_delete=models.SET_NULL, related_name="+")
    username = models.CharField(max_length=150)  # outlives the account
    code = models.CharField(max_length=100)  # a message
    values = models.JSONField()


class Preference(models.Model):
    """A setting of the whole office."""

    name = models.CharField(max_length=64, unique=True)
    value = models.JSONField()
