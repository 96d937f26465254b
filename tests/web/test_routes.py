"""Every route, as every kind of user. A new route must be declared in `routes/`."""

import runpy
from pathlib import Path

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver, reverse
from web_kit import PUBLIC

ROUTES = {
    name: route
    for path in sorted(Path(__file__).with_name("routes").glob("*.py"))
    for name, route in runpy.run_path(path)["ROUTES"].items()
}
# A visit is noted whatever the page.
NO_CHANGE = (
    "SELECT",
    "DECLARE",
    "SET",
    "RESET",
    "WITH",
    "SAVEPOINT",
    "RELEASE",
    "ROLLBACK",
    "PRAGMA",
    'UPDATE "store_user" SET "last_seen"',
)


def names_in(resolver):
    for entry in resolver.url_patterns:
        if not isinstance(entry, URLResolver):
            yield entry.name
        elif entry.namespace is None:  # the REST API has a namespace, and is walked by its own test
            yield from names_in(entry)


def test_every_route_is_declared():
    assert set(names_in(get_resolver())) == set(ROUTES)


def attempt(client, method, url, data):
    """The response and what it wrote, which is then undone."""
    with transaction.atomic(), CaptureQueriesContext(connection) as queries:
        response = client.post(url, data) if method == "POST" else client.get(url)
        statements = (query["sql"].lstrip("( ").replace("`", '"') for query in queries)
        writes = [sql for sql in statements if not sql.startswith(NO_CHANGE)]
        transaction.set_rollback(True)
    return response, [sql for sql in writes if "django_session" not in sql]


def is_refusal(response):
    return response.status_code in (401, 403, 404) or response.get("Location", "").startswith("/login/?next=")


@pytest.mark.parametrize("name", ROUTES)
def test_only_those_allowed_get_through(office, name):
    route = ROUTES[name]
    url, data = f"{reverse(name, args=route.args(office))}?{route.query(office)}", route.data(office)
    for method in route.method.split():
        for who in sorted(PUBLIC):
            response, writes = attempt(office.client(who), method, url, data)
            assert is_refusal(response) == (who not in route.allowed), (who, method, response.status_code)
            assert response.status_code < 400 or is_refusal(response), (who, method, response.content)
            assert not writes or (method == "POST" and who in route.allowed), (who, method, writes)


@pytest.mark.parametrize("name", [name for name, route in ROUTES.items() if "POST" in route.method])
def test_a_change_needs_a_post_from_our_own_page(office, name):
    route = ROUTES[name]
    url, data = f"{reverse(name, args=route.args(office))}?{route.query(office)}", route.data(office)
    who = "admin" if "admin" in route.allowed else "operator"
    response, writes = attempt(office.client(who, enforce_csrf_checks=True), "POST", url, data)
    assert (response.status_code, writes) == (403, [])
    assert attempt(office.client(who), "GET", url, data)[1] == []
