"""Who changed what."""

from caifeng.store.models.accounts import AuditEntry, User


def audit(user: User, code: str, /, **values: str | int) -> None:
    """`code` is a message that says what was done, such as "Deleted the source {name}". Never give it a secret."""
    AuditEntry.objects.create(user=user, username=user.username, code=code, values=values)
