"""What hosts have asked of us."""

from django.db import models


class Host(models.Model):
    site = models.CharField(max_length=255, unique=True)
    paused_until = models.DateTimeField()
    strikes = models.IntegerField()


class Turn(models.Model):
    """Which process is asking a host, or when the next may."""

    site = models.CharField(max_length=255, unique=True)
    holder = models.CharField(max_length=300, default="")
    free_at = models.DateTimeField()


class RobotsFile(models.Model):
    origin = models.CharField(max_length=255, unique=True)
    text = models.TextField()
    fetched = models.DateTimeField()
