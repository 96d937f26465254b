"""The frontier and the archive. A page, its archived copy and its records share a source and a key."""

from django.db import models

from caifeng.store.models.sources import KEY_LENGTH, Run, Source


class Page(models.Model):
    """A row of the frontier: `caifeng.crawl.frontier.Entry` says what each field means."""

    source = models.ForeignKey(Source, on_delete=models.CASCADE, db_index=False)
    key = models.CharField(max_length=KEY_LENGTH)
    run = models.ForeignKey(Run, null=True, on_delete=models.SET_NULL, db_index=False)
    url = models.TextField()
    state = models.CharField(max_length=16)
    kind = models.CharField(max_length=16)
    fetched = models.DateTimeField(null=True)
    trail = models.JSONField()  # the link that led here, and the rest of the entry
    is_expired = models.BooleanField(default=False)  # set and cleared with its archived copy, never by saving an entry

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "key"], name="one_page_a_key")]


class Archive(models.Model):
    source = models.ForeignKey(Source, on_delete=models.CASCADE, db_index=False)
    key = models.CharField(max_length=KEY_LENGTH)
    content = models.BinaryField()  # Zstandard

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "key"], name="one_archive_a_key")]
