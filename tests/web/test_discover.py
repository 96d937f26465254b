import re

from caifeng import records
from caifeng.store.collecting import office_settings
from caifeng.store.models import Record, Source
from caifeng.store.models.candidates import Lead
from caifeng.store.records import save_records


def test_a_rejected_search_keeps_what_was_typed_and_says_why(office):
    page = office.client("operator").post("/discover/search/", {"query": "-games", "days": 7}).text
    assert all(text in page for text in ('value="-games"', "at least one word", "at least one search engine"))
    assert not Source.objects.exists()


def test_another_operator_s_search_is_shown_and_not_rescheduled(office):
    asked = {"query": "maps", "engines": "bing"}
    first = office.client("operator").post("/discover/search/", asked)
    second = office.client("other").post("/discover/search/", asked | {"every": "hourly"})
    source = Source.objects.get()
    assert (first.url, source.owner, source.schedules.count()) == (second.url, office.operator, 0)
    assert "Web search: Bing" in office.client("reader").get(f"/sources/{source.pk}/").text


def test_the_key_is_never_shown_and_does_not_follow_a_new_address(office):
    admin = office.client()
    admin.post("/office/engines/", {"searxng": "https://s.example/search?q=x", "baidu_api_key": "Bearer k-1"})
    admin.post("/office/engines/", {"searxng": "https://s.example"})
    assert office_settings().engines == {"searxng": "https://s.example", "baidu_api_key": "k-1"}
    assert not re.search("k-1", admin.get("/office/engines/").text + admin.get("/audit/").text)
    admin.post("/office/engines/", {"baidu_api": "https://elsewhere.example"})
    assert office_settings().engines == {"baidu_api": "https://elsewhere.example"}


def test_what_a_search_took_from_a_rejected_site_is_deleted_on_request(office):
    operator = office.client("operator")
    operator.post("/discover/search/", {"query": "maps", "engines": "bing"})
    search = Source.objects.get()
    for site in ("shop.example", "maps.example"):
        save_records(
            search.pk, None, {site: [records.Record("news", f"https://{site}/1", "Maps", None, "", column=site)]}
        )
        Lead.objects.create(source=search, key=site, site=site, url=f"https://{site}/1", is_hit=True, weight=4)
    operator.post("/discover/decide/", {"act": "reject", "site": "shop.example"})
    office.client("other").post("/discover/decide/", {"act": "clear", "site": "shop.example"})
    assert "Records: 1" in operator.get("/discover/rejected/").text
    operator.post("/discover/decide/", {"act": "clear", "site": "shop.example"})
    assert [record.column for record in Record.objects.filter(deleted=None)] == ["maps.example"]
