import pytest

from caifeng.limits import MIB
from caifeng.store.collecting import Collecting, office_settings, saved_collecting
from caifeng.store.models.accounts import AuditEntry

URL = "/office/collecting/"


def test_what_the_admin_sets_joins_the_environment(office, monkeypatch):
    monkeypatch.setenv("CAIFENG_INTRANET", "wiki.example")
    monkeypatch.setenv("CAIFENG_LIMIT_RETRIES", "5")
    typed = {"intranet": "https://OA.example:8080/news/\n10.1.2.3/16\nfiles", "robots_exempt": "www.own.example"}
    typed |= {"contact": "desk@office.example", "page_bytes": "32", "delay_seconds": "2.5", "retries": "1"}
    assert 'value="32"' in office.client().post(URL, typed, follow=True).text
    settings = office_settings()
    assert settings.intranet == ("wiki.example", "oa.example", "10.1.0.0/16", "files")
    assert (settings.robots_exempt, "desk@office.example" in settings.user_agent) == (("www.own.example",), True)
    assert (settings.limits.page_bytes, settings.limits.delay_seconds, settings.limits.retries) == (32 * MIB, 2.5, 5)
    assert AuditEntry.objects.get(code="collecting.did_set_robots_exempt").values == {"value": "www.own.example"}


REFUSED = {
    "a wildcard": {"intranet": "*.example"},
    "a range with a star": {"intranet": "10.1.*.*"},
    "too long a prefix": {"intranet": "10.1.0.0/40"},
    "two on a line": {"robots_exempt": "a.example b.example"},
    "a contact that no header can hold": {"contact": "办公室"},
    "a limit that stops everything": {"failed_logins_an_account": "0"},
    "no number": {"page_seconds": "nan"},
}


@pytest.mark.parametrize("typed", REFUSED.values(), ids=REFUSED)
def test_a_bad_setting_saves_nothing(office, typed):
    assert 'aria-invalid="true"' in office.client().post(URL, typed).text
    assert saved_collecting() == Collecting()
