"""Messages in the web app."""

from django.db.models import QuerySet

from caifeng.store.models import User
from caifeng.store.models.alerts import InboxEntry, Notice


def unread_count(user: User) -> int:
    return InboxEntry.objects.filter(user=user, is_read=False).count()


def entries_of(user: User) -> QuerySet[InboxEntry]:
    return InboxEntry.objects.filter(user=user).select_related("notice").defer("notice__file").order_by("-id")


def mark_read(user: User, notice: Notice, is_read: bool = True) -> None:
    InboxEntry.objects.filter(user=user, notice=notice).update(is_read=is_read)


def mark_all_read(user: User, up_to: int) -> None:
    """`up_to` is the newest entry that the user was shown: one that came since stays unread."""
    InboxEntry.objects.filter(user=user, is_read=False, pk__lte=up_to).update(is_read=True)
