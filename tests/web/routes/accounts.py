from django.contrib.auth.tokens import default_token_generator
from web_kit import ADMIN, EVERYONE, PUBLIC, Route

from caifeng.store.accounts import add_user
from caifeng.store.models.accounts import Role
from caifeng.store.preferences import set_preference


def with_open_registration(office):
    set_preference("registration", "open")
    return ()


def with_link(office):
    user = add_user("invited", None, office.reader.role)
    return user.pk, default_token_generator.make_token(user)


def reader(office):
    return [office.reader.pk]


def own_role(office):
    return [Role.objects.create(name="Editor").pk]


ROUTES = {
    "setup": Route(PUBLIC, "GET POST"),
    "login": Route(PUBLIC, "GET POST"),
    "logout": Route(EVERYONE, "POST"),
    "register": Route(PUBLIC, "GET POST", with_open_registration),
    "language": Route(PUBLIC, "POST", data=lambda office: {"language": "zh"}),
    "recover": Route(PUBLIC, "GET POST"),
    "password-reset": Route(PUBLIC, "GET POST", with_link),
    "account": Route(EVERYONE, "GET POST", data=lambda office: {"zone": "UTC"}),
    "watched-words": Route(EVERYONE, "GET POST"),
    "password": Route(EVERYONE, "GET POST"),
    "account-delete": Route(EVERYONE, "GET POST"),
    "users": Route(ADMIN),
    "user-add": Route(ADMIN, "GET POST", data=lambda office: {"username": "new", "role": office.admin.role_id}),
    "user": Route(ADMIN, "GET POST", reader, lambda office: {"role": office.admin.role_id}),
    "user-approve": Route(ADMIN, "POST", reader),
    "user-link": Route(ADMIN, "POST", reader),
    "user-delete": Route(ADMIN, "POST", reader, lambda office: {"confirmed": 1}),
    "roles": Route(ADMIN),
    "role-add": Route(ADMIN, "GET POST", data=lambda office: {"role_name": "Editor"}),
    "role": Route(ADMIN, "GET POST", own_role, lambda office: {"role_name": "Writer"}),
    "role-delete": Route(ADMIN, "POST", own_role, lambda office: {"confirmed": 1}),
    "office-settings": Route(ADMIN, "GET POST", data=lambda office: {"registration": "open"}),
    "audit": Route(ADMIN),
    "home": Route(EVERYONE),
}
