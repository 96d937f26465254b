import re
from datetime import UTC, datetime, timedelta

import pytest
from django.conf import settings
from django.db.models import F
from django.test import Client
from web_kit import PASSWORD

from caifeng.store.accounts import note_visit
from caifeng.store.collecting import Collecting, save_collecting
from caifeng.store.models import Record, Source, User
from caifeng.store.models.accounts import FailedLogin, Role
from caifeng.store.preferences import set_preference

NEW = {"new_password": "another long phrase", "repeated": "another long phrase"}


def is_in(client):
    return client.get("/account/").status_code == 200


def log_in(name, password=PASSWORD, url="/login/", **environ):
    client = Client(headers={"Accept-Language": "en"}, **environ)
    return client, client.post(url, {"username": name, "password": password})


def test_the_token_creates_the_first_admin_once(store):
    client = Client(headers={"Accept-Language": "en"})
    first = client.get("/", follow=True)
    assert re.search(r'<input type="password" name="token"', first.text)
    assert settings.SETUP_TOKEN not in first.text
    refused = client.post("/setup/", {"token": "guess", "username": "馆长", **NEW})
    assert "isn&#x27;t the token" in refused.text
    assert 'value="馆长"' in refused.text
    assert not User.objects.exists()

    assert 'type="hidden" name="token"' in client.get(f"/setup/?token={settings.SETUP_TOKEN}").text
    client.post("/setup/", {"token": settings.SETUP_TOKEN, "username": "馆长", **NEW})
    assert client.get("/office/").status_code == 200
    Client().post("/setup/", {"token": settings.SETUP_TOKEN, "username": "second", **NEW})
    assert [(user.username, user.role.code) for user in User.objects.all()] == [("馆长", "admin")]


def test_login_does_not_tell_who_has_an_account(office):
    said = [re.findall(r'role="alert">(.*?)<', log_in(name, "wrong")[1].text) for name in ("reader", "nobody")]
    assert said == [["The name or the password is wrong."]] * 2
    client, _ = log_in(" Reader ")
    assert is_in(client)
    client.post("/logout/")
    assert not is_in(client)


TARGETS = {
    "/account/?a=1": "/account/?a=1",
    "//elsewhere.example/": "/",
    "https://elsewhere.example/": "/",
    "/%5Celsewhere.example": "/",
}


@pytest.mark.parametrize(("asked", "reached"), TARGETS.items())
def test_next_stays_on_the_site(office, asked, reached):
    assert log_in("reader", url=f"/login/?next={asked}")[1].url == reached


def test_ten_failures_close_an_account_for_a_quarter_of_an_hour(office):
    for _ in range(9):
        log_in("reader", "wrong")
    assert is_in(log_in("reader")[0])
    log_in("READER", "wrong")
    client, response = log_in("reader")
    assert not is_in(client)
    assert "failed_logins_an_account = 10" in response.text
    assert is_in(log_in("operator")[0])
    FailedLogin.objects.update(at=F("at") - timedelta(minutes=15))
    assert is_in(log_in("reader")[0])


def test_failures_are_counted_by_address_and_a_forwarded_one_is_not_believed(office, monkeypatch):
    save_collecting(Collecting(limits={"failed_logins_an_address": 3}))
    for number in range(2):
        log_in(f"user{number}", "wrong")
    assert is_in(log_in("reader")[0])
    log_in("user2", "wrong")
    assert "failed_logins_an_address = 3" in log_in("reader", HTTP_X_FORWARDED_FOR="192.0.2.7")[1].text
    assert is_in(log_in("reader", REMOTE_ADDR="192.0.2.7")[0])


def test_registration_is_closed_by_approval_or_open(office):
    def register(name):
        client = office.client("anonymous")
        return client, client.post("/register/", {"username": name, **NEW})

    assert register("early")[1].status_code == 403
    office.client().post("/office/settings/", {"registration": "approval"})
    assert not is_in(register("patient")[0])
    assert "waiting for the admin" in log_in("patient", NEW["new_password"])[1].text
    office.client().post(f"/office/users/{User.objects.get(username='patient').pk}/approve/")
    assert is_in(log_in("patient", NEW["new_password"])[0])

    set_preference("registration", "open")
    assert is_in(register("walker")[0])
    assert User.objects.get(username="walker").role.code == "reader"
    assert "is taken" in register("Walker")[1].text
    assert "no spaces" in register("two words")[1].text


