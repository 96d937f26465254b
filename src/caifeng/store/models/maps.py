"""Where each map lies."""

from django.db import models

from caifeng.store.models.records import Record


class Footprint(models.Model):
    """What maps are filtered by, copied from a record so that any database can compare it."""

    record = models.OneToOneField(Record, primary_key=True, on_delete=models.CASCADE, related_name="footprint")
    as_of = models.DateTimeField()  # the record's `updated`
    region = models.CharField(max_length=200, default="")  # a place's code
    year = models.IntegerField(null=True)
    scale = models.BigIntegerField(null=True)
    # Its box, or else its region's position. East passes 180 where the box crosses the antimeridian.
    west = models.FloatField(null=True)
    south = models.FloatField(null=True)
    east = models.FloatField(null=True)
    north = models.FloatField(null=True)
    is_box = models.BooleanField(default=False)
