"""Which briefings a user may see, by the rules of `store.access`."""

from django.db.models import QuerySet

from caifeng.store.access import editable, may
from caifeng.store.models import User
from caifeng.store.models.briefings import Briefing


def issued_briefings(user: User) -> QuerySet[Briefing]:
    """The newest first. An editor who may not download still has their own."""
    rows = Briefing.objects.all() if may(user, "download") else editable(user, Briefing, "briefings")
    return rows.filter(issued__isnull=False).order_by("-issued", "-id")


def readable_briefings(user: User) -> QuerySet[Briefing]:
    """Issued ones, and the drafts that the user may edit."""
    return issued_briefings(user) | editable_drafts(user)


def editable_drafts(user: User) -> QuerySet[Briefing]:
    return editable(user, Briefing, "briefings").filter(issued=None).order_by("-id")
