"""Putting records into a topic by hand, or taking them out."""

from collections.abc import Sequence

from django.db import transaction

from caifeng.records import Problem
from caifeng.store.audit import audit
from caifeng.store.bulk import chunks
from caifeng.store.models import Record, Topic, User
from caifeng.store.topics import mark

MOST = 1000  # at once: each is an example that the topic learns from


@transaction.atomic
def assign_topic(user: User, topic: Topic, ids: Sequence[int], belongs: bool) -> int:
    """Returns how many of the records exist outside the trash."""
    if len(ids) > MOST:
        raise Problem("records.too_many_to_assign", count=len(ids), most=MOST)
    live = Record.objects.filter(deleted=None).only("kind", "source", "key")
    records = [record for chunk in chunks(ids) for record in live.filter(pk__in=chunk)]
    mark(topic, records, belongs)
    if records:
        audit(user, f"records.audit_{'assigned' if belongs else 'unassigned'}", count=len(records), name=topic.name)
    return len(records)