REFUSED_PASSWORDS = {
    "wrong current one": ({"current_password": "wrong"}, "The password is wrong"),
    "mistyped": ({"repeated": "another long phrase!"}, "differ"),
    "digits": (dict.fromkeys(NEW, "13800138000"), "too easy"),
    "common": (dict.fromkeys(NEW, "password123"), "too easy"),
}


@pytest.mark.parametrize(("given", "said"), REFUSED_PASSWORDS.values(), ids=REFUSED_PASSWORDS)
def test_a_refused_password_changes_nothing(office, given, said):
    assert (
        said in office.client("reader").post("/account/password/", {"current_password": PASSWORD, **NEW, **given}).text
    )
    assert is_in(log_in("reader")[0])


def test_a_new_password_ends_the_other_sessions(office):
    here, elsewhere = office.client("reader"), office.client("reader")
    here.post("/account/password/", {"current_password": PASSWORD, **NEW})
    assert (is_in(here), is_in(elsewhere)) == (True, False)


def test_the_admin_s_link_sets_a_password_once(office):
    page = office.client().post("/office/users/add/", {"username": "newcomer", "role": office.operator.role_id})
    link = re.search(r'value="http://testserver(/recover/[^"]+)"', page.text)[1]
    client = office.client("anonymous")
    client.post(link, NEW)
    assert is_in(client)
    assert "has been used" in office.client("anonymous").post(link, NEW).text


def test_without_mail_recovery_points_to_the_admin_and_the_command(office, caifeng):
    assert "caifeng user password" in office.client("anonymous").get("/recover/").text
    assert "no account" in caifeng.run("user", "password", "nobody").stderr


def test_a_deleted_account_leaves_its_records_to_the_office(office):
    record, client = office.record, office.client("operator")
    client.post("/account/delete/", {"current_password": PASSWORD})
    assert not is_in(client)
    assert not User.objects.filter(username="operator").exists()
    assert (Source.objects.get().owner, Record.objects.get()) == (None, record)
    assert "Deleted the account operator" in office.client().get("/audit/?user=operator").text


def test_the_last_admin_stays(office):
    client, url = office.client(), f"/office/users/{office.admin.pk}/"
    responses = (
        client.post("/account/delete/", {"current_password": PASSWORD}),
        client.post(f"{url}delete/", {"confirmed": 1}),
        client.post(url, {"role": office.reader.role_id, "is_active": "on"}),
        client.post(url, {"role": office.admin.role_id}),
    )
    assert all("only admin" in response.text for response in responses)
    assert client.get("/office/").status_code == 200


def test_a_role_s_permissions_apply_at_once(office):
    admin, reader = office.client(), office.client("reader")
    admin.post("/office/roles/add/", {"role_name": "Auditor", "permissions": ["audit"]})
    role = Role.objects.get(name="Auditor")
    assert reader.get("/audit/").status_code == 403
    admin.post(f"/office/users/{office.reader.pk}/", {"role": role.pk, "is_active": "on"})
    assert "Changed the user reader, whose role is &quot;Auditor&quot;" in reader.get("/audit/").text
    assert "still has users" in admin.post(f"/office/roles/{role.pk}/delete/", {"confirmed": 1}).text
    admin.post(f"/office/roles/{role.pk}/", {"role_name": "Auditor"})
    assert reader.get("/audit/").status_code == 403
    admin.post(f"/office/users/{office.reader.pk}/", {"role": role.pk})
    assert not is_in(reader)


def test_a_visit_ends_after_half_an_hour_away(office):
    start = datetime(2026, 5, 3, tzinfo=UTC)
    for minutes, last_visit in ((0, None), (20, None), (45, None), (200, 45), (210, 45)):
        note_visit(office.reader, start + timedelta(minutes=minutes))
        assert office.reader.last_visit == (last_visit and start + timedelta(minutes=last_visit))


def test_every_page_forbids_inline_script_and_sniffing(office):
    for response in (office.client().get("/"), office.client().get("/nowhere"), Client().get("/login/")):
        assert response["Content-Security-Policy"].startswith("default-src 'self'; style-src")
        assert response["X-Content-Type-Options"] == "nosniff"


def test_an_expired_session_sends_a_polling_page_to_the_login(office):
    headers = {"HX-Request": "true", "HX-Current-URL": "http://testserver/sources/"}
    assert Client().get("/account/", headers=headers)["HX-Redirect"] == "/login/?next=/sources/"
