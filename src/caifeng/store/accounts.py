"""Users: joining, visiting and leaving."""

from datetime import datetime, timedelta

from caifeng.store.models import User

_VISIT_GAP = timedelta(minutes=30)
_SEEN_STEP = timedelta(minutes=1)


def note_visit(user: User, now: datetime) -> None:
    """A visit ends after half an hour with no page opened."""
    if user.last_seen and now - user.last_seen < _SEEN_STEP:
        return
    if user.last_seen and now - user.last_seen > _VISIT_GAP:
        user.last_visit = user.last_seen
    user.last_seen = now
    user.save(update_fields=["last_seen", "last_visit"])
