"""The roles that come with caifeng, and those that the admin adds."""

from collections.abc import Sequence

from django.db import transaction

from caifeng.messages import Language, say
from caifeng.records import Problem
from caifeng.store.access import ADMIN, PERMISSIONS, Permission
from caifeng.store.models.accounts import Role

_BUILT_IN: dict[str, tuple[Permission, ...]] = {
    "reader": ("download",),
    "operator": ("download", "sources", "records", "topics", "alerts", "briefings"),
    ADMIN: PERMISSIONS,
}


def built_in_role(code: str) -> Role:
    return Role.objects.get_or_create(code=code, defaults={"permissions": list(_BUILT_IN[code])})[0]


def all_roles() -> list[Role]:
    return [*map(built_in_role, _BUILT_IN), *Role.objects.filter(code=None).order_by("id")]


def role_name(role: Role, language: Language) -> str:
    return say(f"office.role_{role.code}", language) if role.code else role.name


def find_role(name: str) -> Role | None:
    wanted = name.strip().lower()
    return next((r for r in all_roles() if wanted in (role_name(r, "zh").lower(), role_name(r, "en").lower())), None)


@transaction.atomic
def save_role(role: Role, name: str, permissions: Sequence[str]) -> None:
    if not role.code:
        if find_role(name) not in (None, role):
            raise Problem("office.role_name_taken", name=name)
        role.name = name
    role.permissions = list(permissions)
    role.save()


@transaction.atomic
def delete_role(role: Role) -> None:
    if count := role.users.count():
        raise Problem("office.role_in_use", name=role.name, count=count)
    role.delete()
