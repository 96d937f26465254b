"""Who may see or change what. Everyone who is logged in sees all of the office's sources, records and topics."""

from typing import Literal, TypeVar, get_args

from django.db.models import Model, Q, QuerySet

from caifeng.store.models import Record, User

M = TypeVar("M", bound=Model)

Permission = Literal["download", "sources", "records", "topics", "alerts", "briefings", "others", "audit", "manage"]
PERMISSIONS: tuple[Permission, ...] = get_args(Permission)
ADMIN = "admin"


def may(user: User, permission: Permission) -> bool:
    """`others` extends the rest to what other users own. `manage` is for users, roles and the office's settings."""
    role = user.role if user.is_active else None
    return role is not None and (role.code == ADMIN or permission in role.permissions)


def editable(user: User, model: type[M], permission: Permission) -> QuerySet[M]:
    """For any model with an `owner`. What a command made, or a deleted account left, is nobody's own."""
    return _within(user, model._default_manager.all(), permission, Q(owner=user))


def may_edit(user: User, owner_id: int | None, permission: Permission) -> bool:
    """The same rule as `editable`, for a row that is already in hand."""
    return may(user, permission) and (owner_id == user.pk or may(user, "others"))


def editable_records(user: User) -> QuerySet[Record]:
    return _within(user, Record.objects.all(), "records", Q(owner=user) | Q(source__owner=user))


def _within(user: User, rows: QuerySet[M], permission: Permission, own: Q) -> QuerySet[M]:
    if not may(user, permission):
        return rows.none()
    return rows if may(user, "others") else rows.filter(own)
