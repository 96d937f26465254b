"""The roles that come with caifeng, and those that the admin adds."""

from caifeng.store.access import ADMIN, PERMISSIONS, Permission
from caifeng.store.models.accounts import Role

BUILT_IN: dict[str, tuple[Permission, ...]] = {
    "reader": ("download",),
    "operator": ("download", "sources", "records", "topics", "alerts", "briefings"),
    ADMIN: PERMISSIONS,
}


def built_in_role(code: str) -> Role:
    return Role.objects.get_or_create(code=code, defaults={"permissions": list(BUILT_IN[code])})[0]
