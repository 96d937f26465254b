"""Users: joining, visiting and leaving."""

from datetime import datetime, timedelta

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet

from caifeng.records import Problem
from caifeng.store.access import ADMIN
from caifeng.store.audit import audit
from caifeng.store.models import User
from caifeng.store.models.accounts import Role
from caifeng.store.preferences import preference
from caifeng.store.roles import built_in_role

REGISTRATION = ("closed", "approval", "open")
_VISIT_GAP = timedelta(minutes=30)
_SEEN_STEP = timedelta(minutes=1)


def registration() -> str:
    return str(preference("registration", "closed"))


def admins() -> QuerySet[User]:
    return User.objects.filter(role__code=ADMIN, is_active=True)


def named(username: str) -> User | None:
    return User.objects.filter(username__iexact=User.normalize_username(username.strip())).first()


@transaction.atomic
def add_user(username: str, password: str | None, role: Role, email: str = "", *, is_waiting: bool = False) -> User:
    """With no password, the user can log in only after following a link that sets one."""
    user = User(username=User.normalize_username(username.strip()), email=email, role=role)
    user.is_waiting, user.is_active = is_waiting, not is_waiting
    try:
        User._meta.get_field("username").clean(user.username, user)
    except ValidationError:
        raise Problem("account.bad_name") from None
    if named(username):
        raise Problem("account.name_taken", name=username)
    set_password(user, password)
    return user


def set_password(user: User, password: str | None) -> None:
    """This ends the user's other sessions, and spends any link that was to set one."""
    try:
        if password is not None:
            validate_password(password, user)
    except ValidationError:
        raise Problem("account.weak_password") from None
    user.set_password(password)
    user.save()


@transaction.atomic
def add_first_admin(username: str, password: str, email: str) -> User:
    role = Role.objects.select_for_update().get(pk=built_in_role(ADMIN).pk)
    if admins().exists():
        raise Problem("account.set_up_already")
    return add_user(username, password, role, email)


def register(username: str, password: str, email: str) -> User:
    return add_user(username, password, built_in_role("reader"), email, is_waiting=registration() != "open")


@transaction.atomic
def change_user(user: User, role: Role, is_active: bool, email: str) -> None:
    if role.code != ADMIN or not is_active:
        _keep_an_admin(user)
    user.role, user.is_active, user.email = role, is_active, email
    user.is_waiting &= not is_active
    user.save(update_fields=["role", "is_active", "is_waiting", "email"])


@transaction.atomic
def delete_account(user: User, by: User) -> None:
    """Their sources, records, topics and issued briefings stay with the office."""
    _keep_an_admin(user)
    audit(by, "account.did_delete", name=user.username)
    user.delete()


def _keep_an_admin(leaving: User) -> None:
    if list(admins().select_for_update().values_list("pk", flat=True)) == [leaving.pk]:
        raise Problem("account.last_admin")


def note_visit(user: User, now: datetime) -> None:
    """A visit ends after half an hour with no page opened."""
    if user.last_seen and now - user.last_seen < _SEEN_STEP:
        return
    if user.last_seen and now - user.last_seen > _VISIT_GAP:
        user.last_visit = user.last_seen
    user.last_seen = now
    user.save(update_fields=["last_seen", "last_visit"])
