"""Every operation of the REST API, as every kind of user. A new one must be declared here."""

import re

import pytest
from api_kit import Caller, fill_office
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from web_kit import EVERYONE, OPERATORS, OWNER, ROLES

from caifeng.api.rest import api
from caifeng.store import tokens
from caifeng.store.accounts import add_user
from caifeng.store.models.accounts import AuditEntry, Role
from caifeng.store.models.tokens import Token

pytestmark = pytest.mark.usefixtures("with_context")

ANYONE = EVERYONE | {"viewer"}  # whose role has no permission at all
OPERATIONS = {
    "GET /records": EVERYONE,
    "GET /records/{id}": ANYONE,
    "GET /search": ANYONE,
    "GET /changes": EVERYONE,
    "GET /sources": ANYONE,
    "POST /sources": OPERATORS,
    "GET /sources/{id}": ANYONE,
    "POST /sources/{id}/start": OWNER,
    "POST /sources/{id}/stop": OWNER,
    "GET /runs": ANYONE,
    "GET /runs/{id}": ANYONE,
    "GET /topics": ANYONE,
    "POST /topics": OPERATORS,
    "GET /topics/{id}": ANYONE,
    "PUT /topics/{id}": OWNER,
    "DELETE /topics/{id}": OWNER,
    "GET /briefings": ANYONE,
    "GET /briefings/{id}": EVERYONE,
    "GET /briefings/{id}/file": EVERYONE,
}
CHANGE = re.compile(r'INSERT|DELETE|UPDATE (?!"\w+" SET "last_(used|seen)")')
GIVEN = {"/search": {"q": "图书馆"}, "/sources": {"url": "https://museum.example/"}, "/topics": {"name": "展览"}}


def attempt(caller, operation):
    """The status and whether anything was changed, which is then undone."""
    method, path = operation.split()
    with transaction.atomic(), CaptureQueriesContext(connection) as queries:
        status = caller.send(method, path.format(id=1), GIVEN.get(path.removesuffix("/{id}"))).status_code
        writes = [query for query in queries if CHANGE.match(query["sql"])]
        transaction.set_rollback(True)
    return status, bool(writes)


def test_every_operation_is_declared():
    paths = api.get_openapi_schema(path_prefix="")["paths"]
    assert {f"{method.upper()} {path}" for path in paths for method in paths[path]} == set(OPERATIONS)


@pytest.mark.slow
def test_only_those_allowed_get_through(office):
    fill_office(office)
    office.viewer = add_user("viewer", None, Role.objects.create(name="Viewer"))
    callers = {name: Caller(getattr(office, name)) for name in (*ROLES, "viewer")}
    read_only, cookie_only = Caller(office.admin, may_change=False), Caller()
    cookie_only.client.force_login(office.admin)
    for operation, allowed in OPERATIONS.items():
        is_change = not operation.startswith("GET")
        for name, caller in callers.items():
            status, has_changed = attempt(caller, operation)
            assert status < 300 if name in allowed else status in (403, 404), (operation, name, status)
            assert has_changed == (is_change and name in allowed), (operation, name)
        assert attempt(read_only, operation) == (403 if is_change else 200, False), operation
        assert [attempt(caller, operation) for caller in (Caller(), cookie_only)] == [(401, False)] * 2, operation
    assert callers["viewer"].get("/briefings")["items"] == []


def test_a_token_is_shown_once_stored_hashed_and_ends_when_revoked(office):
    client = office.client("reader")
    made = client.post("/account/tokens/", {"name": "home page"})
    secret = made.context["secret"]
    assert "no-store" in made["Cache-Control"]
    assert secret not in client.get("/account/tokens/").text
    assert secret[3:-4] not in str([*Token.objects.values(), *AuditEntry.objects.values(), *client.session.items()])

    def call():
        return office.client("anonymous").get("/api/v1/sources", headers={"Authorization": f"Bearer {secret}"})

    assert call().status_code == 200
    assert Token.objects.get().last_used
    client.post("/account/tokens/1/revoke/", {"confirmed": 1})
    assert (call().status_code, call().json()["code"], call()["WWW-Authenticate"]) == (401, "api.no_token", "Bearer")


def test_a_token_has_its_user_s_present_rights(office):
    caller, user = Caller(office.operator), office.operator
    user.role = office.reader.role
    user.save()
    assert attempt(caller, "POST /topics")[0] == 403
    user.is_active = False
    user.save()
    assert attempt(caller, "GET /topics")[0] == 401


@pytest.mark.parametrize(("held", "is_made"), [(tokens.MAX_TOKENS - 1, True), (tokens.MAX_TOKENS, False)])
def test_the_number_of_tokens_is_limited(office, held, is_made):
    for _ in range(held):
        tokens.add_token(office.reader, "old", may_change=False)
    page = office.client("reader").post("/account/tokens/", {"name": "new"})
    assert (bool(page.context["secret"]), "at most 20" in page.text) == (is_made, not is_made)


def test_the_docs_work_from_our_own_files(browse, office):
    page, addresses = browse("reader"), []
    page.on("request", lambda request: addresses.append(request.url))
    page.goto("/account/tokens/")
    page.get_by_label("Used by").fill("script")
    page.get_by_role("button", name="Make a token").click()
    assert page.get_by_label("Your new token").input_value().startswith("cf_")
    page.goto(page.get_by_role("link", name="API docs").get_attribute("href"))
    page.get_by_text("List Changes").click()
    page.get_by_role("button", name="Try it out").wait_for()
    assert all(address.startswith(("http://127.0.0.1:", "data:")) for address in addresses)
