"""What hosts have asked of us."""

from django.db import models


class Host(models.Model):
    site = models.CharField(max_length=255, unique=True)
    paused_until = models.DateTimeField()
    strikes = models.IntegerField()


class RobotsFile(models.Model):
    origin = models.CharField(max_length=255, unique=True)
    text = models.TextField()
    fetched = models.DateTimeField()
